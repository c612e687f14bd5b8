"""Parts of a site that have the examples' markup, and hold records of another kind.

A place alone proves nothing: another folder may be another category of the same shop. So pages are
grouped by their place, and a group is left out only where its records or links differ too.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from logosdb.store.engine import Run
from logosdb.store.graph.links import count_links, regions_leading_to
from logosdb.store.graph.pages import PageFinder, StoredPage
from logosdb.wrappers.peers import numberless, spread_out
from logosdb.wrappers.traits import Traits, Votes
from logosdb_schema.wrapper_format import Definition, SitePart
from logosdb_schema.wrappers import Suggestion

_MOST_PARTS = 40
_PAGES_OF_A_PART = 5
_OWN_PAGES = 12
_MENUS = frozenset({"navigation", "header", "footer"})
_INDEX_FILE = re.compile(r"(^|/)(index\.\w+)?$")


class Verdict(NamedTuple):
    left_out: list[SitePart]
    in_doubt: list[Suggestion]


def example_paths(definition: Definition) -> tuple[set[str], set[str]]:
    """The pages whose examples have values, and those that are given as having none."""
    rows = [(str(row.get("page")), sum(map(bool, row.values())) > 1) for row in definition.examples]
    filled = {page for page, is_filled in rows if is_filled}
    return filled, {page for page, _ in rows} - filled


def pages_left_out(definition: Definition, finder: PageFinder) -> set[StoredPage]:
    """None on a site that has no example's page: there the same paths may mean other things."""
    paths = example_paths(definition)[0] if definition.left_out else ()
    examples = {page for page in map(finder.get, paths) if page}
    parts = (_pages_of(part, finder) for part in definition.left_out if examples)
    return {page for pages in parts if examples.isdisjoint(pages) for page in pages}


def _pages_of(part: SitePart, finder: PageFinder) -> list[StoredPage]:
    if part.kind == "folder":
        return [page for page in finder.pages if page.path.startswith(part.path)]
    top = finder.get(part.path)
    return [] if not top else finder.subtree(top) if part.kind == "subtree" else [top]


