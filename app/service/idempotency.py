"""Keeping the first answer to each idempotency key."""

import hashlib
from datetime import timedelta
from typing import Any, NamedTuple

from app.service.refusals import RefusedError
from app.service.transaction import Transaction
from app.store.schema import answers

KEY_LIFETIME = timedelta(hours=24)
OPERATOR = "operator"


class RequestKey(NamedTuple):
    key: str
    owner: str
    request_hash: bytes
    # A transfer's key never expires, and its refusal for lack of funds is final too: the other
    # side has booked it as failed.
    permanent: bool = False


def request_key(owner: str, key: str, request: bytes, *, permanent: bool = False) -> RequestKey:
    digest = hashlib.sha256(f"{owner} {key}".encode()).hexdigest()[:32]
    return RequestKey(digest, owner, hashlib.sha256(request).digest()[:16], permanent)


def first_answer(stored: Any, key: RequestKey) -> bytes | RefusedError:
    if stored.request_hash != key.request_hash:
        return RefusedError(
            "idempotency_key_reused",
            "this Idempotency-Key was used for another request, and that one's outcome stands",
        )
    if stored.refusal:
        detail = f"this key was refused earlier ({stored.body.decode()}); try again with a new key"
        return RefusedError(stored.refusal, detail)
    return bytes(stored.body)


def keep_answer(tx: Transaction, key: RequestKey, answer: bytes | RefusedError) -> None:
    refusal = answer if isinstance(answer, RefusedError) else None
    if refusal and not (key.permanent and refusal.code == "insufficient_funds"):
        return
    tx.writes.insert(
        answers,
        {
            "key": key.key,
            "owner": key.owner,
            "request_hash": key.request_hash,
            "expires_at": None if key.permanent else tx.now + KEY_LIFETIME,
            "refusal": refusal.code if refusal else None,
            "body": refusal.detail.encode() if refusal else answer,
        },
    )
