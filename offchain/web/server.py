"""Listening on an address, and serving a backend there."""

import ipaddress
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import psutil
import uvicorn

from offchain.errors import GameError
from offchain.web.app import create_app
from offchain.web.backend import Backend

_KEEP_ALIVE_SECONDS = 65
_SHUTDOWN_SECONDS = 2


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise GameError(
            f"Cannot listen on {host} port {port}: {error.strerror}. Try another --host or --port."
        ) from None
    # Inherited by each connection. Without it, every reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    """The URL at which others find this listener."""
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = _address_on_network()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _address_on_network() -> str:
    is_up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    addresses = [
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in is_up and entry.family == socket.AF_INET
    ]
    reachable = [address for address in addresses if not address.startswith(("127.", "169.254."))]
    # Home and office networks come before the 172.x of container bridges.
    return min(reachable, key=lambda address: address.startswith("172."), default="127.0.0.1")


@contextmanager
def serving(backend: Backend, listener: socket.socket) -> Iterator[threading.Thread]:
    """Serves on a thread of its own, so that the caller keeps the signals and Ape."""
    config = uvicorn.Config(
        create_app(backend),
        log_level="warning",
        log_config=None,
        access_log=False,
        lifespan="off",
        ws="none",
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="http", daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        backend.feed.close()
        server.should_exit = True
        thread.join()
