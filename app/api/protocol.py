"""Uvicorn's HTTP, with a limit on a request's path and headers, and one packet to an answer."""

import asyncio
from typing import cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD_BYTES = 64 * 1024


class _PairedWrites:
    """Sends an answer's head with its body, which saves both ends a system call."""

    def __init__(self, transport: asyncio.Transport, loop: asyncio.AbstractEventLoop) -> None:
        self._transport, self._loop, self._held = transport, loop, b""
        self.is_closing = transport.is_closing

    def write(self, data: bytes) -> None:
        if self._held or not data.startswith(b"HTTP/"):
            self._flush(data)
        else:
            self._held = data
            self._loop.call_soon(self._flush)

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def _flush(self, more: bytes = b"") -> None:
        data, self._held = self._held + more, b""
        if data and not self.is_closing():
            self._transport.write(data)


class BoundedProtocol(HttpToolsProtocol):
    _gathered = 0

    def data_received(self, data: bytes) -> None:
        self._gathered += len(data)
        super().data_received(data)
        if self._gathered > MAX_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response(f"A path and its headers are at most {MAX_HEAD_BYTES} bytes.")

    def on_headers_complete(self) -> None:
        self._gathered = 0
        super().on_headers_complete()
        if self.cycle:
            self.cycle.transport = cast(asyncio.Transport, _PairedWrites(self.transport, self.loop))

    def on_body(self, body: bytes) -> None:
        self._gathered = 0
        super().on_body(body)
