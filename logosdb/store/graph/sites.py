"""Reading sites."""

from dataclasses import dataclass
from difflib import get_close_matches

from logosdb.errors import NotFoundError
from logosdb.store.engine import Run
from logosdb_schema.hypertext import FRAME_TAGS, LINK_TYPES
from logosdb_schema.rows import Stats
from logosdb_schema.series import series_and_time

MAX_SITE_NAME = 255


@dataclass(frozen=True, slots=True)
class StoredSite:
    """The live copy of a site. Each new copy has another id."""

    id: int
    name: str
    source: str
    scope: str
    root: str
    kernel: str
    complete: bool
    ingested_at: str


Overview = dict[str, tuple[StoredSite, Stats]]
"""Each site with its counts, by its name and in that order."""

_SITES = "MATCH (s:LogosSite) WHERE {} RETURN " + ", ".join(
    f"s.{name} AS {name}" for name in StoredSite.__dataclass_fields__
)


def read_sites(run: Run, name: str | None = None) -> list[StoredSite]:
    rows = run(_SITES.format("s.live" if name is None else "s.name = $name AND s.live"), name=name)
    return sorted((StoredSite(**row) for row in rows), key=lambda site: site.name)


def site_with_id(run: Run, site_id: int) -> StoredSite:
    """Also finds a copy that is still being written."""
    (row,) = run(_SITES.format("s.id = $id"), id=site_id)
    return StoredSite(**row)


def find_site(run: Run, name: str) -> StoredSite:
    if found := read_sites(run, as_text(name)):
        return found[0]
    close = get_close_matches(name, [site.name for site in read_sites(run)], n=1)
    hint = f"Did you mean {close[0]!r}?" if close else "`logosdb sites` lists them."
    raise NotFoundError(f"There is no site named {name!r}. {hint}")


def read_series(run: Run, name: str) -> list[StoredSite]:
    """From the earliest on. `name` may end in the `@` that its members have."""
    wanted = as_text(name).removesuffix("@")
    return [site for site in read_sites(run) if series_and_time(site.name)[0] == wanted]


def find_sites(run: Run, name: str) -> list[StoredSite]:
    """The site of that name, or else the series."""
    return read_sites(run, as_text(name)) or read_series(run, name) or [find_site(run, name)]


def as_text(name: str) -> str:
    """A name from the file system or the shell, without the bytes that are no UTF-8."""
    return name.encode(errors="replace").decode()


def count_pages(run: Run, site_id: int) -> tuple[int, int]:
    """All pages, and those that the root reaches."""
    (row,) = run(
        "MATCH (:LogosSite {id: $site})-[:HAS_PAGE]->(p:LogosPage)"
        " RETURN count(p) AS pages, count(p.depth) AS reached",
        site=site_id,
    )
    return row["pages"], row["reached"]


def read_stats(run: Run, site_id: int) -> Stats:
    pages, reached = count_pages(run, site_id)
    stats = Stats(
        sites=1, pages=pages, reached=reached, frames=0, links=dict.fromkeys(LINK_TYPES, 0)
    )
    for row in run(
        "MATCH (:LogosSite {id: $site})-[:HAS_PAGE]->(p:LogosPage)"
        " MATCH (p)-[l:LINKS_TO]->() WHERE l.first IS NOT NULL"
        " RETURN l.type AS type, l.tag AS tag, count(*) AS count",
        site=site_id,
    ):
        stats["links"][row["type"]] = stats["links"].get(row["type"], 0) + row["count"]
        stats["frames"] += row["count"] if row["tag"] in FRAME_TAGS else 0
    return stats


def last_fetched_at(run: Run, site_id: int) -> str | None:
    (row,) = run(
        "MATCH (:LogosSite {id: $site})-[:HAS_PAGE]->(p:LogosPage) RETURN max(p.fetched_at) AS it",
        site=site_id,
    )
    return str(row["it"]) if row["it"] else None
