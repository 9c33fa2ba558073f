"""Who is calling, and whether they may."""

import hmac
from typing import Literal

from app.api.rate_limit import RateLimit
from app.service.house import House
from app.service.refusals import RefusedError
from app.service.tokens import Player, TokenReader, bad_token
from app.settings import Settings

Audience = Literal["anyone", "player", "operator"]


class Gate:
    def __init__(self, house: House, settings: Settings) -> None:
        self.house = house
        self._operator_key = settings.key("operator").encode()
        self._tokens = TokenReader(house, settings.token_idle_limit)
        self._rate_limit = RateLimit(settings.rate_limit)

    async def admit(self, audience: Audience, authorization: str, address: str) -> Player | None:
        """The player who calls, or None for an operator or a stranger who may pass."""
        if audience == "anyone":
            self._rate_limit.count(address)
            return None
        scheme, _, credential = authorization.partition(" ")
        credential = credential.strip() if scheme.lower() == "bearer" else ""
        if hmac.compare_digest(credential.encode("latin-1"), self._operator_key):
            if audience == "operator":
                return None
            raise RefusedError(
                "forbidden", "this call needs a player's token, not the operator key"
            )
        player = self._tokens.known(credential) or await self._look_up(credential, address)
        self._rate_limit.count(player)
        if audience == "operator":
            raise RefusedError("forbidden", "this call needs the operator key")
        return player

    async def _look_up(self, token: str, address: str) -> Player:
        # Failures have their own count, so that many real players can share an address.
        failures = ("failures", address)
        self._rate_limit.require_room(failures)
        player = await self._tokens.look_up(token) if token else None
        if player is None:
            self._rate_limit.count(failures)
            if token:
                raise bad_token()
            raise RefusedError("unauthorized", "send the header `Authorization: Bearer <token>`")
        return player
