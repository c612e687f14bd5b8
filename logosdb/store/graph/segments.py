"""Reading and writing a site's segments, its pages' categories and its compound documents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields

from logosdb.store.batches import PAGES, batches
from logosdb.store.engine import Run
from logosdb.store.graph.pages import StoredPage
from logosdb.store.store import Store
from logosdb_schema import content
from logosdb_schema.graph import properties


@dataclass(frozen=True, slots=True)
class Segment:
    """Its nodes are those from `first_node` to `last_node` of `tree.walk()`, but the template's."""

    heading: str | None
    text: str
    blocks: list[str]
    first_node: int
    last_node: int
    categories: list[str] | None = None


@dataclass(frozen=True, slots=True)
class Compound:
    category: str
    leader_id: int
    page_ids: list[int]
    """The leader first, then the others in the kernel's order."""


@dataclass(frozen=True)
class SiteContent:
    """By the ids of pages. A page that was never classified is not in `categories`."""

    segments: Mapping[int, Sequence[Segment]] = field(default_factory=dict)
    categories: Mapping[int, Sequence[str]] = field(default_factory=dict)
    compounds: Sequence[Compound] = ()
    scores: Mapping[int, Mapping[str, float]] = field(default_factory=dict)
    """By category. They are not stored."""


_TEXT_AT_ONCE = 2_000_000
_FIELDS = [each.name for each in fields(Segment)]
_PAGES = "MATCH (:LogosSite {id: $site})-[:HAS_PAGE]->(p:LogosPage)"
_SEGMENTS = "MATCH (p)-[:HAS_SEGMENT]->(s:LogosSegment)"
_COMPOUNDS = "MATCH (p)-[:LEADS]->(c:LogosCompound)"
_CREATE_SEGMENTS = (
    "UNWIND $rows AS r MATCH (p:LogosPage {id: r.page})"
    f" CREATE (p)-[:HAS_SEGMENT]->(:LogosSegment:Segment {properties(content.Segment, 'r')})"
)
_CREATE_COMPOUNDS = (
    "UNWIND $rows AS r MATCH (p:LogosPage {id: r.leader})"
    f" CREATE (p)-[:LEADS]->(:LogosCompound:Compound {properties(content.Compound, 'r')})"
)
_CREATE_PARTS = (
    "UNWIND $rows AS r MATCH (c:LogosCompound {id: r[0]}) MATCH (p:LogosPage {id: r[1]})"
    " CREATE (c)-[:HAS_PART]->(p)"
)


def has_segments(run: Run, site_id: int) -> bool:
    return bool(run(f"{_PAGES} {_SEGMENTS} RETURN 1 AS found LIMIT 1", site=site_id))


def read_segments(
    run: Run, pages: Iterable[StoredPage]
) -> Iterator[tuple[StoredPage, list[Segment]]]:
    """Each page with its stored segments in order, which may be none."""
    columns = ", ".join(f"s.{name} AS {name}" for name in _FIELDS)
    for batch in batches(pages, PAGES):
        rows = run(
            f"UNWIND $ids AS id MATCH (p:LogosPage {{id: id}}) {_SEGMENTS}"
            f" RETURN id, s.order AS place, {columns}",
            ids=[page.id for page in batch],
        )
        by_page = defaultdict(list)
        for row in sorted(rows, key=lambda row: row["place"]):
            by_page[row["id"]].append(Segment(*(row[name] for name in _FIELDS)))
        for page in batch:
            yield page, by_page[page.id]


def read_categories(run: Run, site_id: int) -> dict[int, list[str]]:
    """By the ids of pages; empty until the site has been classified."""
    rows = run(
        f"{_PAGES} WHERE p.categories IS NOT NULL RETURN p.id AS id, p.categories AS categories",
        site=site_id,
    )
    return {row["id"]: row["categories"] for row in rows}


def read_compounds(run: Run, site_id: int) -> list[Compound]:
    """In the order of their leaders' paths, then of their categories."""
    rows = run(
        f"{_PAGES} {_COMPOUNDS} MATCH (c)-[:HAS_PART]->(part:LogosPage)"
        " RETURN p.path AS path, c.category AS category, p.id AS leader, part.id AS id,"
        " part.kernel_pre AS place",
        site=site_id,
    )
    rows.sort(key=lambda r: (r["path"], r["category"], r["id"] != r["leader"], r["place"] or 0))
    parts = defaultdict(list)
    for row in rows:
        parts[row["category"], row["leader"]].append(row["id"])
    return [Compound(category, leader, ids) for (category, leader), ids in parts.items()]


def read_content(run: Run, site_id: int, pages: Iterable[StoredPage]) -> SiteContent:
    return SiteContent(
        {page.id: segments for page, segments in read_segments(run, pages) if segments},
        read_categories(run, site_id),
        read_compounds(run, site_id),
    )


def write_content(store: Store, run: Run, site_id: int, site_name: str, new: SiteContent) -> None:
    """Put `new` in the place of all that the site has.

    `run` is that of `store.switching` for a live site, and `store.run` for a hidden copy.
    """
    run(f"{_PAGES} {_SEGMENTS} DETACH DELETE s", site=site_id)
    run(f"{_PAGES} WHERE p.categories IS NOT NULL SET p.categories = null", site=site_id)
    ids = iter(store.new_ids(sum(map(len, new.segments.values()))))
    segments = (
        {name: getattr(segment, name) for name in _FIELDS}
        | {"id": next(ids), "page": page_id, "site": site_name, "order": order}
        for page_id, of_page in new.segments.items()
        for order, segment in enumerate(of_page)
    )
    for batch in batches(segments, _TEXT_AT_ONCE, lambda row: len(str(row["text"])) + 400):
        run(_CREATE_SEGMENTS, rows=batch)
    for rows in batches({"id": key, "names": list(names)} for key, names in new.categories.items()):
        run(
            "UNWIND $rows AS r MATCH (p:LogosPage {id: r.id}) SET p.categories = r.names", rows=rows
        )
    write_compounds(store, run, site_id, site_name, new.compounds)


def write_compounds(
    store: Store, run: Run, site_id: int, site_name: str, compounds: Sequence[Compound]
) -> None:
    """Put these in the place of the site's compound documents."""
    run(f"{_PAGES} {_COMPOUNDS} DETACH DELETE c", site=site_id)
    numbered = list(zip(store.new_ids(len(compounds)), compounds, strict=True))
    for rows in batches(
        {"id": key, "site": site_name, "category": compound.category, "leader": compound.leader_id}
        for key, compound in numbered
    ):
        run(_CREATE_COMPOUNDS, rows=rows)
    for parts in batches([key, part] for key, compound in numbered for part in compound.page_ids):
        run(_CREATE_PARTS, rows=parts)
