"""Finding and starting a browser, and sharing its tabs among the pages."""

from __future__ import annotations

import asyncio
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from logosdb.sources.browser.network import Cache, Network
from logosdb.sources.browser.renderings import Rendering, Shell

if TYPE_CHECKING:
    from playwright.async_api import Browser, Playwright

    from logosdb.sources.browser.tab import Tab

TABS = 4
NO_BROWSER = "no browser"

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "microsoft-edge")
_CHANNELS = ("chrome", "msedge")
_GET_PLAYWRIGHT = 'pip install "logosdb[render]"'
_GET_CHROMIUM = "playwright install chromium"
_PROOFS = 3
_CLOSING_SECONDS = 10.0
_FEATURES_OFF = (
    # Each costs a process, or a frame's setup, for every page or tab.
    *("RenderDocument", "BackForwardCache", "SpareRendererForSitePerProcess", "InitialWebUI"),
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "WebUIReloadButton"),
    # Playwright turns these off too, but only the last such flag counts.
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "PaintHolding", "MediaRouter"),
    *("OptimizationHints", "Translate", "DestroyProfileOnBrowserClose"),
)
_FLAGS = (
    # No name or address leads anywhere, so what is not intercepted fails: WebSockets, prefetches.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--max-old-space-size=1024",
    "--disable-gpu",
    "--disable-software-rasterizer",
    f"--disable-features={','.join(_FEATURES_OFF)}",
)


class Chromium:
    """Started for the first page that needs it, and again after a crash."""

    def __init__(self, network: Network, wait_for: str | None) -> None:
        self.remedy: str | None = None
        """What the user has to do, once it has proved that no browser starts."""
        self._cache, self._wait_for = Cache(network), wait_for
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._proofs: Counter[str] = Counter()
        self._stateful: set[str] = set()
        self._idle: list[Tab] = []
        self._room = asyncio.Semaphore(TABS)
        self._starting, self._second_try = asyncio.Lock(), asyncio.Lock()

    async def render(self, url: str, shell: Shell) -> Rendering:
        async with self._room:
            if rendering := await self._try(url, shell):
                return rendering
            # Another tab's page may have brought the whole browser down.
            async with self._second_try:
                return await self._try(url, shell) or Rendering(
                    url, failure="it crashed the browser"
                )

    async def aclose(self) -> None:
        # After Ctrl-C, the browser and its driver may be gone already.
        if self._browser:
            with suppress(Exception):
                await asyncio.wait_for(self._browser.close(), _CLOSING_SECONDS)
        if self._playwright:
            with suppress(Exception):
                await asyncio.wait_for(self._playwright.stop(), _CLOSING_SECONDS)

    async def _try(self, url: str, shell: Shell) -> Rendering | None:
        if (browser := await self._running()) is None:
            return Rendering(url, failure=NO_BROWSER)
        from playwright.async_api import Error

        from logosdb.sources.browser.tab import Tab

        tab = rendering = None
        try:
            tab = self._idle.pop() if self._idle else await Tab.open(browser, self._cache)
            rendering = await self._in_tab(tab, url, shell)
        except (Error, TimeoutError) as error:
            if tab:
                await tab.close()
            if isinstance(error, TimeoutError):
                return Rendering(url, failure="its script hung")
        else:
            self._idle.append(tab)
        return rendering

    async def _in_tab(self, tab: Tab, url: str, shell: Shell) -> Rendering:
        """Routes are followed without loading once that has proved to give the very same DOM."""
        may_follow = not self._wait_for and shell.url not in self._stateful
        followed = await tab.follow(url, shell) if may_follow else None
        if followed and self._proofs[shell.url] >= _PROOFS and shell.url not in self._stateful:
            return followed
        loaded = await tab.render(url, shell, self._wait_for)
        if followed and followed.body == loaded.body:
            self._proofs[shell.url] += 1
        elif followed:
            self._stateful.add(shell.url)
        return loaded

    async def _running(self) -> Browser | None:
        async with self._starting:
            if not (self.remedy or (self._browser and self._browser.is_connected())):
                self._idle.clear()
                self._browser = await self._start()
        return self._browser

    async def _start(self) -> Browser | None:
        try:
            from playwright.async_api import Error, async_playwright
        except ImportError:
            is_there = any("executable_path" in choice for choice in _choices())
            self.remedy = f"run: {_GET_PLAYWRIGHT}" + ("" if is_there else f" && {_GET_CHROMIUM}")
            return None
        self._playwright = self._playwright or await async_playwright().start()
        for choice in _choices():
            # The sandbox is not to be had as root, nor in many containers.
            for sandbox in (True, False):
                with suppress(Error):
                    return await self._playwright.chromium.launch(
                        **choice, args=_FLAGS, chromium_sandbox=sandbox, handle_sigint=False
                    )
        self.remedy = f"run: {_GET_CHROMIUM}"
        if named := os.environ.get("LOGOSDB_BROWSER"):
            self.remedy = f"unset LOGOSDB_BROWSER, as {named} does not start, and {self.remedy}"
        return None


def _choices() -> Iterator[dict[str, Any]]:
    if named := os.environ.get("LOGOSDB_BROWSER"):
        yield {"executable_path": shutil.which(named) or named}
        return
    yield from ({"executable_path": path} for path in map(shutil.which, _PROGRAMS) if path)
    yield from ({"channel": channel} for channel in _CHANNELS)
    yield {}  # Playwright's own
