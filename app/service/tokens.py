"""Players' bearer tokens. Only their hashes are stored."""

import hashlib
import secrets
from datetime import datetime, timedelta
from typing import NamedTuple

from app.service.house import House
from app.service.refusals import RefusedError
from app.service.transaction import Transaction
from app.store.players import find_token
from app.store.schema import tokens

# A token's use is recorded this often, so that play needs no look-up and no write for it.
_RECHECK_AFTER = timedelta(minutes=10)
_KNOWN_TOKENS = 50_000


class Player(NamedTuple):
    id: str
    token_generation: int

    def authorize(self, tx: Transaction) -> None:
        """Runs in every call's own transaction, so revoking holds on all replicas at once."""
        if tx.account(self.id).token_generation != self.token_generation:
            raise bad_token()


class TokenReader:
    def __init__(self, house: House, idle_limit: timedelta) -> None:
        self._house = house
        self._idle_limit = idle_limit
        self._known: dict[str, tuple[Player, datetime]] = {}

    def known(self, token: str) -> Player | None:
        found = self._known.get(_hash(token))
        return found[0] if found and self._house.equipment.clock() < found[1] else None

    async def look_up(self, token: str) -> Player | None:
        now, token_hash = self._house.equipment.clock(), _hash(token)
        row = await self._house.read(lambda tx: find_token(tx.connection, token_hash))
        if row is None or now - row.used_at > self._idle_limit:
            return None
        if now - row.used_at > _RECHECK_AFTER:
            used = {"hash": token_hash, "player_id": row.player_id, "used_at": now}
            await self._house.run(lambda tx: tx.writes.update(tokens, used), row.player_id)
        if len(self._known) >= _KNOWN_TOKENS:
            del self._known[next(iter(self._known))]
        player = Player(row.player_id, row.generation)
        self._known[token_hash] = (player, now + _RECHECK_AFTER)
        return player


def issue_token(tx: Transaction, player_id: str, generation: int) -> str:
    token = f"fj_{secrets.token_urlsafe(32)}"
    row = {"hash": _hash(token), "player_id": player_id, "generation": generation}
    tx.writes.insert(tokens, row | {"used_at": tx.now})
    return token


def bad_token() -> RefusedError:
    return RefusedError("unauthorized", "the token or key is unknown, expired or revoked")


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
