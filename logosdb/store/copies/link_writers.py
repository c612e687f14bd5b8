"""Writing the rows of URLs, anchors and links, in the way that the engine takes fastest."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Thread
from typing import Any

from logosdb.store.batches import ROWS
from logosdb.store.bulk import LoadsInBulk, as_columns, is_worth_bulk
from logosdb.store.engine import Engine, Row, Run
from logosdb_schema import hypertext
from logosdb_schema.graph import properties

_PAGE, _URL, _ANCHOR = "LogosPage", "LogosUrl", "LogosAnchor"
_LINK_FIELDS = (
    "start",
    "end",
    "type",
    "order",
    "tag",
    "text",
    "first",
    "fragment",
    "via",
    "region",
)
_ROW_FIELDS = (*_LINK_FIELDS, "anchor", "href", "target_anchor")
_THREADS = 2
_STOP_SECONDS = 1.0
_BULK_LINKS = 200_000
# The embedded engine copies each row several times, and short batches stay in the cache.
_ROWS_BESIDE_BULK = 1_000

_CREATE_URLS = (
    "MATCH (s:LogosSite {id: $site}) UNWIND $rows AS r"
    f" CREATE (s)-[:HAS_URL]->(:LogosUrl {properties(hypertext.Url, 'r')})"
)
# Both kinds of anchor name all properties: kglite takes a label's first CREATE as its schema.
_CREATE_TARGET_ANCHORS = """
    UNWIND $rows AS r MATCH (p:LogosPage {id: r[0]})
    CREATE (p)-[:HAS_ANCHOR]->(:LogosAnchor:Anchor {id: r[1], role: 'target', fragment: r[2],
                               order: null, href: null, text: null, title: null})
"""
_CREATE_LINK = """
    CREATE (p)-[:LINKS_TO {type: r[2], order: r[3], tag: r[4], text: r[5], first: r[6],
                           fragment: r[7], via: r[8], region: r[9]}]->(t)
"""
_CREATE_SOURCE_ANCHOR = """
    CREATE (p)-[:HAS_ANCHOR]->(a:LogosAnchor:Anchor {id: r[10], role: 'source', fragment: null,
                               order: r[3], href: r[11], text: r[5], title: null})
