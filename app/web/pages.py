"""The routes of the table, the console and the verifier, and the headers that guard them."""

from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.web.single_file import SingleFile, single_file

STATIC = Path(__file__).parent / "static"

_OWN_FILES_ONLY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'"
)
_NEVER_FRAMED = "frame-ancestors 'none'"


def routes(frame_ancestors: Sequence[str] = ()) -> list[BaseRoute]:
    """The pages' routes. Only the origins in `frame_ancestors` may frame the table.

    A stranger's frame could steer a signed-in player's clicks, so by default nobody may.
    """
    files = StaticFiles(directory=STATIC)
    unframed = f"{_OWN_FILES_ONLY}; {_NEVER_FRAMED}"
    framers = " ".join(frame_ancestors) or "'none'"

    def page(path: str, file: str, policy: str) -> Route:
        async def serve(request: Request) -> Response:
            return await files.get_response(file, request.scope)

        return Route(path, serve, name=file, include_in_schema=False, middleware=_guards(policy))

    return [
        page("/", "table/index.html", f"{_OWN_FILES_ONLY}; frame-ancestors {framers}"),
        page("/admin/", "admin/index.html", unframed),
        Route("/verify.html", _serve_verifier, include_in_schema=False, middleware=_guards()),
        Mount("/static", files, middleware=_guards(unframed)),
    ]


@cache
def verifier() -> SingleFile:
    """The verifier as one file, which works wherever it is saved."""
    return single_file(STATIC / "verify" / "index.html")


def _serve_verifier(request: Request) -> Response:
    page = verifier()
    etag = f'W/"{sha256(page.html.encode()).hexdigest()}"'
    headers = {"etag": etag, "content-security-policy": f"{page.policy}; {_NEVER_FRAMED}"}
    if request.headers.get("if-none-match") == etag:
        return Response(status_code=304, headers=headers)
    return HTMLResponse(page.html, headers=headers)


def _guards(policy: str | None = None) -> list[Middleware]:
    headers = {
        "cache-control": "no-cache",
        "referrer-policy": "no-referrer",
        "x-content-type-options": "nosniff",
    }
    if policy:
        headers["content-security-policy"] = policy
    return [Middleware(_WithHeaders, headers), Middleware(GZipMiddleware, compresslevel=6)]


class _WithHeaders:
    def __init__(self, app: ASGIApp, headers: dict[str, str]) -> None:
        self._app = app
        self._headers = headers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        await self._app(scope, receive, send_with_headers)
