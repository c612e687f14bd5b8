"""Writing a large site's links by kglite's bulk calls."""

import sys
from typing import Any

from logosdb.store.bulk import as_columns
from logosdb.store.embedded.bulk import LEAST_ROWS
from logosdb.store.engine import Engine
from logosdb.store.link_rows import LINK_PROPERTIES, LinkRow, LinkRows, TargetAnchor
from logosdb.store.link_writer import ANCHOR, PAGE, URL, CypherWriter


class BulkWriter(CypherWriter):
    links_at_once = 100_000

    def __init__(self, engine: Engine, site_id: int) -> None:
        super().__init__(engine.run, site_id)
        self._engine = engine
        self._held: dict[str, dict[str, list[Any]]] = {}
        """By the label of their targets, the columns of all links. They are written last, so that
        one bulk load can take them, and `deletion` knows their order."""

    def send(self, rows: LinkRows) -> None:
        if rows.count_links() and (self._held or rows.count_links() >= LEAST_ROWS):
            self.write_urls(rows)
            self._load_links(rows)
        else:
            super().send(rows)

    def wait(self) -> None:
        for label in (PAGE, URL):
            if columns := self._held.pop(label, None):
                self._engine.add_relationships(self._run, PAGE, "LINKS_TO", label, columns)

    def _load_links(self, rows: LinkRows) -> None:
        links = as_columns(LinkRow._fields, rows.to_anchors + rows.to_pages + rows.to_urls)
        for name in ("tag", "text", "fragment"):  # held once, though a menu repeats them
            links[name] = tuple(value and sys.intern(value) for value in links[name])
        self._add_anchors(links, rows.target_anchors)
        first_page, first_url = len(rows.to_anchors), len(rows.to_anchors) + len(rows.to_pages)
        for label, ends, part in (
            (ANCHOR, links["target_anchor"], slice(first_page)),
            (PAGE, links["end"], slice(first_page, first_url)),
            (URL, links["end"], slice(first_url, None)),
        ):
            pairs = {"start": links["anchor"][part], "end": ends[part]}
            self._engine.add_relationships(self._run, ANCHOR, "POINTS_TO", label, pairs)
        for label, part in ((PAGE, slice(first_url)), (URL, slice(first_url, None))):
            for name in ("start", "end", *LINK_PROPERTIES):
                self._held.setdefault(label, {}).setdefault(name, []).extend(links[name][part])

    def _add_anchors(self, links: dict[str, tuple[Any, ...]], targets: list[TargetAnchor]) -> None:
        pages, ids, fragments = as_columns(TargetAnchor._fields, targets).values()
        sources, unset = len(links["anchor"]), (None,) * len(targets)
        anchors = {
            "id": links["anchor"] + ids,
            "role": ("source",) * sources + ("target",) * len(targets),
            "fragment": (None,) * sources + fragments,
            **{name: links[name] + unset for name in ("order", "href", "text")},
        }
        self._engine.add_nodes(self._run, [ANCHOR, "Anchor"], anchors)
        pairs = {"start": links["start"] + pages, "end": anchors["id"]}
        self._engine.add_relationships(self._run, PAGE, "HAS_ANCHOR", ANCHOR, pairs)
