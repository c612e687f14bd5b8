"""Writing links by Cypher. Each adapter's own writer builds on this."""

from collections.abc import Sequence
from typing import Any

from logosdb.store.batches import ROWS
from logosdb.store.bulk import as_columns, create_relationships, cypher_map
from logosdb.store.engine import Run
from logosdb.store.link_rows import LINK_PROPERTIES, LinkRow, LinkRows
from logosdb_schema.graph import properties
from logosdb_schema.hypertext import Url

PAGE, URL, ANCHOR = "LogosPage", "LogosUrl", "LogosAnchor"

_AT = {name: f"r[{place}]" for place, name in enumerate(LinkRow._fields)}
_CREATE_URLS = (
    "MATCH (s:LogosSite {id: $site}) UNWIND $rows AS r"
    f" CREATE (s)-[:HAS_URL]->(:LogosUrl {properties(Url, 'r')})"
)
_CREATE_TARGET_ANCHORS = """
    UNWIND $rows AS r WITH r[0] AS page, r[1] AS anchor, r[2] AS fragment
    MATCH (p:LogosPage {id: page})
    CREATE (p)-[:HAS_ANCHOR]->(:LogosAnchor:Anchor {id: anchor, role: 'target', fragment: fragment,
                               order: null, href: null, text: null, title: null})
"""
_CREATE_LINK = f"""
    CREATE (p)-[:LINKS_TO {cypher_map(LinkRow._fields, LINK_PROPERTIES)}]->(t)
    CREATE (p)-[:HAS_ANCHOR]->(a:LogosAnchor:Anchor {{id: {_AT["anchor"]}, role: 'source',
        order: {_AT["order"]}, href: {_AT["href"]}, text: {_AT["text"]},
        fragment: null, title: null}})
"""


class CypherWriter:
    links_at_once = ROWS

    def __init__(self, run: Run, site_id: int) -> None:
        self._run = run
        self._site_id = site_id
        self._is_stopped = False

    def send(self, rows: LinkRows) -> None:
        self.write_urls(rows)
        self.write_target_anchors(rows)
        self.write_links(rows)

    def wait(self) -> None:
        pass

    def stop(self) -> None:
        self._is_stopped = True

    def write_urls(self, rows: LinkRows) -> None:
        self._each(_CREATE_URLS, rows.urls)
        for label, redirects in ((PAGE, rows.redirects_to_pages), (URL, rows.redirects_to_urls)):
            pairs = as_columns(("start", "end"), redirects)
            create_relationships(self._run, URL, "REDIRECTS_TO", label, pairs)

    def write_target_anchors(self, rows: LinkRows) -> None:
        self._each(_CREATE_TARGET_ANCHORS, rows.target_anchors)

    def write_links(self, rows: LinkRows) -> None:
        to_anchor = f"MATCH (b:LogosAnchor {{id: {_AT['target_anchor']}}})"
        for label, more, end, links in (
            (PAGE, "", "t", rows.to_pages),
            (PAGE, to_anchor, "b", rows.to_anchors),
            (URL, "", "t", rows.to_urls),
        ):
            self._each(
                f"UNWIND $rows AS r MATCH (p:LogosPage {{id: {_AT['start']}}})"
                f" MATCH (t:{label} {{id: {_AT['end']}}}) {more}"
                f" {_CREATE_LINK} CREATE (a)-[:POINTS_TO]->({end})",
                links,
            )

    def _each(self, statement: str, rows: Sequence[Any]) -> None:
        for start in range(0, len(rows), ROWS * 2):
            if self._is_stopped:
                return
            # Neo4j's driver takes no named tuples.
            batch = [
                row if type(row) is dict else tuple(row) for row in rows[start : start + ROWS * 2]
            ]
            self._run(statement, site=self._site_id, rows=batch)
