"""What every API route shares: admission, the body, idempotency keys and the answer."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, ClassVar, Literal, TypeVar

import orjson
from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute

from app.api.gate import Audience, Gate
from app.api.json_body import canonical, parse_body, receive_body
from app.api.problems import declare
from app.engine.reading import InvalidInputError, unknown_key
from app.service.batch import Command
from app.service.house import House
from app.service.idempotency import OPERATOR, RequestKey, request_key
from app.service.refusals import Code
from app.service.tokens import Player
from app.service.transaction import Transaction
from app.store.database import PATIENCE_SECONDS

T = TypeVar("T")

PREFIX = "/api/v2"
MAX_KEY_LENGTH = 255

_ANSWER_HEADERS = [(b"content-type", b"application/json"), (b"cache-control", b"no-store")]
_KEY_PARAMETER = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "A repeat with the same key gets the first answer and has no second effect.",
    "schema": {"type": "string", "minLength": 1, "maxLength": MAX_KEY_LENGTH},
}


class Answer(Response):
    """JSON that the service has shaped already, so no response model runs over it."""

    def __init__(self, content: Any, status_code: int = 200) -> None:
        self.status_code = status_code
        self.background = None
        self.body = content if isinstance(content, bytes) else orjson.dumps(content)
        self.raw_headers = [(b"content-length", b"%d" % len(self.body)), *_ANSWER_HEADERS]


class Call(Request):
    """A request that has been admitted."""

    house: House
    player: Player | None
    idempotency_key: str | None
    raw_body = b""
    document: Any = None

    async def body(self) -> bytes:
        return self.raw_body

    async def json(self) -> Any:
        return self.document

    @property
    def player_id(self) -> str:
        if self.player is None:
            raise LookupError("this is not a player's call")
        return self.player.id

    async def query(self, query: Callable[[Transaction], T], patience: float | None = None) -> T:
        def authorized(tx: Transaction) -> T:
            if self.player:
                self.player.authorize(tx)
            return query(tx)

        return await self.house.read(authorized, patience or PATIENCE_SECONDS)

    async def read(self, query: Callable[..., Any], *arguments: Any) -> Response:
        return Answer(await self.query(lambda tx: query(tx, *arguments)))

    async def play(
        self, command: Callable[..., Any], *arguments: Any, status: int = 200
    ) -> Response:
        """Run the calling player's command."""
        player_id = self.player_id
        authorize = self.player.authorize if self.player else None
        bound, key = _bind(command, arguments), self._key(player_id)
        return Answer(await self.house.run(bound, player_id, key, authorize), status)

    async def operate(
        self,
        command: Callable[..., Any],
        *arguments: Any,
        player_id: str | None = None,
        permanent_key: bool = False,
    ) -> Response:
        """Run an operator's command, holding the lock of the player whom it concerns."""
        key = self._key(OPERATOR, permanent=permanent_key)
        if permanent_key and key is None:
            raise InvalidInputError(
                "this call needs an Idempotency-Key header, so that a retry cannot repeat it"
            )
        return Answer(await self.house.run(_bind(command, arguments), player_id, key))

    def _key(self, owner: str, *, permanent: bool = False) -> RequestKey | None:
        if self.idempotency_key is None:
            return None
        if not 1 <= len(self.idempotency_key) <= MAX_KEY_LENGTH:
            raise InvalidInputError(f"Idempotency-Key must be 1 to {MAX_KEY_LENGTH} characters")
        request = f"{self.scope['path']} {canonical(self.document)}".encode()
        return request_key(owner, self.idempotency_key, request, permanent=permanent)


def _bind(command: Callable[..., Any], arguments: tuple[Any, ...]) -> Command:
    return lambda tx: command(tx, *arguments)


class _Route(APIRoute):
    """Admits the caller before the body is read, at a fraction of a dependency's cost."""

    audience: ClassVar[Audience]

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        extra = dict(options["openapi_extra"] or {})
        codes: list[Code] = [*extra.pop("refusals", ()), "invalid_request"]
        codes += ["too_large", "rate_limited", "unavailable"]
        key = extra.pop("key", "optional")
        if self.audience != "anyone":
            codes += ["unauthorized", "forbidden"]
            extra["security"] = [{self.audience: []}]
            if "POST" in options["methods"] and key != "ignored":
                codes.append("idempotency_key_reused")
                extra["parameters"] = [{**_KEY_PARAMETER, "required": key == "required"}]
        options["responses"] = {**options["responses"], **declare(*codes)}
        options |= {"openapi_extra": extra, "strict_content_type": False}
        super().__init__(path, endpoint, **options)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        return partial(self._handle, super().get_route_handler())

    async def _handle(
        self, handler: Callable[[Request], Coroutine[Any, Any, Response]], request: Request
    ) -> Response:
        scope = request.scope
        headers = dict(scope["headers"])
        gate: Gate = scope["state"]["gate"]
        call = Call(scope)
        call.house = gate.house
        call.player = await gate.admit(
            self.audience,
            headers.get(b"authorization", b"").decode("latin-1"),
            scope["client"][0] if scope.get("client") else "",
        )
        scope["player_id"] = call.player and call.player.id
        key = headers.get(b"idempotency-key")
        call.idempotency_key = None if key is None else key.decode("latin-1")
        if scope["query_string"]:
            self._require_known_query(call)
        if scope["method"] not in ("GET", "HEAD"):
            length = headers.get(b"content-length", b"0").decode()
            call.raw_body = (await receive_body(request.receive, length)).strip()
            call.document = parse_body(call.raw_body) if call.raw_body else None
            if call.document and not self.body_field:
                raise InvalidInputError("this call takes no body")
            # A body is JSON whatever it is called (`curl -d` says it is a form). No call rests
            # on a cookie, so a form on another site gains nothing by that.
            headers.pop(b"content-type", None)
            scope["headers"] = list(headers.items())
        return await handler(call)

    def _require_known_query(self, call: Call) -> None:
        """A mistyped filter would otherwise give a plausible answer to another question."""
        known = [parameter.alias for parameter in self.dependant.query_params]
        for name in call.query_params:
            if name not in known and name != "_":  # Some libraries add `_` to defeat caches.
                raise InvalidInputError(unknown_key(name, known), ("the query",))


def router_for(audience: Audience, tag: str, prefix: str = PREFIX) -> APIRouter:
    route_class = type(f"Route[{audience}]", (_Route,), {"audience": audience})
    return APIRouter(
        prefix=prefix,
        tags=[tag],
        route_class=route_class,
        generate_unique_id_function=lambda route: route.name,
    )


def gives(
    answer: Any, *refusals: Code, key: Literal["optional", "required", "ignored"] = "optional"
) -> dict[str, Any]:
    """Options that declare a route's answer, and the refusals that are particular to it."""
    extra = {"refusals": refusals, "key": key}
    return {"response_model": answer, "openapi_extra": extra}
