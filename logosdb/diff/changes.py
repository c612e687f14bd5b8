"""Matching the pages of two versions by path, and listing the changes."""

from collections import Counter
from collections.abc import Iterator
from typing import get_args

from logosdb.diff.contents import PageVersion, changed_pages
from logosdb.diff.passages import Reader
from logosdb.errors import warn
from logosdb.portable_urls import portable
from logosdb.progress import Progress
from logosdb.store.engine import Run
from logosdb.store.graph.link_survey import Survey
from logosdb.store.graph.links import read_links
from logosdb.store.graph.pages import StoredPage, read_pages, read_sources, without_content
from logosdb.store.graph.sites import StoredSite
from logosdb.template.learner import learn_template
from logosdb.urls import Scope
from logosdb_schema.changes import Change, ChangeKind

Pairs = list[tuple[StoredPage, StoredPage]]
Row = tuple[ChangeKind, str, str | None, str | None]


class Version:
    def __init__(self, run: Run, site: StoredSite, progress: Progress) -> None:
        self.run = run
        self.site = site
        self.pages = read_pages(run, site.id)
        self.paths: dict[int | None, str] = {page.id: page.path for page in self.pages}
        self.survey = Survey(run, site, self.pages, progress)
        self._scope = Scope(site.scope)

    def name(self, url: str) -> str:
        return portable(url, self._scope)

    def broken(self) -> dict[tuple[int, str], tuple[StoredPage, str]]:
        """By page id and the target's name, the links to a missing target or fragment."""
        return {
            (link.page.id, self.name(link.target)): (link.page, link.target)
            for link in self.survey.faulty
            if link.check in ("broken-link", "missing-fragment")
        }


def compare(old: Version, new: Version, progress: Progress) -> list[Change]:
    pairs = _matched(old, new)
    stayed, were = {page.id for _, page in pairs}, {page.id for page, _ in pairs}
    removed = [page for page in old.pages if page.id not in were]
    _warn_of_not_captured(removed, old, new)
    rows: list[Row] = [*_changed(old, new, pairs, progress), *_moved(old, new, pairs)]
    rows += [("added", page.path, None, page.url) for page in new.pages if page.id not in stayed]
    rows += [("removed", page.path, page.url, None) for page in removed]
    rows += _newly_broken(old, new, pairs)
    rows.sort(key=lambda row: (get_args(ChangeKind).index(row[0]), row[1]))
    return [
        Change(site=new.site.name, change=change, path=path, old=before, new=after)
        for change, path, before, after in rows
    ]


def _matched(old: Version, new: Version) -> Pairs:
    """By path; then a crawl's `/` and `my%20page.html` meet a folder's files."""
    left = {page.path: page for page in old.pages}
    pairs = [(left.pop(page.path), page) for page in new.pages if page.path in left]
    taken = {page.id for _, page in pairs}
    left = {old.name(page.url): page for page in left.values()}
    for page in new.pages:
        if page.id not in taken and (twin := left.pop(new.name(page.url), None)):
            pairs.append((twin, page))
    return pairs


def _warn_of_not_captured(removed: list[StoredPage], old: Version, new: Version) -> None:
    unknown = {new.name(url.url) for url in new.survey.urls.values() if url.state == "unvisited"}
    if paths := [page.path for page in removed if old.name(page.url) in unknown]:
        warn(
            f"{new.site.name!r} still links to {len(paths):,} of the removed pages, such as"
            f" {paths[0]!r}. They were not captured, and may still exist."
        )


def _changed(old: Version, new: Version, pairs: Pairs, progress: Progress) -> Iterator[Row]:
    for version in (old, new):
        if without_content(version.run, version.pages):
            warn(
                f"The site {version.site.name!r} has pages without content, so changed pages are"
                " not listed. Its GXL file must be exported with --dom."
            )
            return

    def reader(version: Version) -> Reader:
        return Reader(learn_template(version.run, version.pages), (old.site.scope, new.site.scope))

    def versions(run: Run, side: int) -> Iterator[PageVersion]:
        for done, (page, source) in enumerate(read_sources(run, (pair[side] for pair in pairs))):
            progress("Comparing pages", done, len(pairs))
            yield PageVersion(page.url, page.title, source)

    both = zip(versions(old.run, 0), versions(new.run, 1), strict=True)
    for place, before, after in changed_pages((reader(old), reader(new)), both, len(pairs)):
        yield "changed", pairs[place][1].path, before, after


def _moved(old: Version, new: Version, pairs: Pairs) -> Iterator[Row]:
    if old.site.kernel != new.site.kernel:
        warn(
            f"The old site's kernel is {old.site.kernel} and the new one's is {new.site.kernel}, so"
            " pages may seem to have moved. Give both the same with `logosdb derive --kernel`."
        )
    twins: dict[int | None, int | None] = {before.id: after.id for before, after in pairs}
    twins[None] = None
    for before, after in pairs:
        if twins.get(before.parent_id, -1) != after.parent_id:
            parents = old.paths.get(before.parent_id), new.paths.get(after.parent_id)
            yield "moved", after.path, *parents


def _newly_broken(old: Version, new: Version, pairs: Pairs) -> Iterator[Row]:
    earlier = {after.id: before for before, after in pairs}
    known = old.broken()
    repeats = Counter(name for _, name in known)
    fresh = [
        (page, name, url)
        for (_, name), (page, url) in new.broken().items()
        # An added page is not blamed for a fault that it has from the template.
        if ((earlier[page.id].id, name) not in known if page.id in earlier else repeats[name] < 2)
    ]
    wanted = {(earlier[page.id].id, name) for page, name, _ in fresh if page.id in earlier}
    pages = {page.id: earlier[page.id] for page, _, _ in fresh if page.id in earlier}
    names = {url_id: old.name(url) for url_id, url in old.survey.url_of.items()} if pages else {}
    worked = {}
    for page, links in read_links(old.run, pages.values()):
        for link in links:
            for suffix in {"", f"#{link.fragment or ''}"}:
                if (key := (page.id, names.get(link.target_id, "") + suffix)) in wanted:
                    worked[key] = old.survey.url_of[link.target_id] + suffix
    for page, name, url in fresh:
        before = earlier.get(page.id)
        yield "broken", page.path, worked.get((before.id, name)) if before else None, url
