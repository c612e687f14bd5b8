"""One tab, which loads a page, waits until it is at rest, scrolls it and takes its DOM."""

from __future__ import annotations

import asyncio
import codecs
import json
import time
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any
from urllib.parse import unquote

from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Page, Route

from logosdb.dom.limits import MAX_PAGE_BYTES, TOO_LARGE
from logosdb.sources.browser.network import Cache, Refusal, Reply, Request
from logosdb.sources.browser.renderings import Rendering, Shell
from logosdb.sources.browser.shells import lacks_content
from logosdb.urls import host_of, is_web, origin_of, without_credentials, without_fragment

MAX_REQUESTS = 1_000
MAX_SCROLLS = 50

_SCRIPT = files(__package__).joinpath("page.js").read_text("utf-8")
_NEEDED = ("script", "stylesheet", "fetch", "xhr")
_BY_VALUE = {"returnByValue": True, "awaitPromise": True}
_GAPS_ALLOWED = 40
"""A page's time grows by so many gaps between requests, and by some for each of its scripts."""
_GAPS_FOR_A_SCRIPT = 2
_POLL_SECONDS = 0.01
_LOOK_SECONDS = 0.5
_AFTER_SELECTOR_SECONDS = 2.0
_EMPTY_SECONDS = 1.0
_LAST_WORD_SECONDS = 5.0
# Pages remove an image that fails to load, so each gets one of a single pixel.
_PIXEL = b64decode("R0lGODlhAQABAIAAAAAAAAAAACH5BAEAAAAALAAAAAABAAEAAAICRAEAOw==")