class SiteParts:
    """`traits` reads the records of some pages."""

    def __init__(
        self,
        definition: Definition,
        finder: PageFinder,
        traits: Callable[[Sequence[StoredPage]], Traits],
        run: Run,
    ) -> None:
        filled, empty = example_paths(definition)
        self._examples, self._empty = finder.named(sorted(filled)), finder.named(sorted(empty))
        self._are_lists = definition.many
        self._finder, self._traits, self._run = finder, traits, run
        self._folders = {numberless(f) for page in self._examples for f in _folders(page.path)}
        self._line = {p for page in self._examples for p in (*finder.ancestors(page), page)}
        self._homes = {_home(page) for page in self._examples}
        self._series = {_series(page) for page in self._examples}

    def judge(self, matched: Sequence[StoredPage]) -> Verdict:
        """`matched` are pages that give records."""
        menu = set() if self._are_lists or not matched else self._in_menus_alone(matched)
        groups: dict[SitePart | None, list[StoredPage]] = {}
        for page in matched:
            groups.setdefault(self._part_of(page, page in menu), []).append(page)
        peers = spread_out(groups.pop(None, []), _OWN_PAGES)
        verdict = Verdict([_only(page) for page in self._empty if page in matched], [])
        own = self._traits([*{*peers, *self._examples} - {*self._empty}]) if groups else None
        by_size = sorted(groups.items(), key=lambda group: -len(group[1]))
        for part, pages in by_size[:_MOST_PARTS]:
            assert own is not None and part is not None
            if not (rest := [page for page in pages if page not in self._empty]):
                continue
            votes = self._votes(part, rest, own, menu)
            if votes.against >= 1 or any(self._follow(pages, votes, own)):
                has_others = {*_pages_of(part, self._finder)} & {*matched} - {*pages}
                verdict.left_out.extend(map(_only, pages) if has_others else [part])
            elif not votes.alike:
                verdict.in_doubt.append(_doubt(rest))
        covered = {p.path for part in verdict.left_out if part.kind != "page" for p in groups[part]}
        kept = [p for p in verdict.left_out if p.kind != "page" or p.path not in covered]
        return verdict._replace(left_out=sorted(set(kept), key=lambda part: (part.path, part.kind)))

    def _in_menus_alone(self, pages: Sequence[StoredPage]) -> set[StoredPage]:
        """Menus lead to pages such as "About", and lists to records. Unless to the examples too."""
        run, example = self._run, self._examples[0]
        if any(regions & _MENUS for regions in regions_leading_to(run, self._examples).values()):
            return set()
        # A list's link to a page of the menu passes for the menu's, but it is one link more.
        on_list, on_example = (
            next(count_links(run, sources, None, in_content=False), {})
            for sources in (self._finder.ancestors(example)[-1:], [example])
        )
        return {
            page
            for page, regions in regions_leading_to(run, pages).items()
            if regions
            and regions <= _MENUS
            and on_list.get(page.id, 0) <= on_example.get(page.id, 0)
        }

    def _part_of(self, page: StoredPage, is_in_menu: bool) -> SitePart | None:
        """The largest part around the page that has no example. None: it is one of their peers."""
        if page in self._examples or _series(page) in self._series:
            return None
        is_next_door = _home(page) in self._homes
        is_sibling = is_next_door and any(page.parent_id == e.parent_id for e in self._examples)
        if is_sibling and not (self._are_lists or is_in_menu):
            return None
        for folder in _folders(page.path) if not is_next_door or self._are_lists else ():
            if numberless(folder) not in self._folders:
                return SitePart(kind="folder", path=folder)
        top = next((p for p in self._finder.ancestors(page) if p not in self._line), None)
        return SitePart(kind="subtree", path=top.path) if top else _only(page)

    def _votes(
        self, part: SitePart, pages: list[StoredPage], own: Traits, menu: Collection[StoredPage]
    ) -> Votes:
        alike, unlike = own.compared(self._traits(spread_out(pages, _PAGES_OF_A_PART)))
        unlike += all(page in menu for page in pages)
        if part.kind == "folder":
            unlike += 0.5
        else:
            alike += all(_home(page) in self._homes - {""} for page in pages)
        return Votes(alike, unlike)

    def _follow(self, pages: list[StoredPage], votes: Votes, own: Traits) -> Iterator[bool]:
        """For each page given as having no record: whether the others go with it.

        They do not if it is their index, or if they are more like the examples than it is.
        """
        for page in (page for page in pages if page in self._empty):
            is_index = not self._are_lists and any(p.parent_id == page.id for p in pages)
            yield not is_index and own.compared(self._traits([page])).alike >= min(votes.alike, 1)


def in_words(parts: Iterable[SitePart]) -> str:
    forms = {"folder": "{}*", "subtree": "{} and the pages below it", "page": "{}"}
    return ", ".join(forms[part.kind].format(part.path) for part in parts)


def _doubt(pages: Sequence[StoredPage]) -> Suggestion:
    more = f" (and {len(pages) - 1:,} more)" * (len(pages) > 1)
    reason = "in another part of the site; if it is of another kind, give it a row of nulls"
    return Suggestion(page=pages[0].path, reason=reason + more)


def _only(page: StoredPage) -> SitePart:
    return SitePart(kind="page", path=page.path)


def _folders(path: str) -> list[str]:
    """`a/`, `a/b/` and `a/b/c.php?` for `a/b/c.php?d=e/f`."""
    file, mark, _ = path.partition("?")
    ends = [found.end() for found in re.finditer("/", file)]
    return [file[:end] for end in ends] + [file + mark] * bool(mark)


def _home(page: StoredPage) -> str:
    """The folder in which it lies. `a/b/index.html` is the page `b` of `a/`."""
    folders = _folders(page.path if "?" in page.path else _INDEX_FILE.sub("", page.path))
    return numberless(folders[-1]) if folders else ""


def _series(page: StoredPage) -> str:
    return re.sub(r"\d+", "0", page.path)
