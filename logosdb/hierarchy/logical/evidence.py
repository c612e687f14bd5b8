"""How strongly each page that links to another looks like its parent."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from logosdb.hierarchy.logical.framed_menus import framed_entries
from logosdb.hierarchy.logical.lists import Headings
from logosdb.hierarchy.logical.names import Titles, names_whole_page, path_evidence, steps_of
from logosdb.hierarchy.logical.series import first_pages
from logosdb.hierarchy.logical.signs import Mention, Signs
from logosdb.hierarchy.tree import Parent, Parents
from logosdb.store.graph.pages import PageFinder
from logosdb_schema.evidence import EVIDENCE, Evidence

_SHORT_LIST = 15
_MOST = 0.6
_SHARED_CANDIDATES = 50_000
_FEW_MENUS = 2
"""The parent's, and one of the whole site."""

Weighed = Iterator[tuple[Evidence, float]]
"""Evidence, each with the share of its full weight."""


class Candidate(NamedTuple):
    """All the links from one page to another. Those of a menu are shared by its pages."""

    order: int | None
    """That of the link which would be the kernel link. None where others' links name the parent."""
    rank: tuple[bool, ...] = ()
    said: frozenset[Evidence] = frozenset()
    """What the best of these links says."""
    in_template: bool = False
    in_content: bool = False
    menu_order: int | None = None
    """That of the first link at the top level of a menu."""
    place: int | None = None
    """Among its siblings, where the parent's own links do not tell."""