@dataclass
class _Load:
    """One page's stay in the tab."""

    shell: Shell
    result: Rendering
    deadline: float
    has_begun: bool = False
    left_for: str | None = None
    requests: int = 0
    announced: dict[str, str] = field(default_factory=dict)
    """By id, the URLs that the page waits for. It tells of them before they come to be answered."""
    answers: dict[asyncio.Task[Reply | Refusal], str] = field(default_factory=dict)

    @property
    def time_left(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def awaited(self) -> set[str]:
        return {url.partition("?")[0] for url in (*self.announced.values(), *self.answers.values())}


class Tab:
    """It has a profile of its own, and so a process whose end touches no other tab."""

    def __init__(
        self, context: BrowserContext, page: Page, session: CDPSession, cache: Cache
    ) -> None:
        self._session = session
        self._context, self._page, self._cache = context, page, cache
        self._load: _Load | None = None
        self._last: _Load | None = None
        self._titles: set[str] = set()

    @classmethod
    async def open(cls, browser: Browser, cache: Cache) -> Tab:
        context = await browser.new_context(
            viewport={"width": 1280, "height": 1024},
            device_scale_factor=0.125,  # nobody looks at what is painted
            accept_downloads=False,
            service_workers="block",
            reduced_motion="reduce",
        )
        context.set_default_timeout(0)
        await context.add_init_script(_SCRIPT)
        page = await context.new_page()
        session = await context.new_cdp_session(page)
        tab = cls(context, page, session, cache)
        page.on("crash", lambda _: tab.close())
        await context.route("**/*", tab._route)
        page.on("pageerror", tab._note_error)
        session.on("Network.requestWillBeSent", tab._note_request)
        for event in ("responseReceived", "loadingFinished", "loadingFailed"):
            session.on(f"Network.{event}", tab._note_reply)
        await session.send("Network.enable", {"maxTotalBufferSize": 0})
        return tab

    async def close(self) -> None:
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(self._context.close(), _LAST_WORD_SECONDS)

    async def follow(self, url: str, shell: Shell) -> Rendering | None:
        """Go to a route within the page that is open, which takes a fraction of loading it.

        None where that cannot be done, or where something of the route before may be left.
        """
        before = self._last
        if not (before and before.result.is_flawless and before.shell == shell and "#" in url):
            return None
        if before.left_for or without_fragment(before.result.url) != without_fragment(url):
            return None
        after = await self.render(url, shell, None, stays=True)
        keeps_title = after.title == before.result.title and len(self._titles) > 1
        is_new = after.body != before.result.body and after.url == url and not keeps_title
        return after if is_new and after.is_flawless else None

    async def render(
        self, url: str, shell: Shell, wait_for: str | None, stays: bool = False
    ) -> Rendering:
        """Raises `TimeoutError` where the page hangs, and Playwright's `Error` where it crashes."""
        network = self._cache.network
        deadline = time.monotonic() + network.limit + _GAPS_ALLOWED * network.gap
        self._load = load = _Load(shell, Rendering(url), deadline, has_begun=stays)
        try:
            async with asyncio.timeout(load.time_left + _LAST_WORD_SECONDS):
                await (self._ask(load, "follow", url) if stays else self._go_to(load, url))
            await self._await_content(load, wait_for)
            # Before scrolling, which many pages note in their URL.
            result = load.result
            result.url, result.is_router, result.title = await self._ask(load, "place")
            self._titles.add(result.title)
            for _ in range(MAX_SCROLLS):
                if load.time_left <= 0 or not await self._ask(load, "scroll"):
                    break
                await self._rest(load)
                result.body = None
            if load.left_for or not result.body:
                result.body = await self._html(load)
            return result
        finally:
            self._load, self._last = None, load
            for answer in load.answers:
                answer.cancel()

    async def _go_to(self, load: _Load, url: str) -> None:
        """A reload keeps the process, and begins anew even where only the route differs."""
        if is_web(self._page.url) and origin_of(self._page.url) == origin_of(url):
            await self._ask(load, "leave", url)
            await self._page.reload(wait_until="commit")
        else:
            await self._page.goto(url, wait_until="commit")

    async def _await_content(self, load: _Load, wait_for: str | None) -> None:
        quiet_since = None
        while load.time_left > 0:
            if wait_for and await self._ask(load, "has", wait_for):
                patience = _AFTER_SELECTOR_SECONDS + _GAPS_ALLOWED * self._cache.network.gap
                load.deadline = min(load.deadline, time.monotonic() + patience)
                await self._rest(load)
                return
            is_quiet, has_timers = await self._look(load)
            if not is_quiet:
                quiet_since = None
                continue
            if not wait_for:
                load.result.body = body = await self._html(load)
                if load.left_for or not body or not lacks_content(body, load.shell.body):
                    return
                load.result.body = None
            # What is still lacking can come only of a long timer, or of work that is not seen.
            quiet_since = quiet_since or time.monotonic()
            if not has_timers and time.monotonic() - quiet_since > _EMPTY_SECONDS:
                return
        if wait_for:
            load.result.failure = f"nothing matched --wait-for {wait_for} in time"
        elif awaited := load.awaited - self._cache.endless:
            if lacks_content(await self._html(load) or b"", load.shell.body):
                load.result.failure = f"{min(awaited)}: no reply in time"
            else:
                self._cache.endless |= awaited

    async def _rest(self, load: _Load) -> None:
        while load.time_left > 0 and not (await self._look(load))[0]:
            pass

    async def _look(self, load: _Load) -> tuple[bool, bool]:
        """After a short wait: whether the DOM and the network are quiet, and whether timers run."""
        end = time.monotonic() + _LOOK_SECONDS
        while load.awaited - self._cache.endless:
            if time.monotonic() > end:
                return False, True
            await asyncio.sleep(_POLL_SECONDS)
        before = load.requests
        state = await self._ask(load, "rest", _LOOK_SECONDS * 1000)
        is_idle = load.requests == before and not load.awaited - self._cache.endless
        return state["isQuiet"] and is_idle, state["hasTimers"]

    async def _html(self, load: _Load) -> bytes | None:
        """With a byte order mark, which overrules the encoding that the page declares."""
        text = await self._ask(load, "html", load.left_for, MAX_PAGE_BYTES)
        if not isinstance(text, str):
            load.result.failure = f"its DOM is {TOO_LARGE}"
            return None
        return codecs.BOM_UTF8 + text.encode(errors="replace")

    async def _ask(self, load: _Load, function: str, *arguments: object) -> Any:
        """Call a function of page.js. `Page.evaluate` would first load a script of its own."""
        call = {"expression": f"__logosdb.{function}(...{json.dumps(arguments)})"}
        async with asyncio.timeout(max(load.time_left, 0) + _LAST_WORD_SECONDS):
            reply = await self._session.send("Runtime.evaluate", call | _BY_VALUE)
        if "exceptionDetails" in reply:
            raise Error(reply["exceptionDetails"]["text"])
        return reply["result"].get("value")

    def _note_error(self, error: Error) -> None:
        if self._load and not self._load.result.error:
            self._load.result.error = " ".join(error.message.split())[:200]

    def _note_request(self, event: dict[str, Any]) -> None:
        url = event["request"]["url"]
        # A worker's script has no loader, and its reply is told to the worker.
        if self._load and event.get("type", "").lower() in _NEEDED and event["loaderId"]:
            self._load.announced[event["requestId"]] = url

    def _note_reply(self, event: dict[str, Any]) -> None:
        if self._load:
            self._load.announced.pop(event["requestId"], None)

    async def _route(self, route: Route) -> None:
        with suppress(Error):  # the page has gone
            reply = await self._reply(route, self._load) if self._load else None
            if reply:
                headers = dict(reply.headers)
                await route.fulfill(status=reply.status, headers=headers, body=reply.body)
            else:
                await route.abort("aborted")

    async def _reply(self, route: Route, load: _Load) -> Reply | None:
        asked, kind = route.request, route.request.resource_type
        if kind == "document":
            is_expected = unquote(asked.url) == unquote(without_fragment(load.result.url))
            if is_expected and not load.has_begun:
                load.has_begun = True
                load.announced.clear()
                return Reply(200, {"content-type": load.shell.content_type}, load.shell.body)
            # A frame is a page of its own, and so is the one that a script goes on to.
            is_onward = load.has_begun and asked.method == "GET" and not is_expected
            if is_onward and asked.frame is self._page.main_frame:
                load.left_for = asked.url
            return None
        if not load.has_begun:
            return None  # the page before
        if kind == "image":
            return Reply(200, {"content-type": "image/gif"}, _PIXEL)
        is_wanted = kind in _NEEDED and asked.method in ("GET", "HEAD", "POST")
        if not (is_wanted and is_web(asked.url)):
            return None
        load.requests += 1
        if load.requests > MAX_REQUESTS:
            load.result.failure = f"more than {MAX_REQUESTS:,} requests"
            return None
        if kind == "script":
            load.deadline += _GAPS_FOR_A_SCRIPT * self._cache.network.gap
        headers = tuple(sorted(asked.headers.items()))
        url = without_credentials(asked.url)
        return await self._fetch(
            Request(url, asked.method, headers, asked.post_data_buffer), kind, load
        )

    async def _fetch(self, request: Request, kind: str, load: _Load) -> Reply | None:
        task = asyncio.create_task(self._cache.answer(request))
        load.answers[task] = request.url
        await asyncio.wait([task])
        del load.answers[task]
        if task.cancelled():
            return None
        answer, result = task.result(), load.result
        is_own = host_of(request.url) == host_of(result.url) and request.method == "GET"
        if isinstance(answer, Reply):
            result.has_http_error |= answer.status >= 400 and kind != "stylesheet"
            if answer.status >= 400 and kind == "script":
                result.error = f"{request.url}: HTTP {answer.status}"
            return answer
        if kind != "stylesheet":
            why = f"{request.url.partition('?')[0]}: {answer.reason}"
            (result.own_refusals if is_own else result.other_refusals).append(why)
            if is_own and answer.is_passing:
                result.failure = why
        return None
