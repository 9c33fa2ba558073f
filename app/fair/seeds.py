"""Server seeds, their commitments, and client seeds."""

import hashlib
import re
from typing import Literal

from app.engine.reading import InvalidInputError

SERVER_SEED_BYTES = 32
MAX_CLIENT_SEED_LENGTH = 64
# The largest whole number that every JSON reader holds exactly.
MAX_NONCE = 2**53 - 1

CommitmentKind = Literal["bytes", "text", "mismatch"]

_HEX_32_BYTES = re.compile(r"[0-9a-fA-F]{64}")
_CONTROL_OR_SURROGATE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def commitment(server_seed: bytes) -> str:
    return hashlib.sha256(server_seed).hexdigest()


def commitment_kind(server_seed: bytes, server_seed_hash: str) -> CommitmentKind:
    """How a hash commits to a seed. Some casinos hash the hex text; we hash the bytes."""
    if server_seed_hash == commitment(server_seed):
        return "bytes"
    return "text" if server_seed_hash == commitment(server_seed.hex().encode()) else "mismatch"


def read_hex(value: object) -> str:
    """A server seed or a hash, as small hex digits. The error never repeats what may be a seed."""
    if not (isinstance(value, str) and _HEX_32_BYTES.fullmatch(value.strip())):
        raise InvalidInputError("must be 64 hex digits")
    return value.strip().lower()


def read_text(value: object, max_length: int) -> str:
    """One line of text, kept exactly as it was sent."""
    if not (isinstance(value, str) and 1 <= len(value) <= max_length):
        raise InvalidInputError(f"must be text of 1 to {max_length} characters")
    if found := _CONTROL_OR_SURROGATE.search(value):
        raise InvalidInputError(
            f"must not hold a control character or a lone surrogate, but has U+{ord(found[0]):04X}"
        )
    return value


def read_client_seed(value: object) -> str:
    return read_text(value, MAX_CLIENT_SEED_LENGTH)
