"""Answers a browser from a folder's files, as a host of static files would."""

from collections.abc import Mapping
from mimetypes import guess_type
from pathlib import PurePath
from typing import TYPE_CHECKING
from urllib.parse import unquote

from logosdb.dom.limits import MAX_PAGE_BYTES, TOO_LARGE
from logosdb.sources.browser.network import LIMIT_SECONDS, Refusal, Reply, Request
from logosdb.sources.documents import SERVER_CODE
from logosdb.sources.mirror import File
from logosdb.urls import UrlKeys, host_of

if TYPE_CHECKING:
    from logosdb.sources.crawl.live_network import LiveNetwork

NOT_FETCHED = "not in the folder; --render always fetches it"

# The system's own table may say otherwise, and a browser runs no module of another type.
_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css"}


class FolderNetwork:
    limit, gap = LIMIT_SECONDS, 0.0

    def __init__(self, files: Mapping[str, File], may_fetch: bool) -> None:
        """`files` are by URL. With `may_fetch`, other hosts are asked, if they are public."""
        self._keys = UrlKeys()
        self._files = {unquote(self._keys(url)): (url, file) for url, file in files.items()}
        self._hosts = set(map(host_of, files))
        self._live: LiveNetwork | None = None
        if may_fetch:
            from logosdb.sources.crawl import live_network

            self._live = live_network.LiveNetwork()

    def document_at(self, url: str) -> str | None:
        found = self._find(url)
        return found and found[0]

    async def answer(self, request: Request) -> Reply | Refusal:
        if host_of(request.url) not in self._hosts:
            return await self._live.answer(request) if self._live else Refusal(NOT_FETCHED)
        found = self._find(request.url)
        if request.method == "POST" or not found or found[1].document.reason == SERVER_CODE:
            return Reply(404, {})
        real = found[1].real
        try:
            if real.stat().st_size > MAX_PAGE_BYTES:
                return Refusal(TOO_LARGE)
            body = real.read_bytes()
        except OSError as error:
            return Refusal(f"unreadable ({error.strerror})", is_passing=True)
        name = found[1].path.partition("?")[0].lower()
        media_type = _TYPES.get(PurePath(name).suffix) or guess_type(name)[0]
        return Reply(200, {"content-type": media_type or "text/plain"}, body)

    async def aclose(self) -> None:
        if self._live:
            await self._live.aclose()

    def _find(self, url: str) -> tuple[str, File] | None:
        key = self._keys(url)
        path = unquote(key.partition("?")[0])
        indexes = (f"{path.removesuffix('/')}/index.{suffix}" for suffix in ("html", "htm", "php"))
        names = (unquote(key), path, *indexes, f"{path}.html")
        return next((self._files[name] for name in names if name in self._files), None)
