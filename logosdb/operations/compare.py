"""Comparing sites, or subtrees of them, with each other."""

from typing import get_args

from logosdb.compare.comparison import Comparison
from logosdb.compare.profiles import Profile, degrees_of, functions_of, levels_of
from logosdb.errors import LogosError
from logosdb.operations.context import Context, Names, listed
from logosdb.progress import reported
from logosdb.store.graph.measures import read_home, read_link_counts
from logosdb.store.graph.pages import PageFinder
from logosdb.store.graph.segments import SiteContent, read_content
from logosdb_schema.comparison import Basis

MOST_COMPARED = 3_000
"""Their pairs take a gigabyte."""


def compare(
    context: Context, sites: Names | None, on: Basis, under: Names, level: int | None
) -> Comparison:
    if on not in get_args(Basis):
        raise LogosError(f"Sites cannot be compared on {on!r}. Use {', '.join(get_args(Basis))}.")
    if (tops := listed(under)) and level is not None:
        raise LogosError("Choose subtrees with --under or with --level, not with both.")

    def profiles(finder: PageFinder) -> list[Profile]:
        return _profiles(context, finder, on, tops, level)

    given = [None] if sites is None else listed(sites)  # in their order, and a series in its own
    names = list(dict.fromkeys(name for each in given for name in context.site_names(each)))
    found: list[Profile] = []
    for name in reported(context.progress, "Reading sites", names, len(names)):
        found += context.read(name, profiles)
        if max(len(found), len(names)) > MOST_COMPARED:
            raise LogosError(f"At most {MOST_COMPARED:,} can be compared at once. Name fewer.")
    if len(found) < 2:
        raise LogosError(
            f"A comparison needs two sites or subtrees, and has {len(found)}. Ingest or name"
            " another, or compare the subtrees of one with --level 1."
        )
    return Comparison(found, on, context.progress)


def _profiles(
    context: Context, finder: PageFinder, on: Basis, tops: list[str], level: int | None
) -> list[Profile]:
    run, site = context.run, finder.site
    reached = finder.subtree(finder.root)
    content = SiteContent() if on == "structure" else read_content(run, site.id, reached)
    if on != "structure" and not content.categories:
        raise LogosError(
            f"Functions are categories, and the site {site.name!r} has none yet."
            " Run `logosdb classify` first."
        )
    if level is not None:
        parents = {page.parent_id for page in reached}
        chosen = [page for page in reached if page.level == level and page.id in parents]
    else:
        chosen = finder.named(tops)
    subtrees = {f"{site.name}:{top.path}": finder.subtree(top) for top in chosen}
    degrees, home = degrees_of(read_link_counts(run, reached)), read_home(run, reached)
    return [
        Profile(name, levels_of(pages, degrees, home), functions_of(pages, content))
        for name, pages in (subtrees if tops or level is not None else {site.name: reached}).items()
    ]
