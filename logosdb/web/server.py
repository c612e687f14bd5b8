"""Listening."""

import asyncio
import errno
import socket
from collections.abc import Callable

import uvicorn

import logosdb
from logosdb.errors import LogosError, warn
from logosdb.web.app import create_app
from logosdb.web.guards import is_loopback
from logosdb.web.workers import Limits, Workers

DEFAULT_PORT = 8000
_PORTS_TRIED = 20
_SHORT_TOKEN = 16
_LONGEST_URL_BYTES = 1_000_000


def serve(
    location: str | None,
    *,
    host: str,
    port: int | None,
    token: str | None,
    limits: Limits,
    on_ready: Callable[[str], None],
) -> None:
    """Serve until interrupted. `on_ready` gets the URL. No `port` means a free one near 8000."""
    check_token(host, token)
    workers = Workers(location)
    config = uvicorn.Config(
        create_app(workers, limits, token=token, any_host=not is_loopback(host)),
        log_level="error",
        access_log=False,  # a URL may hold the token
        server_header=False,
        proxy_headers=False,
        lifespan="off",
        ws="none",
        h11_max_incomplete_event_size=_LONGEST_URL_BYTES,
    )

    async def run(listener: socket.socket) -> None:
        if not (await workers.run("browsing", logosdb.Database.exists)).value:
            warn("There is no database yet. It is made with the first site that you add.")
        name = f"[{host}]" if ":" in host else host
        on_ready(f"http://{name}:{listener.getsockname()[1]}/")
        await _Server(config, workers).serve([listener])

    with _listen(host, port) as listener:
        try:
            asyncio.run(run(listener))
        finally:
            workers.close()


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, workers: Workers) -> None:
        super().__init__(config)
        self._workers = workers

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._workers.close()  # first, or the server would wait for a slow query
        await super().shutdown(sockets)


def check_token(host: str, token: str | None) -> None:
    if token is None:
        if not is_loopback(host):
            raise LogosError(
                f"Listening on {host or 'every address'} lets others read the database, so it"
                " needs a token. Set LOGOSDB_TOKEN, or give --token."
            )
    elif not (token and token.isascii() and token.isprintable() and " " not in token):
        raise LogosError("A token is made of ASCII letters, digits and punctuation. Give another.")
    elif len(token) < _SHORT_TOKEN:
        warn(f"A token of fewer than {_SHORT_TOKEN} characters is easy to guess.")


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    ports = range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED) if port is None else [port]
    for each in ports:
        try:
            return socket.create_server((host, each), family=family)
        except (OSError, TypeError) as error:
            failure = error
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                break
    cause = str(getattr(failure, "strerror", None) or failure).partition(" (while")[0]
    raise LogosError(
        f"Cannot listen on {host}, port {each}: {cause}. Choose another with --port or --host."
    )
