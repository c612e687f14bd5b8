"""Parsing pages as they arrive, once, and on other cores when that has proved to take time."""

import asyncio
import sys
import time
from collections.abc import Callable
from functools import partial

from logosdb.dom.link_headers import LINK_HEADERS
from logosdb.parallel import Workers
from logosdb.sources.crawl.survey import survey
from logosdb.sources.crawl.visit import Visit
from logosdb.sources.facts import PageFacts
from logosdb.sources.replies import headers_named
from logosdb.spool import Spool
from logosdb.store.graph.packed_bytes import zstandard_frame

# To send a smaller page to a worker costs as much as to parse it.
_WORTH_SENDING_BYTES = 4_000
# Less than elsewhere, since replies wait while this thread parses.
_WORTH_WORKERS_SECONDS = 0.1


class Surveyor:
    def __init__(self, spool: Spool, workers: Workers) -> None:
        self._spool = spool
        self._workers = workers
        self._places: dict[str, int] = {}
        self._seconds = 0.0

    async def survey(self, page: Visit, body: bytes) -> bytes | None:
        """Note in `page` all that the crawl needs from its body, and keep what the ingest needs.

        Returns the body compressed, unless the page is past a limit.
        """
        task = (
            body,
            page.url,
            page.header("content-type"),
            headers_named(LINK_HEADERS, page.headers),
        )
        if self._seconds > _WORTH_WORKERS_SECONDS and len(body) > _WORTH_SENDING_BYTES:
            found = await asyncio.wrap_future(self._workers.submit(survey, *task))
        else:
            began = time.thread_time()
            found = survey(*task)
            self._seconds += time.thread_time() - began
        page.body_digest, page.hrefs_digest = found.body_digest, found.hrefs_digest
        page.is_shell = found.is_shell
        # Most links are in every page's menus, and a whole level of pages is held at once.
        page.links = list(map(sys.intern, found.links))
        if not found.facts:
            self._places.pop(page.url, None)
            return None
        self._places[page.url] = self._spool.put(found.facts)
        return zstandard_frame(found.facts.data)

    def facts(self, url: str) -> Callable[[], PageFacts] | None:
        """None for a page that an earlier run fetched."""
        return partial(self._spool.get, self._places[url]) if url in self._places else None