class ParentEvidence:
    def __init__(self, finder: PageFinder, signs: Mapping[int, Signs], found: Parents) -> None:
        """`found` is the breadth-first kernel."""
        self._pages = {page.id: page for page in finder.pages}
        self._nearest = {page: parent.id for page, parent in found.items()}
        self._titles = Titles(finder.pages)
        self._finder = finder
        self._declared: dict[tuple[int, int], dict[Evidence, float]] = defaultdict(dict)
        self._nested: dict[int, Counter[int]] = defaultdict(Counter)
        self._next: dict[int, int] = {}
        self._headings: dict[int, Counter[tuple[int | None, Headings, str]]] = defaultdict(Counter)
        for page, shown in signs.items():
            self._hear(page, shown)
        self._beside_pager = {page: shown.beside_pager for page, shown in signs.items()}
        self._with = lru_cache(maxsize=_SHARED_CANDIDATES)(self._with_mention)
        own = _own_menu_items(signs, finder.root.id)
        self.candidates = {
            page: self._candidates(page, shown, own.get(page, set()))
            for page, shown in signs.items()
        }
        # A link in the graph need not be in the markup.
        for page, (parent, order, _) in found.items():
            self.candidates[parent].setdefault(page, Candidate(order))
        self._homes = set(filter(self._is_home, self.candidates))
        self._in_templates = Counter(
            target
            for candidates in self.candidates.values()
            for target, candidate in candidates.items()
            if candidate.in_template
        )
        self._linked_from = Counter(
            target for candidates in self.candidates.values() for target in candidates
        )
        self._templated = sum(
            any(t.in_template for t in ts.values()) for ts in self.candidates.values()
        )
        self._places = _reading_order(self._next)
        self._in_folders = {
            child
            for page, candidates in self.candidates.items()
            for child in filter(self._is_everywhere, candidates)
            if ("path", 1) in path_evidence(self._pages[page], self._pages[child])
        }
        self._strangers = {page: self._share_of_strangers(page) for page in self.candidates}
        self._teasers = set(self._find_teasers())
        nearest_first = [finder.root.id, *found]
        for parent, entry in framed_entries(signs, nearest_first):
            self._name_parent(parent, entry.target, "framed-menu", entry.order)
            self._count_headings(entry)
        self._read_partial_menus(signs)
        for page, (first, number) in first_pages(self._pages, signs, nearest_first).items():
            self._name_parent(first, page, "same-list", number)

    def _read_partial_menus(self, signs: Mapping[int, Signs]) -> None:
        """A menu may show a branch only on that branch's pages, and not on its parent."""
        root = self._finder.root.id
        on_root = {mention.text for mention in signs[root].mentions if not mention.in_content}
        for page in self._nearest:
            entries = self._headings[page]
            under, headings = self._usual_entry(page, {entry[0] for entry in entries})
            if under is None and headings and headings[0] in on_root:
                under = root
            if under is None:
                crumbs = [it for it in map(self._id, signs[page].trail) if it and it != page]
                under = crumbs[-1] if crumbs else None
            is_reached = under == root or under in self._nearest
            if under and under != page and is_reached and page not in self.candidates[under]:
                self.candidates[under][page] = Candidate(None, said=frozenset(["named-elsewhere"]))

    def _count_headings(self, entry: Mention) -> None:
        self._headings[entry.target][entry.under, entry.headings, entry.text] += 1

    def _name_parent(self, parent: int, child: int, evidence: Evidence, place: int) -> None:
        old = self.candidates[parent].get(child, Candidate(None))
        self.candidates[parent][child] = old._replace(
            said=old.said | {evidence}, place=place if old.place is None else old.place
        )

    def _find_teasers(self) -> Iterator[int]:
        """The pages that a home page lists, though their folder has a list of its own."""

        def folders(page: int) -> Counter[tuple[str, ...]]:
            listed = (key for key, it in self.candidates[page].items() if "listed" in it.said)
            return Counter(steps_of(self._pages[key].path)[:-1] for key in listed)

        root = self._finder.root
        at_home = folders(root.id)
        for page, candidates in self.candidates.items():
            counts = Counter[tuple[str, ...]]() if page in self._homes else folders(page)
            for folder, count in counts.most_common(1):
                is_its_list = count >= 2 * at_home[folder] > 0 and count >= _MOST * counts.total()
                if is_its_list and len(folder) > len(steps_of(root.path)):
                    yield from (
                        key
                        for key, candidate in candidates.items()
                        if "listed" in candidate.said and not self._is_everywhere(key)
                        if steps_of(self._pages[key].path)[:-1] == folder
                    )

    def _id(self, target: int | str | None) -> int | None:
        page = self._finder.get(target) if isinstance(target, str) else None
        return page.id if page else target if isinstance(target, int) else None

    def _hear(self, page: int, signs: Signs) -> None:
        """Take what a page says of other pages than its own children."""
        worded = {m.direction: m.target for m in reversed(signs.mentions) if m.direction}
        if up := self._id(signs.declared.get("up")):
            self._declared[up, page]["declared-up"] = 1
        elif "up" in worded:
            self._declared[worded["up"], page]["link-named-up"] = 1
        if following := self._id(signs.declared.get("next")) or worded.get("next"):
            self._next[page] = following
        crumbs = [crumb for crumb in map(self._id, signs.trail) if crumb and crumb != page]
        trail = crumbs or signs.arrows
        for steps, ancestor in enumerate(reversed(trail)):
            kind: Evidence = "breadcrumb" if crumbs else "like-breadcrumb"
            self._declared[ancestor, page].setdefault(kind, 1 / (1 + 9 * steps))
        for mention in signs.mentions:
            if _is_menu_item(mention) and signs.regions[mention.order] in ("navigation", "sidebar"):
                self._count_headings(mention)
        nested = {(m.under, m.target) for m in signs.mentions if m.under and self._is_whole(m)}
        for above, below in nested | set(pairwise(crumbs)):
            if above != below:
                self._nested[below][above] += 1

    def _is_whole(self, mention: Mention) -> bool:
        target = self._pages[mention.target]
        return names_whole_page(mention.fragment, target) or (
            mention.leads_line and self._titles.match(mention.text, target)
        )

    def _candidates(self, page: int, signs: Signs, own_items: set[int]) -> dict[int, Candidate]:
        pager = {self._id(signs.declared.get(way)) for way in ("next", "previous")}
        marked = {m.target for m in signs.mentions if m.direction in ("next", "previous")}
        neighbours = pager | marked
        own_items = {t for t in own_items if t not in neighbours or page in self._beside_pager[t]}
        # A second link to the previous page may be the one that leads up.
        pager -= (marked & signs.beside_pager) if signs.beside_pager else marked
        candidates: dict[int, Candidate] = {}
        for shown in signs.mentions:
            is_own = shown.target in own_items and _is_menu_item(shown)
            mention = shown._replace(in_content=True) if is_own else shown
            candidate = candidates.get(mention.target) or Candidate(mention.order)
            is_pager = mention.direction in ("next", "previous") or (
                mention.target in pager and not mention.in_content and not mention.in_list
            )
            if not is_pager:
                candidate = self._with(candidate, mention, mention.under in (None, page))
            candidates[mention.target] = candidate
        return candidates

    def _with_mention(self, old: Candidate, mention: Mention, is_top: bool) -> Candidate:
        """`is_top` says that it stands below no entry, or below that of its own page."""
        is_entry = is_top or mention.under == mention.target
        is_entry = is_entry and mention.leads_line and self._is_whole(mention)
        rank = (
            mention.direction == "down" or mention.loads,
            is_entry and mention.in_content and mention.in_list,
            is_entry and mention.in_list,
            is_entry,
            mention.in_content,
            not mention.fragment,
        )
        heads_menu = is_top and not mention.in_content and old.menu_order is None
        return Candidate(
            order=mention.order if rank > old.rank else old.order,
            rank=max(rank, old.rank),
            said=old.said.union(self._said(mention, is_entry)),
            in_template=old.in_template or not mention.in_content,
            in_content=old.in_content or mention.in_content,
            menu_order=mention.order if heads_menu else old.menu_order,
        )

    def _said(self, mention: Mention, is_entry: bool) -> Iterator[Evidence]:
        if mention.direction == "down":
            yield "declared-down"
        if mention.loads:
            yield "frame"
        if mention.in_content:
            yield "in-content"
            if is_entry:
                yield "listed"
                if self._titles.match(mention.text, self._pages[mention.target]):
                    yield "by-title"

    def _is_home(self, page: int) -> bool:
        """The root, or a copy of it under the name by which the other pages know it."""
        root = self._finder.root
        if page == root.id or self._pages[page].title != root.title:
            return page == root.id
        its, roots = (
            {target for target, candidate in self.candidates[each].items() if candidate.in_content}
            - {page, root.id}
            for each in (page, root.id)
        )
        return bool(roots) and its == roots

    def _share_of_strangers(self, page: int) -> float:
        """Near 1 for an index: it links to many pages, and means nothing to any of them."""
        candidates = self.candidates[page]
        if self._is_everywhere(page) or self._linked_from[page] > _MOST * len(self.candidates):
            strangers = sum(candidate.in_content for candidate in candidates.values())
        else:
            strangers = sum(page not in self.candidates[target] for target in candidates)
        return math.sqrt(max(0, strangers - _SHORT_LIST) / len(self.candidates))

    def _is_everywhere(self, page: int) -> bool:
        return self._in_templates[page] >= max(2, _MOST * (self._templated - 1))

    def parents(self, parent: int, children: Iterable[int]) -> dict[int, Parent]:
        """Each child's link is the menu's, unless the content lists it among more of them."""
        candidates = {child: self.candidates[parent][child] for child in children}
        in_menu = sum(candidate.menu_order is not None for candidate in candidates.values())
        by_menu = in_menu >= sum("listed" in candidate.said for candidate in candidates.values())
        links = {
            child: it.menu_order
            if (by_menu or "listed" not in it.said)
            and it.menu_order is not None
            and not it.said & {"declared-down", "frame"}
            else it.order
            for child, it in candidates.items()
        }
        if all(it.order is not None and it.place is None for it in candidates.values()):
            return {child: Parent(parent, link or 0, link) for child, link in links.items()}
        is_partial = any("named-elsewhere" in it.said for it in candidates.values())

        def rank(child: int) -> tuple[object, ...]:
            """A frame's menu, then the chain of "next" links or its own; further pages last."""
            it = candidates[child]
            in_chain = self._places.get(child) if is_partial else None
            group = (
                3 if "same-list" in it.said else 0 if it.place is not None else 2 - bool(in_chain)
            )
            place = (
                in_chain[1] if group == 1 and in_chain else links[child] if group == 2 else it.place
            )
            return group, math.inf if place is None else place, self._pages[child].path

        ordered = enumerate(sorted(candidates, key=rank))
        return {child: Parent(parent, order, links[child]) for order, child in ordered}

    def headings(self, parent: int, child: int) -> Headings:
        """Those that most menus have between the two. A menu's top level is below the root."""
        return self._usual_entry(child, (parent, None) if parent in self._homes else (parent,))[1]

    def _usual_entry(self, page: int, above: Collection[int | None]) -> tuple[int | None, Headings]:
        """Where menus mostly have a page, of the places below one of `above`."""
        # A tab that stands for a heading leads to the first page below it, under another name.
        seen = {
            (under, headings): (self._titles.match(text, self._pages[page]), count + bool(headings))
            for (under, headings, text), count in reversed(self._headings[page].most_common())
            if under in above
        }
        return max(seen, key=lambda entry: (seen[entry], entry[1]), default=(None, ()))

    def score(self, parent: int, child: int) -> float:
        return sum(EVIDENCE[kind].weight * share for kind, share in self.weigh(parent, child))

    def weigh(self, parent: int, child: int) -> Weighed:
        candidate = self.candidates[parent][child]
        yield from ((kind, 1) for kind in sorted(candidate.said))
        if (parent, child) in self._declared and "named-elsewhere" not in candidate.said:
            yield from self._declared[parent, child].items()
        if (votes := self._nested.get(child)) and parent in votes:
            yield "nested", votes[parent] / votes.total()
        if self._nearest[child] == parent:
            yield "nearest", 1
            in_menu = candidate.menu_order is not None and self._is_everywhere(child)
            if in_menu and child not in self._in_folders:
                yield "main-menu", 1
        if parent not in self._homes:
            yield "index-page", self._strangers[parent]
        elif child in self._teasers:
            yield "teaser", 1
        yield from self._way_back(parent, child, candidate)
        yield from self._sequence(parent, child)
        yield from path_evidence(self._pages[parent], self._pages[child])

    def _way_back(self, parent: int, child: int, candidate: Candidate) -> Weighed:
        back = self.candidates[child].get(parent)
        if back is None or not (candidate.in_content or parent in self._beside_pager[child]):
            return
        if back.in_template:
            # Of the ancestors that a template names, the nearest is named on the fewest pages.
            pages = self._templated + 1
            rarity = math.log(pages / self._in_templates[parent]) / math.log(pages)
            # Every page leads home, which is no reason to take a page out of its folder.
            stays = child in self._in_folders and "listed" not in candidate.said
            if not self._is_everywhere(parent) or (parent in self._homes and not stays):
                yield "template-leads-back", 0.6 + 0.4 * rarity
        elif back.in_content and "listed" in candidate.said:
            yield "content-leads-back", 1

    def _sequence(self, parent: int, child: int) -> Weighed:
        if parent in self._places and child in self._places:
            (chain, before), (other_chain, after) = self._places[parent], self._places[child]
            if chain == other_chain and before > after:
                yield "comes-later", 1
            elif chain == other_chain and "listed" in self.candidates[parent][child].said:
                yield "comes-before", 1


