"""Queries on the answers that are kept for idempotency keys."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from app.store.dialects import among
from app.store.schema import answers

_FIND = sa.select(answers.c.key, answers.c.request_hash, answers.c.refusal, answers.c.body).where(
    among(answers.c.key, "keys")
)


def find_answers(connection: sa.Connection, keys: Sequence[str]) -> dict[str, Any]:
    return {row.key: row for row in connection.execute(_FIND, {"keys": keys}).all()}


def delete_expired_answers(connection: sa.Connection, now: datetime, limit: int) -> int:
    expired = sa.select(answers.c.key).where(answers.c.expires_at < now).limit(limit)
    expired = expired.with_for_update(skip_locked=True)
    return connection.execute(answers.delete().where(answers.c.key.in_(expired))).rowcount
