"""Reading sites."""

from difflib import get_close_matches

from logosdb.errors import NotFoundError
from logosdb.store.engine import Run
from logosdb.store.overview import count_pages as count_pages
from logosdb.store.overview import read_sites as read_sites
from logosdb.store.overview import read_stats as read_stats
from logosdb.store.overview import site_with_id as site_with_id
from logosdb.store.stored_site import StoredSite as StoredSite
from logosdb_schema.series import series_and_time

MAX_SITE_NAME = 255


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


def last_fetched_at(run: Run, site_id: int) -> str | None:
    (row,) = run(
        "MATCH (:LogosSite {id: $site})-[:HAS_PAGE]->(p:LogosPage) RETURN max(p.fetched_at) AS it",
        site=site_id,
    )
    return str(row["it"]) if row["it"] else None
