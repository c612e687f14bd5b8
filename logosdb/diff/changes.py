"""Matching the pages of two versions, and listing the changes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from posixpath import dirname, relpath
from typing import get_args
from urllib.parse import urljoin, urlsplit

from logosdb.diff.aliases import Aliases, stem
from logosdb.diff.contents import PageVersion, changed_pages
from logosdb.diff.passages import Reader
from logosdb.diff.redirects import Redirect, redirect_map
from logosdb.diff.renames import find_renames
from logosdb.diff.version import Pairs, Version
from logosdb.errors import warn
from logosdb.progress import Progress
from logosdb.store.engine import Run
from logosdb.store.graph.links import read_links
from logosdb.store.graph.pages import StoredPage, read_sources
from logosdb.urls import folder_of, origin_of
from logosdb_schema.changes import Change, ChangeKind, RedirectFormat

Row = tuple[ChangeKind, str, str | None, str | None]


class Changes(list[Change]):
    """What changed between two sites: by kind, then by path."""

    def __init__(self, rows: Iterable[Change], redirects: Iterable[Redirect]) -> None:
        super().__init__(rows)
        self._redirects = list(redirects)

    def to_redirects(self, format: RedirectFormat) -> str:
        """A redirect for each renamed page, for `netlify`, `nginx` or `apache`, or as `csv`."""
        return redirect_map(self._redirects, format)


def compare(old: Version, new: Version, progress: Progress) -> Changes:
    pairs, renamed, stubs = _with_redirects(old, new, _matched(old, new))
    # A stub that only redirects is no page's new home.
    went, came = _unmatched(old, new, pairs + renamed)
    went = [page for page in went if page.id not in old.survey.refreshes]
    came = [page for page in came if page.id not in new.survey.refreshes]
    found = find_renames(old, new, went, came, pairs + renamed, progress)
    renamed += found.sure
    pairs += renamed
    aliases = Aliases(_addresses(old, new, pairs), _folders(old, new, renamed), found.labels)

    removed, added = _unmatched(old, new, pairs)
    _warn_of_not_captured(removed, old, new)
    rows: list[Row] = [*_changed(old, new, pairs, aliases, progress), *_moved(old, new, pairs)]
    rows += [("added", page.path, None, page.url) for page in added if page.id not in stubs]
    rows += [("removed", page.path, page.url, None) for page in removed]
    rows += [("renamed", after.path, before.url, after.url) for before, after in renamed]
    rows += [("unsure", after.path, before.url, after.url) for before, after in found.unsure]
    rows += _newly_broken(old, new, pairs, aliases)
    rows.sort(key=lambda row: (get_args(ChangeKind).index(row[0]), row[1]))
    return Changes(
        (
            Change(site=new.site.name, change=change, path=path, old=before, new=after)
            for change, path, before, after in rows
        ),
        (Redirect(_served(a, old, new), _served(b, new, old)) for a, b in renamed),
    )


def _addresses(old: Version, new: Version, pairs: Pairs) -> dict[str, str]:
    """By each stem that names one page alone, that page's new name."""
    names = [(old.name(before.url), new.name(after.url)) for before, after in pairs]
    meant = {(stem(name), pair[1]) for pair in names for name in pair}
    meanings = Counter(key for key, _ in meant)
    return {key: name for key, name in meant if meanings[key] == 1}


def _folders(old: Version, new: Version, renamed: Pairs) -> dict[str, str]:
    moves: Counter[tuple[str, str]] = Counter()
    for before, after in renamed:
        was, now = stem(old.name(before.url)), stem(new.name(after.url))
        moves.update([(was, now), (was.rpartition("/")[0], now.rpartition("/")[0])])
    return {was: now for (was, now), _ in reversed(moves.most_common())}


def _served(page: StoredPage, version: Version, other: Version) -> str:
    """Its address without the host. A folder is taken to be published where the other site is."""
    path = page.url.removeprefix(origin_of(page.url)).lstrip("/")
    home = urlsplit(version.site.scope)
    if home.netloc.endswith(".localhost") and home.path == "/":
        path = urlsplit(folder_of(other.site.scope)).path.lstrip("/") + path
    return f"/{path}"


def _unmatched(
    old: Version, new: Version, pairs: Pairs
) -> tuple[list[StoredPage], list[StoredPage]]:
    were, stayed = {page.id for page, _ in pairs}, {page.id for _, page in pairs}
    return [p for p in old.pages if p.id not in were], [p for p in new.pages if p.id not in stayed]


def _with_redirects(old: Version, new: Version, pairs: Pairs) -> tuple[Pairs, Pairs, set[int]]:
    """The pairs that stay; the pages that the new site sends to a new page; and their stubs."""
    forwards = new.forwards()
    came = {page.id: page for page in _unmatched(old, new, pairs)[1]}
    sent = [
        (page, came[target])
        for page in old.pages
        if (target := forwards.get(old.name(page.url), -1)) in came
        and page.id not in old.survey.refreshes
    ]
    # Several that lead to one page were merged, or given up.
    sources = Counter(after.id for _, after in sent)
    renamed = [(before, after) for before, after in sent if sources[after.id] == 1]
    gone = {before.id for before, _ in renamed}
    stubs = {after.id for before, after in pairs if before.id in gone}
    return [pair for pair in pairs if pair[0].id not in gone], renamed, stubs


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


def _changed(
    old: Version, new: Version, pairs: Pairs, aliases: Aliases, progress: Progress
) -> Iterator[Row]:
    for version in (old, new):
        if not version.has_content:
            warn(
                f"The site {version.site.name!r} has pages without content, so changed pages are"
                " not listed, nor renamed ones. Its GXL file must be exported with --dom."
            )
            return

    def reader(version: Version) -> Reader:
        return Reader(version.template, (old.site.scope, new.site.scope))

    def versions(run: Run, side: int) -> Iterator[PageVersion]:
        for done, (page, source) in enumerate(read_sources(run, (pair[side] for pair in pairs))):
            progress("Comparing pages", done, len(pairs))
            yield PageVersion(page.url, aliases.title(page.title or ""), source)

    both = zip(versions(old.run, 0), versions(new.run, 1), strict=True)
    readers = reader(old), reader(new)
    for place, before, after in changed_pages(readers, both, len(pairs), aliases):
        if place is None:
            root = (page.path for page in new.pages if page.url == new.site.root)
            yield "template", next(root, ""), before, after
        else:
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


def _newly_broken(old: Version, new: Version, pairs: Pairs, aliases: Aliases) -> Iterator[Row]:
    earlier = {after.id: before for before, after in pairs}
    later = {before.id: new.name(after.url) for before, after in pairs}
    known = set()
    for (page_id, name), (page, _) in old.broken().items():
        known |= {(page_id, name), (page_id, aliases.address(name))}
        if name.startswith("/") and (home := old.name(page.url)) != later.get(page_id, home):
            # A relative link misses another target from the page's new folder.
            href = "./" + relpath(name, dirname(home)) + "/" * name.endswith("/")
            known.add((page_id, urljoin(later[page_id], href)))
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
