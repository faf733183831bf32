"""Closing HTTP connections whose clients have stalled. uvicorn times out only the silence between two requests."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

READ_SECONDS = 20.0
"""For a request's headers, and for each `BODY_STEP` bytes of its body."""
BODY_STEP = 16 * 2**10
WRITE_SECONDS = 60.0
"""For the client to make room for more of a response."""
MAX_HEADERS = 64 * 2**10


class HttpWithTimeouts(HttpToolsProtocol):
    """A timer runs whenever the server is waiting for the client. None runs while the client waits for the server."""

    _timer: asyncio.TimerHandle | None = None
    _body_bytes = 0
    _header_bytes: int | None = None
    """Received for headers that are not complete yet."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._restart_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def handle_websocket_upgrade(self) -> None:
        self._stop_timer()  # A websocket has pings instead.
        super().handle_websocket_upgrade()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._header_bytes is not None:
            self._header_bytes += len(data)
            if self._header_bytes > MAX_HEADERS and not self.transport.is_closing():
                self.send_400_response("The request's headers are too large.")

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._header_bytes = 0

    def on_headers_complete(self) -> None:
        super().on_headers_complete()
        self._header_bytes, self._body_bytes = None, 0
        self._restart_timer()

    def on_body(self, body: bytes) -> None:
        super().on_body(body)
        self._body_bytes += len(body)
        if self._body_bytes >= BODY_STEP:
            self._body_bytes = 0
            self._restart_timer()

    def on_message_complete(self) -> None:
        super().on_message_complete()
        self._restart_timer()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._restart_timer()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._restart_timer()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._restart_timer()

    def _restart_timer(self) -> None:
        self._stop_timer()
        if self not in self.connections:  # It has closed.
            return
        finished = self.cycle is None or self.cycle.response_complete
        if self.flow.write_paused or (finished and self.transport.get_write_buffer_size()):
            self._timer = self.loop.call_later(WRITE_SECONDS, self.transport.abort)
        elif finished or self.cycle.more_body:
            self._timer = self.loop.call_later(READ_SECONDS, self.transport.abort)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
