"""Reading what pages say about themselves."""

from collections.abc import Sequence

from logosdb.dom.charsets import python_codec
from logosdb.dom.link_elements import base_url
from logosdb.dom.profile import Declarations, Markup, Profile, profile_of
from logosdb.dom.tree import Source
from logosdb.parallel import ordered_map
from logosdb.store.batches import PAGES, batches
from logosdb.store.engine import Run
from logosdb.store.graph.pages import StoredPage, read_sources, without_content
from logosdb_schema.hypertext import PAGE_FACTS

_PROFILES = (
    "UNWIND $ids AS id MATCH (p:LogosPage {id: id}) MATCH (p)-[:HAS_SOURCE]->(s:LogosSource)"
    " WHERE s.markup IS NOT NULL"
    f" RETURN id, s.markup AS markup, {', '.join(f'p.{name} AS {name}' for name in PAGE_FACTS)}"
)


def read_profiles(run: Run, pages: Sequence[StoredPage]) -> dict[int, Profile]:
    """By id, of the pages with content. One that was stored without its profile is parsed."""
    profiles = {
        row["id"]: Profile._make([*map(row.get, PAGE_FACTS), Markup.unpacked(row["markup"])])
        for batch in batches(pages, PAGES)
        for row in run(_PROFILES, ids=[page.id for page in batch])
    }
    bare = without_content(run, (page for page in pages if page.id not in profiles))
    unread = [page for page in pages if page.id not in profiles and page.id not in bare]
    sources = ((page.url, source) for page, source in read_sources(run, unread))
    profiles.update(zip((page.id for page in unread), ordered_map(_parsed, sources), strict=True))
    return profiles


def lacks_profiles(run: Run, pages: Sequence[StoredPage]) -> bool:
    return not run(_PROFILES, ids=[page.id for page in pages])


def _parsed(page: tuple[str, Source]) -> Profile:
    url, source = page
    root, codec = source.parse(), python_codec(source.encoding)
    return profile_of(root, Declarations(root), base_url(root, url, codec), codec)