"""


@dataclass
class NewRows:
    """Both engines take tuples much faster than maps. That of a link has the `_ROW_FIELDS`."""

    urls: list[Row] = field(default_factory=list)
    target_anchors: list[tuple[int, int, str | None]] = field(default_factory=list)
    to_pages: list[tuple[Any, ...]] = field(default_factory=list)
    to_anchors: list[tuple[Any, ...]] = field(default_factory=list)
    to_urls: list[tuple[Any, ...]] = field(default_factory=list)
    redirects_to_pages: list[tuple[int, int]] = field(default_factory=list)
    redirects_to_urls: list[tuple[int, int]] = field(default_factory=list)

    def count_links(self) -> int:
        return len(self.to_pages) + len(self.to_anchors) + len(self.to_urls)


def _from_page_to(label: str) -> str:
    return f"UNWIND $rows AS r MATCH (p:LogosPage {{id: r[0]}}) MATCH (t:{label} {{id: r[1]}})"


class CypherWriter:
    """Writes links on threads of its own. While the server commits one batch it works on the next,
    and the caller makes the one after that."""

    links_at_once = ROWS

    def __init__(self, run: Run, site_id: int) -> None:
        self._run = run
        self._site_id = site_id
        self._threads: deque[Thread] = deque()
        self._error: BaseException | None = None
        self._is_stopped = False

    def send(self, rows: NewRows) -> None:
        self._write_urls(rows)
        self._each(_CREATE_TARGET_ANCHORS, rows.target_anchors)
        if rows.count_links():
            self._wait_for_all_but(_THREADS - 1)
            thread = Thread(target=self._write_behind, args=[rows], daemon=True)
            thread.start()
            self._threads.append(thread)

    def wait(self) -> None:
        self._wait_for_all_but(0)

    def stop(self) -> None:
        """Begin no other statement. One that hangs is not waited for."""
        self._is_stopped = True
        for thread in self._threads:
            thread.join(_STOP_SECONDS)

    def _wait_for_all_but(self, count: int) -> None:
        while len(self._threads) > count and not self._error:
            self._threads[0].join()
            self._threads.popleft()
        if self._error:
            raise self._error

    def _write_behind(self, rows: NewRows) -> None:
        try:
            self._write_links(rows)
        except BaseException as error:
            self._error = self._error or error

    def _write_urls(self, rows: NewRows) -> None:
        self._each(_CREATE_URLS, rows.urls)
        for label, redirects in ((_PAGE, rows.redirects_to_pages), (_URL, rows.redirects_to_urls)):
            self._each(
                f"UNWIND $rows AS r MATCH (a:LogosUrl {{id: r[0]}}) MATCH (b:{label} {{id: r[1]}})"
                " CREATE (a)-[:REDIRECTS_TO]->(b)",
                redirects,
            )

    def _write_links(self, rows: NewRows) -> None:
        create = f"{_CREATE_LINK} {_CREATE_SOURCE_ANCHOR} CREATE (a)-[:POINTS_TO]->"
        to_anchor = "MATCH (b:LogosAnchor {id: r[12]})"
        self._each(f"{_from_page_to(_PAGE)} {create}(t)", rows.to_pages)
        self._each(f"{_from_page_to(_PAGE)} {to_anchor} {create}(b)", rows.to_anchors)
        self._each(f"{_from_page_to(_URL)} {create}(t)", rows.to_urls)

    def _each(self, statement: str, rows: Sequence[Any], size: int = ROWS * 2) -> None:
        for start in range(0, len(rows), size):
            if self._is_stopped:
                return
            self._run(statement, site=self._site_id, rows=rows[start : start + size])


class BulkWriter(CypherWriter):
    links_at_once = _BULK_LINKS

    def __init__(self, run: Run, site_id: int, engine: LoadsInBulk) -> None:
        super().__init__(run, site_id)
        self._engine = engine
        self._held: dict[str, dict[str, list[Any]]] = {}
        """By the label of their targets, the columns of all links. They are written last, so that
        one bulk load can take them, and `deleting` knows their order."""

    def send(self, rows: NewRows) -> None:
        self._write_urls(rows)
        if rows.count_links() and (self._held or is_worth_bulk(rows.count_links())):
            self._load_links(rows)
        else:
            self._each(_CREATE_TARGET_ANCHORS, rows.target_anchors)
            self._write_links(rows)

    def wait(self) -> None:
        for label in (_PAGE, _URL):
            if columns := self._held.pop(label, None):
                self._add_links(label, columns)

    def _load_links(self, rows: NewRows) -> None:
        links = as_columns(_ROW_FIELDS, rows.to_anchors + rows.to_pages + rows.to_urls)
        self._add_anchors(links, rows.target_anchors)
        first_page, first_url = len(rows.to_anchors), len(rows.to_anchors) + len(rows.to_pages)
        for label, ends, part in (
            (_ANCHOR, links["target_anchor"], slice(first_page)),
            (_PAGE, links["end"], slice(first_page, first_url)),
            (_URL, links["end"], slice(first_url, None)),
        ):
            pairs = {"start": links["anchor"][part], "end": ends[part]}
            self._engine.add_relationships(_ANCHOR, "POINTS_TO", label, pairs)
        for label, part in ((_PAGE, slice(first_url)), (_URL, slice(first_url, None))):
            for name in _LINK_FIELDS:
                self._held.setdefault(label, {}).setdefault(name, []).extend(links[name][part])

    def _add_anchors(
        self, links: dict[str, tuple[Any, ...]], targets: list[tuple[int, int, str | None]]
    ) -> None:
        pages, ids, fragments = as_columns(("page", "id", "fragment"), targets).values()
        sources, unset = len(links["anchor"]), (None,) * len(targets)
        anchors = {
            "id": links["anchor"] + ids,
            "role": ("source",) * sources + ("target",) * len(targets),
            "fragment": (None,) * sources + fragments,
            **{name: links[name] + unset for name in ("order", "href", "text")},
            "title": (None,) * sources + unset,
        }
        self._engine.add_nodes([_ANCHOR, "Anchor"], anchors)
        pairs = {"start": links["start"] + pages, "end": anchors["id"]}
        self._engine.add_relationships(_PAGE, "HAS_ANCHOR", _ANCHOR, pairs)

    def _add_links(self, label: str, columns: dict[str, list[Any]]) -> None:
        if self._engine.takes_parallel("LINKS_TO"):
            self._engine.add_relationships(_PAGE, "LINKS_TO", label, columns)
        else:
            rows = list(zip(*columns.values(), strict=True))
            self._each(_from_page_to(label) + _CREATE_LINK, rows, _ROWS_BESIDE_BULK)


def writer_for(engine: Engine, run: Run, site_id: int) -> CypherWriter:
    if isinstance(engine, LoadsInBulk):
        return BulkWriter(run, site_id, engine)
    return CypherWriter(run, site_id)
