"""One request and its reply, within limits of time and size. Redirects are not followed here."""

import asyncio
import os
import socket
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from enum import Enum, auto
from functools import cache
from importlib.metadata import version
from typing import Self
from urllib.parse import quote_from_bytes

import aiohttp
from aiohttp.abc import AbstractResolver
from yarl import URL

from logosdb.dom.limits import MAX_PAGE_BYTES, TOO_LARGE
from logosdb.dom.link_headers import LINK_HEADERS
from logosdb.dom.signatures import HEAD_BYTES, is_html
from logosdb.sources.browser.network import Request
from logosdb.sources.content_codings import ACCEPT_ENCODING, BodyDecoder
from logosdb.sources.crawl.addresses import PRIVATE, PublicResolver, is_not_private, seems_public
from logosdb.sources.crawl.connector import MAX_HEAD_BYTES, Connector
from logosdb.sources.crawl.login import Login, is_login_page
from logosdb.sources.crawl.proxies import proxy_for
from logosdb.sources.crawl.start_url import target_of
from logosdb.sources.crawl.survey import survey
from logosdb.sources.crawl.visit import Trouble, Visit
from logosdb.sources.documents import REDIRECTS, UNFOLLOWED, WHOLE_REPLIES, Kind
from logosdb.sources.options import CrawlOptions
from logosdb.sources.replies import headers_named
from logosdb.urls import origin_of, resolve, without_credentials, without_fragment

ROBOT_NAME = "logosdb"
USER_AGENT = f"{ROBOT_NAME}/{version('logosdb')}"

TIMED_OUT = "timed out"
NO_CONNECTION = "connection failed"
NO_TLS = "TLS failed"
CUT_OFF = "reply cut off"
TO_LOGIN = "redirects to a login page"
NOT_HTTP = "reply is not valid HTTP"

_HEADERS = {
    "User-Agent": USER_AGENT,
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
    "Accept-Encoding": ACCEPT_ENCODING,
}
_PRINTABLE = bytes(range(0x20, 0x7F))
_TROUBLES = {
    # Firewalls refuse with all sorts of statuses.
    **dict.fromkeys({*range(400, 500)} - {404, 410, 414}, Trouble.REFUSED),
    **dict.fromkeys((408, 429, 502, 503, 504), Trouble.PASSING),
}
# A reply that is left unread costs its connection.
_CHEAPER_THAN_A_CONNECTION = 64 * 1024


class Wanted(Enum):
    PAGE = auto()  # the body, if it is HTML
    BODY = auto()
    SIZE = auto()


