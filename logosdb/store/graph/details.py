"""Reading and setting properties by name, for formats that carry them unchanged."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from logosdb.store.batches import ROWS, batches
from logosdb.store.engine import Row, Run
from logosdb_schema.base import Node

# A row holds a few runs of equal regions, and not each link's: kglite copies it for every match.
_SET_REGIONS = (
    "UNWIND $rows AS r MATCH (a:LogosPage {id: r[0]}) MATCH (a)-[l:LINKS_TO]->()"
    " WHERE l.first IS NOT NULL AND r[1] <= l.order AND l.order < r[2]"
    " WITH l, r[4][size([stop IN r[3] WHERE stop <= l.order])] AS region"
    " WHERE l.region IS NULL OR l.region <> region SET l.region = region"
)
_RUNS_IN_A_ROW = 8


def read_details(
    run: Run, kind: type[Node], ids: Iterable[int], names: Sequence[str]
) -> dict[int, Row]:
    """By id, those of the named properties that are not null."""
    statement = (
        f"UNWIND $ids AS id MATCH (n:{kind.private_label()} {{id: id}})"
        f" RETURN id, [{', '.join(f'n.{name}' for name in names)}] AS found"
    )
    return {
        row["id"]: {k: v for k, v in zip(names, row["found"], strict=True) if v is not None}
        for batch in batches(ids)
        for row in run(statement, ids=batch)
    }


def set_details(run: Run, kind: type[Node], details: Mapping[int, Row]) -> None:
    statement = f"UNWIND $rows AS r MATCH (n:{kind.private_label()} {{id: r[0]}}) SET n += r[1]"
    for rows in batches([own, row] for own, row in details.items() if row):
        run(statement, rows=rows)


def set_regions(run: Run, regions: Iterable[tuple[int, Sequence[str]]]) -> None:
    """For each page's id, the regions of its links in their order."""
    rows = (row for page, own in regions for row in _region_rows(page, own))
    for batch in batches(rows, ROWS * 4, lambda row: row[2] - row[1]):
        run(_SET_REGIONS, rows=batch)


def _region_rows(page: int, regions: Sequence[str]) -> Iterator[list[Any]]:
    """The page, the orders at which the row starts and stops, and each run's stop and region."""
    start = 0
    runs = ((region, len(list(links))) for region, links in groupby(regions))
    for batch in batches(runs, _RUNS_IN_A_ROW):
        stops = [start + length for length in accumulate(length for _, length in batch)]
        yield [page, start, stops[-1], stops, [region for region, _ in batch]]
        start = stops[-1]


def read_redirects(run: Run, site_id: int) -> dict[int, int]:
    """By the id of a URL, the id of the page or URL that it redirects to."""
    rows = run(
        "MATCH (:LogosSite {id: $site})-[:HAS_URL]->(u:LogosUrl)"
        " MATCH (u)-[:REDIRECTS_TO]->(t) WHERE t:LogosPage OR t:LogosUrl"
        " RETURN u.id AS id, t.id AS target",
        site=site_id,
    )
    return {row["id"]: row["target"] for row in rows}


def read_reasons(run: Run, site_id: int) -> dict[int, Row]:
    """By page id, the `order`, `evidence` and `headings` of its `PARENT_OF`, and its `parent`.

    `link` is the order of its kernel link.
    """
    rows = run(
        "MATCH (:LogosSite {id: $site})-[:HAS_PAGE]->(p:LogosPage)"
        " MATCH (p)<-[k:PARENT_OF]-(a:LogosPage) WHERE k.order IS NOT NULL"
        " RETURN p.id AS id, a.id AS parent, p.kernel_order AS link, k.order AS order,"
        " k.evidence AS evidence, k.headings AS headings",
        site=site_id,
    )
    return {row.pop("id"): row for row in rows}


class Reasons(NamedTuple):
    evidence: Sequence[str] | None
    headings: Sequence[str] | None


def set_reasons(run: Run, reasons: Mapping[int, Reasons]) -> None:
    """By page id, why the `logical` kernel gave it its parent."""
    given = ([page, *each] for page, each in reasons.items() if each.evidence is not None)
    for rows in batches(given):
        run(
            "UNWIND $rows AS r MATCH (p:LogosPage {id: r[0]})"
            " MATCH (p)<-[k:PARENT_OF]-(:LogosPage) WHERE k.order IS NOT NULL"
            " SET k.evidence = r[1], k.headings = r[2]",
            rows=rows,
        )
