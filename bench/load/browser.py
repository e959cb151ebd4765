"""One browser's connections to the server.

Real players bring their own processors, and these share the server's. Through aiohttp, a thousand
of them fill a core and starve the node, and the figures are then theirs and not the server's.
"""

import asyncio
import json
import time
from collections.abc import Callable
from typing import cast
from urllib.parse import urlsplit

from httptools import HttpResponseParser

Reply = tuple[int, bytes]  # The status and the body.
Listener = Callable[[bytes], None]  # Given each chunk of a stream.

_IDLE_SECONDS = 60  # Short of the server's.
_HEADERS = "Accept: */*\r\nAccept-Encoding: gzip, deflate\r\nUser-Agent: bench\r\n"


class Browser:
    def __init__(self, url: str, source: str, connections: int) -> None:
        parts = urlsplit(url)
        self._server, self._source = (str(parts.hostname), parts.port or 80), (source, 0)
        self._head = f"HTTP/1.1\r\nHost: {parts.netloc}\r\n{_HEADERS}"
        self._turns = asyncio.Semaphore(connections)
        self._idle: list[_Connection] = []

    async def fetch(
        self, path: str, body: object = None, listener: Listener | None = None
    ) -> Reply:
        """A post if there is a body. Raises `OSError` if the connection is refused or cut."""
        request = f"GET {path} {self._head}\r\n"
        if body is not None:
            text = json.dumps(body)
            about = f"Content-Type: application/json\r\nContent-Length: {len(text)}\r\n"
            request = f"POST {path} {self._head}{about}\r\n{text}"
        async with self._turns:
            connection = self._reusable() or await self._connect()
            try:
                reply = await connection.exchange(request.encode(), listener)
            except BaseException:
                connection.transport.close()
                raise
            self._idle.append(connection)
            return reply

    def close(self) -> None:
        while self._idle:
            self._idle.pop().transport.close()

    def _reusable(self) -> "_Connection | None":
        while self._idle:
            connection = self._idle.pop()
            is_fresh = time.monotonic() < connection.used_at + _IDLE_SECONDS
            if is_fresh and not connection.transport.is_closing():
                return connection
            connection.transport.close()
        return None

    async def _connect(self) -> "_Connection":
        connect = asyncio.get_running_loop().create_connection
        return (await connect(_Connection, *self._server, local_addr=self._source))[1]


class _Connection(asyncio.Protocol):
    """The `on_` methods are the parser's callbacks."""

    def __init__(self) -> None:
        self.used_at = 0.0
        self._parser = HttpResponseParser(self)
        self._parts: list[bytes] = []
        self._listener: Listener | None = None
        self._reply = asyncio.Future[Reply]()

    def exchange(self, request: bytes, listener: Listener | None) -> asyncio.Future[Reply]:
        self._reply, self._listener, self._parts = asyncio.Future(), listener, []
        if self.transport.is_closing():
            raise ConnectionResetError
        self.transport.write(request)
        return self._reply

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self._reply.cancel()  # Nothing has been asked yet.

    def connection_lost(self, exc: Exception | None) -> None:
        if not self._reply.done():
            self._reply.set_exception(exc or ConnectionResetError())

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_body(self, part: bytes) -> None:
        self._parts.append(part)

    def on_chunk_complete(self) -> None:
        if self._listener and self._parts:
            chunk, self._parts = b"".join(self._parts), []
            self._listener(chunk)

    def on_message_complete(self) -> None:
        self.used_at = time.monotonic()
        if not self._parser.should_keep_alive():
            self.transport.close()
        if not self._reply.done():
            self._reply.set_result((self._parser.get_status_code(), b"".join(self._parts)))
