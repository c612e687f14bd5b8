"""A real `logosdb serve`, and asking it without a browser."""

import http.client
import json
import signal
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from tests.support import Cli

TOKEN = "a-token-for-these-tests"


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)


@dataclass
class Server:
    url: str
    cli: Cli
    token: str | None
    folder: Path | None

    def ask(self, path, body=None, **headers):
        """A GET, or with `body` a POST of JSON. `_` in a header's name stands for `-`."""
        sent = {} if body is None else {"Content-Type": "application/json"}
        sent |= {"Authorization": f"Bearer {self.token}"} if self.token else {}
        sent |= {name.replace("_", "-"): value for name, value in headers.items()}
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=120)
        try:
            text = body if body is None or isinstance(body, str) else json.dumps(body)
            connection.request("GET" if body is None else "POST", path, text, sent)
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read().decode(errors="replace"))
        finally:
            connection.close()

    def query(self, cypher, **more):
        return self.ask("/api/query", {"query": cypher, **more})


@contextmanager
def serving(location, *options, token=None, folder=None):
    cli = Cli(location)
    options += ("--token", token) if token else ()
    with cli.process("serve", "--port", 0, *options, cwd=folder) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:"), process.stderr.read()
            yield Server(url.rstrip("/"), cli, token, folder)
        finally:
            process.send_signal(signal.SIGINT)
            _, told = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in told) == (0, False), told
