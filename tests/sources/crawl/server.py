"""A real HTTP server on loopback, whose every reply a test can script."""

import ssl
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from urllib.parse import unquote


@dataclass
class Reply:
    body: bytes | str | Iterable[bytes] = b""
    """An iterable is streamed until it ends or the client hangs up."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    content_type: str | None = "text/html"
    delay: float = 0
    raw: bytes | None = None
    """Sent in place of all the above, before the connection is closed."""


@dataclass
class Request:
    target: str
    headers: Message
    time: float
    method: str = "GET"


def page(*hrefs, text="", **keywords):
    links = "".join(f'<a href="{href}">link</a>' for href in hrefs)
    return Reply(f"<!doctype html><title>{text}</title><p>{text}</p>{links}", **keywords)


def redirect(location, status=302, **headers):
    return Reply(status=status, headers={"Location": location, **headers})


def plain(body, **keywords):
    return Reply(body, content_type="text/plain", **keywords)


def in_turn(*replies):
    """Each reply once, and the last from then on."""
    waiting = list(replies)
    return lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def files_in(folder):
    def answer(request):
        path = folder / unquote(request.target.partition("?")[0]).lstrip("/")
        path = path / "index.html" if path.is_dir() else path
        if not path.is_file():
            return Reply(status=404)
        return Reply(path.read_bytes(), content_type=guess_type(path)[0])

    return answer


class Server(ThreadingHTTPServer):
    """`routes` maps a request's exact target to a Reply, or to a function of the Request."""

    request_queue_size = 128

    def __init__(self, routes, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes = routes
        self.fallback = Reply(status=404)
        self.requests = []
        self.bytes_streamed = self.active = self.most_active = 0
        self.lock = threading.Lock()
        self.closing = threading.Event()
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.origin = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def targets(self):
        """What was asked for, robots.txt aside."""
        return [each.target for each in self.requests if not each.target.endswith("/robots.txt")]

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server = self.server
        request = Request(self.requestline.split()[1], self.headers, time.monotonic(), self.command)
        with server.lock:
            server.requests.append(request)
            server.active += 1
            server.most_active = max(server.most_active, server.active)
            reply = server.routes.get(request.target, server.fallback)
            reply = reply(request) if callable(reply) else reply
        server.closing.wait(reply.delay)
        with server.lock:
            server.active -= 1
        if reply.raw is None:
            self.send(reply)
        else:
            self.close_connection = True
            self.wfile.write(reply.raw)

    def do_HEAD(self):
        self.do_GET()

    def send(self, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {"Content-Type": reply.content_type} if reply.content_type else {}
        whole = isinstance(body, bytes)
        headers |= {"Content-Length": len(body)} if whole else {"Connection": "close"}
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [body] if whole else body:
            if self.server.closing.is_set() or self.command == "HEAD":
                break
            self.wfile.write(chunk)
            self.server.bytes_streamed += len(chunk)

    def log_message(self, *arguments):
        pass