class Client:
    def __init__(
        self,
        login: Login,
        timeout: float,
        connections: int,
        resolver: AbstractResolver | None = None,
        allows: Callable[[str], bool] | None = None,
    ) -> None:
        """`resolver` and `allows`, which is given a host, say where requests may go."""
        self._allows = allows
        self._login = login
        self._timeout = timeout
        self._proxy_for = cache(proxy_for)
        # The site's own cookies live here rather than in the session, to go where the login goes.
        self._jar = aiohttp.CookieJar(unsafe=True, quote_cookie=False)
        self._connector = Connector(limit=connections, resolver=resolver)
        self._others: list[Client] = []
        self._session = aiohttp.ClientSession(
            connector=self._connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            auto_decompress=False,
            max_line_size=MAX_HEAD_BYTES,
            max_field_size=MAX_HEAD_BYTES,
            max_headers=MAX_HEAD_BYTES,
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        for other in self._others:
            await other.__aexit__()
        await self._session.close()

    async def for_other_host(self, url: str, named_by: str) -> "Client | None":
        """A client with no login, for a URL that one of this client's replies named.

        None where a public host has named a private one.
        """
        origin, limit = origin_of(url), self._connector.limit
        is_public = self._allows or self._connector.has_met_public_address
        if is_public or await seems_public(_host(named_by)):
            other = await public_client(origin, self._timeout, limit)
        else:
            other = Client(Login(f"{origin}/", CrawlOptions()), self._timeout, limit)
        self._others += filter(None, [other])
        return other

    async def get(
        self, url: str, wanted: Wanted = Wanted.PAGE, sent: Request | None = None
    ) -> tuple[Visit, bytes]:
        """The reply, and its decoded body if that is `wanted`.

        `sent` is a script's request, whose method, headers and body are used.
        """
        if self._allows and not self._allows(_host(url)):
            return Visit(url, Kind.UNVISITED, PRIVATE), b""
        sent = sent or Request(url)
        tokens = self._login.tokens
        address = url if self._login.withheld_from(url) else tokens.address(url)
        visit, body = await self._request(url, address, wanted, sent)
        if not tokens.names:
            return visit, body
        target = without_fragment(visit.location or "")
        # A site may trade the token for a cookie, and send us to the same URL without it.
        if target != address and tokens.removed(target.encode()).decode() == url:
            visit, body = await self._request(tokens.note(target), target, wanted, sent)
        return self._without_tokens(visit, body)

    def _without_tokens(self, visit: Visit, body: bytes) -> tuple[Visit, bytes]:
        tokens = self._login.tokens
        cleaned = tokens.removed(body)
        named = [without_fragment(visit.location or "")]
        if visit.kind is Kind.PAGE and (cleaned != body or visit.header("refresh")):
            headers = headers_named(LINK_HEADERS, visit.headers)
            named += survey(body, visit.url, visit.header("content-type"), headers).links
        visit.with_token = [tokens.note(address) for address in named if tokens.show_in(address)]
        visit.location = visit.location and tokens.removed(visit.location.encode()).decode()
        visit.headers = [(k, tokens.removed(value.encode()).decode()) for k, value in visit.headers]
        return visit, cleaned

    async def _request(
        self, url: str, asked: str, wanted: Wanted, sent: Request
    ) -> tuple[Visit, bytes]:
        proxy = self._proxy_for(origin_of(url))
        try:
            address = _exactly(asked)
            trusted = not self._login.withheld_from(url)
            headers = _HEADERS | {name.title(): value for name, value in sent.headers}
            headers |= self._login_headers(address) if trusted else {}
            async with (
                asyncio.timeout(self._timeout),
                self._session.request(
                    sent.method,
                    address,
                    data=sent.body,
                    headers=headers,
                    proxy=proxy,
                    allow_redirects=False,
                ) as response,
            ):
                if trusted:
                    self._jar.update_cookies(response.cookies, address)
                visit = self._visit(url, response)
                if _may_show_a_page(visit) and wanted is Wanted.PAGE:
                    shown = replace(visit, kind=Kind.RESOURCE, reason=None)
                    body = await _download(shown, response, wanted)
                    return (shown, body) if shown.kind is Kind.PAGE and body else (visit, b"")
                is_whole = visit.kind is Kind.RESOURCE and visit.status in WHOLE_REPLIES
                return visit, await _download(visit, response, wanted) if is_whole else b""
        except (
            aiohttp.ClientError,
            aiohttp.http.HttpProcessingError,
            OSError,
            ValueError,
        ) as error:
            reason, detail = self._explain(error)
            if proxy:
                detail += f", through the proxy {proxy.host}:{proxy.port}"
            return Visit(url, Kind.UNVISITED, reason, detail, Trouble.PASSING), b""

    def _login_headers(self, address: URL) -> dict[str, str]:
        given = self._jar.filter_cookies(address)
        cookies = self._login.cookies | {name: each.coded_value for name, each in given.items()}
        line = "; ".join(f"{name}={value}" for name, value in cookies.items())
        return self._login.headers | ({"Cookie": line} if line else {})

    def _visit(self, url: str, response: aiohttp.ClientResponse) -> Visit:
        status = response.status
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        visit = Visit(url, Kind.RESOURCE, status=status, fetched_at=now)
        visit.sets_cookie = "Set-Cookie" in response.headers
        headers = ((_ascii(name), _ascii(value)) for name, value in response.raw_headers)
        visit.headers = [
            (name, without_credentials(value))
            for name, value in headers
            if not self._login.shows_in(name, value)
        ]
        location = visit.header("location") if status in REDIRECTS else None
        if location and (target := resolve(location, url)):
            visit.kind, visit.location = Kind.REDIRECT, without_credentials(target)
            if is_login_page(target) and not is_login_page(url):
                visit.reason, visit.trouble = TO_LOGIN, Trouble.REFUSED
        elif not 200 <= status < 300:
            visit.kind, visit.reason = Kind.MISSING, f"HTTP {status}"
            visit.trouble = _TROUBLES.get(status, Trouble.FAULT if status >= 500 else None)
        return visit

    def _explain(self, error: Exception) -> tuple[str, str]:
        """A reason and its detail. aiohttp's messages may hold a proxy's password."""
        match error:
            case TimeoutError():
                return TIMED_OUT, f"no whole reply in {self._timeout:g} s; --timeout allows longer"
            case aiohttp.ClientConnectorCertificateError():
                cause = getattr(error.certificate_error, "verify_message", "bad certificate")
                return NO_TLS, f"{cause.rstrip('.')}; SSL_CERT_FILE names certificates to trust"
            case aiohttp.ClientSSLError():
                return NO_TLS, "no secure connection was agreed; the site may offer only http://"
            case aiohttp.ClientHttpProxyError():
                return NO_CONNECTION, f"the tunnel was refused with HTTP {error.status}"
            case aiohttp.ClientConnectorError(os_error=socket.gaierror()):
                return NO_CONNECTION, "the host's name is not known"
            case OSError(errno=int(number)) if number > 0:
                return NO_CONNECTION, os.strerror(number).lower()
            case aiohttp.ClientPayloadError() | aiohttp.ServerDisconnectedError():
                return CUT_OFF, "the server closed the connection"
            case aiohttp.ClientResponseError() | aiohttp.http.HttpProcessingError():
                return NOT_HTTP, "it cannot be parsed"
            case _:
                return NO_CONNECTION, "the host cannot be reached"


async def public_client(origin: str, timeout: float, connections: int) -> Client | None:
    """A client with no login, which reaches no private address. None where `origin` is one."""
    if not await seems_public(_host(origin)):
        return None
    # A name may lead elsewhere the next time. Behind a proxy, that is for it to judge.
    resolver = None if proxy_for(origin) else PublicResolver()
    login = Login(f"{origin}/", CrawlOptions())
    return Client(login, timeout, connections, resolver, is_not_private)


def _host(url: str) -> str:
    return URL(url, encoded=True).raw_host or ""


def _may_show_a_page(visit: Visit) -> bool:
    return visit.status in UNFOLLOWED and not (
        visit.status in REDIRECTS and visit.header("location")
    )


def _exactly(url: str) -> URL:
    """Left to itself, yarl would change escapes, and drop the mark of an empty query."""
    if url.endswith("?") and url.count("?") == 1:
        scheme, _, host = origin_of(url).partition("://")
        return URL.build(scheme=scheme, authority=host, path=target_of(url), encoded=True)
    return URL(url, encoded=True)


def _ascii(raw: bytes) -> str:
    return quote_from_bytes(raw.replace(b"\t", b" ").strip(), _PRINTABLE)


async def _download(visit: Visit, response: aiohttp.ClientResponse, wanted: Wanted) -> bytes:
    """Settle whether a successful reply is a page, reading no more of it than that takes."""
    content_type = visit.header("content-type")
    any_type = wanted is not Wanted.PAGE
    if response.headers.get("Content-Encoding", "identity").lower() == "identity":
        visit.size = response.content_length
    if wanted is Wanted.SIZE and (visit.size or 0) > _CHEAPER_THAN_A_CONNECTION:
        return b""
    if not any_type and not is_html(content_type, b"<html>"):
        return b""
    decoder = BodyDecoder(", ".join(response.headers.getall("Content-Encoding", ())))
    body = bytearray()
    received = 0
    undecided = not any_type
    async for chunk in response.content.iter_any():
        received += len(chunk)
        body += decoder.feed(chunk)
        if undecided and len(body) >= HEAD_BYTES:
            undecided = False
            if not is_html(content_type, head := bytes(body[:HEAD_BYTES])):
                return head
        # Bytes that decode to nothing count too.
        if decoder.too_large or received > MAX_PAGE_BYTES:
            break
    body += decoder.finish()
    if decoder.too_large or received > MAX_PAGE_BYTES:
        visit.kind, visit.reason, visit.trouble = Kind.UNVISITED, TOO_LARGE, Trouble.UNREADABLE
        return b""
    visit.size = len(body)
    if decoder.damage:
        visit.reason, visit.trouble = decoder.damage, Trouble.UNREADABLE
    if decoder.damage and not body:
        visit.kind = Kind.UNVISITED
    elif not any_type and is_html(content_type, bytes(body[:HEAD_BYTES])):
        visit.kind = Kind.PAGE
    return bytes(body)