def _is_menu_item(mention: Mention) -> bool:
    return mention.leads_line and not mention.in_content and not mention.direction


def _own_menu_items(signs: Mapping[int, Signs], root: int) -> dict[int, set[int]]:
    """For each page, the items of its menus that are its own table of contents.

    Hardly another menu has them, and unlike siblings they do not list the page in return. A page
    that most templates name has none, since it may be a site map.
    """

    def items(page: int) -> set[int]:
        return {mention.target for mention in signs[page].mentions if _is_menu_item(mention)}

    menus = Counter(target for page in signs for target in items(page))
    named = Counter(
        target
        for shown in signs.values()
        for target in {mention.target for mention in shown.mentions if not mention.in_content}
    )
    return {
        page: {t for t in items(page) if menus[t] <= _FEW_MENUS and page not in items(t)}
        for page in signs
        if page == root or named[page] < _MOST * len(signs)
    }


def _reading_order(following: Mapping[int, int]) -> dict[int, tuple[int, int]]:
    """For each page on a chain of "next" links, the chain's first page and its own place."""
    places: dict[int, tuple[int, int]] = {}
    later = set(following.values())
    for first in (page for page in following if page not in later):
        page: int | None = first
        while page is not None and page not in places:
            places[page] = first, len(places)
            page = following.get(page)
    return places
