"""Which pages changed in their own content.

Each version learns its template alone, and either may be wrong about a line. So whole pages are
compared, and each edit is then judged by where it stands, and by what the other pages did.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from logosdb.diff.aliases import Aliases
from logosdb.diff.edits import Difference, Edit, at_edge, difference
from logosdb.diff.passages import SEPARATORS, Passage, Reader, Shown, is_image
from logosdb.dom.tree import Source
from logosdb.parallel import ordered_map

Gist = tuple[bool, str, str]

_MOST = 0.75
_SAMPLE = 100
_EXCERPT = 80
_MENU_PAGES = 3
"""A new page changes the links "previous" and "next" of two."""
_LINKS_NAMED = 10
_CONTEXT = 20
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_DATE = re.compile(
    rf"\b(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|{_DAY} {_MONTH}|{_MONTH} {_DAY}|{_MONTH} \d{{4}}"
    r"|\d\d?:\d\d)(?!\d)|©|copyright",
    re.IGNORECASE,
)
_DATE_PART = re.compile(
    rf"(?:(?:\d+(?:st|nd|rd|th)?|\b(?:{_MONTH}|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|[ap]m\b))\W*)+",
    re.IGNORECASE,
)
_STAMP_LENGTH = 200


class PageVersion(NamedTuple):
    url: str
    title: str | None
    source: Source


Pair = tuple[PageVersion, PageVersion]


def changed_pages(
    readers: tuple[Reader, Reader], pairs: Iterable[Pair], count: int, aliases: Aliases
) -> Iterator[tuple[int | None, str | None, str | None]]:
    """The place of each pair that changed, with the first old and new words that differ.

    None stands for the template, with the links that it lost and gained.
    """
    differences, kept = [], set()
    # Pages with equal bytes only tell what the site has kept, and a sample does for that.
    stride = count // _SAMPLE + 1
    wanted = (
        (old, new) if old.source != new.source or place % stride == 0 else None
        for place, (old, new) in enumerate(pairs)
    )
    for found in ordered_map(partial(_compare, readers), wanted):
        kept |= found.kept
        differences.append(found._replace(edits=aliases.remaining(found.edits), kept=set()))
    judge = _Judge(differences, kept)
    in_template: Counter[tuple[bool, Passage]] = Counter()
    for place, found in enumerate(differences):
        edits = judge.own(found.edits)
        in_template.update({(edit.is_added, edit.passage) for edit in {*found.edits} - {*edits}})
        if edits:
            yield place, *_excerpts(edits)
        elif found.swapped:
            yield place, *_around_difference(*found.swapped)
    repeated = [edit for edit, pages in in_template.items() if pages >= min(_MENU_PAGES, count)]
    if any(links := _links(repeated)):
        yield None, *links


def _links(edits: list[tuple[bool, Passage]]) -> tuple[str | None, str | None]:
    """The addresses that went and came. Where all stayed, the links' texts."""

    def listed(kind: str, is_added: bool) -> str | None:
        texts = sorted(
            passage.text
            for added, passage in edits
            if (added, passage.kind) == (is_added, kind)
            and not (passage.text.startswith("#") or is_image(passage.text))
            and not (kind == "link text" and _is_dated(passage.text))
        )
        more = f" and {len(texts) - _LINKS_NAMED:,} more" * (len(texts) > _LINKS_NAMED)
        return ", ".join(texts[:_LINKS_NAMED]) + more or None

    addresses = listed("address", False), listed("address", True)
    return addresses if any(addresses) else (listed("link text", False), listed("link text", True))


def _compare(readers: tuple[Reader, Reader], pair: Pair | None) -> Difference:
    if pair is None:
        return Difference([], None, set())
    old, new = pair
    if old.source == new.source:
        return Difference([], None, at_edge(readers[1].shown(new.url, new.source)))
    # A title is the page's name and the site's, so its words are judged one by one.
    before, after = (
        reader.shown(page.url, page.source)
        + [Shown(Passage("title word", word), "own") for word in (page.title or "").split()]
        for reader, page in zip(readers, pair, strict=True)
    )
    return difference(before, after)


class _Judge:
    def __init__(self, differences: list[Difference], kept: set[Passage]) -> None:
        self._kept = kept
        times: dict[Gist, list[int]] = defaultdict(list)
        pages: Counter[tuple[Gist, int]] = Counter()
        in_template: Counter[tuple[Gist, int]] = Counter()
        links: set[Gist] = set()
        dates: Counter[frozenset[str]] = Counter()
        for edits, *_ in differences:
            dates.update(set(_redated(edits).values()))
            for gist, count in _times(edits).items():
                times[gist].append(count)
            pages.update({(_gist(edit), edit.place) for edit in edits})
            in_template.update({(_gist(e), e.place) for e in edits if e.zone == "chrome"})
            links.update(_gist(e) for e in edits if e.passage.kind in ("link text", "address"))
        most = max(2, _MOST * len(differences))
        self._new_dates = {date for date, count in dates.items() if count >= most}
        """Those that most pages got at their top or bottom, whatever words stand around them."""
        self._usual = {
            gist: Counter(counts).most_common(1)[0][0]
            for gist, counts in times.items()
            if len(counts) >= most
        }
        """The edits that most pages have, each with how often a page has it."""
        self._in_menus = {
            spot
            for spot, count in pages.items()
            if in_template[spot] >= max(2, count / 2)
            or (spot[0] in links and count >= max(3, len(differences) / 2))
        }
        """Those of a template that fewer pages have, each with its place."""

    def own(self, edits: list[Edit]) -> list[Edit]:
        """A menu's new item is also a page's own edit where the page has it once more."""
        times = _times(edits)
        redated = _redated(edits)
        # Such as "Next", which is plain text on the last page until another follows.
        linked = {edit.passage.text for edit in edits if edit.passage.kind == "link text"}
        return [
            edit
            for edit in edits
            if times[_gist(edit)] > self._usual.get(_gist(edit), 0)
            and redated.get(edit) not in self._new_dates
            and (_gist(edit), edit.place) not in self._in_menus
            and (edit.zone == "own" or (edit.passage.text not in linked and self._is_value(edit)))
        ]

    def _is_value(self, edit: Edit) -> bool:
        """A price that many pages share looks like a footer. But other pages keep that price."""
        return (
            edit.zone == "edge" and edit.passage in self._kept and not _is_dated(edit.passage.text)
        )


def _times(edits: list[Edit]) -> Counter[Gist]:
    times: Counter[Gist] = Counter()
    for edit in edits:
        times[_gist(edit)] += edit.times
    return times


def _redated(edits: list[Edit]) -> dict[Edit, frozenset[str]]:
    """The outermost texts in which only a date changed, each with the words that came."""
    alike = defaultdict(list)
    for edit in edits:
        if edit.is_outermost and _DATE.search(edit.passage.text):
            alike[_DATE_PART.sub("#", edit.passage.text)].append(edit)
    found: dict[Edit, frozenset[str]] = {}
    for same in alike.values():
        if [edit.is_added for edit in same] == [False, True]:
            old, new = (Counter(edit.passage.text.split()) for edit in same)
            found |= dict.fromkeys(same, frozenset(new - old))
    return found


def _gist(edit: Edit) -> Gist:
    """What is the same where a template makes this edit on each page."""
    kind, text = edit.passage
    text = text.strip(SEPARATORS)
    if edit.is_outermost and _is_dated(text):
        text = _DATE_PART.sub("#", text)
    # A menu shows the item of the page at hand as plain text.
    return edit.is_added, "text" if kind == "link text" else kind, text


def _is_dated(text: str) -> bool:
    return len(text) < _STAMP_LENGTH and bool(_DATE.search(text))


def _excerpts(edits: list[Edit]) -> tuple[str | None, str | None]:
    for kinds in (("text", "heading", "link text"), ("title word",), ("address",)):
        if chosen := [edit for edit in edits if edit.passage.kind in kinds]:
            break
    return _around_difference(
        " ".join(edit.passage.text for edit in chosen if not edit.is_added),
        " ".join(edit.passage.text for edit in chosen if edit.is_added),
    )


def _around_difference(old: str, new: str) -> tuple[str | None, str | None]:
    pairs = enumerate(zip(old, new, strict=False))
    same = next((place for place, (a, b) in pairs if a != b), min(len(old), len(new)))
    start = old.rfind(" ", max(0, same - 2 * _CONTEXT), max(0, same - _CONTEXT)) + 1
    start = start or (same - _CONTEXT if same > 2 * _CONTEXT else 0)

    def excerpt(text: str) -> str | None:
        end = start + _EXCERPT
        return "…" * (start > 0) + text[start:end] + "…" * (len(text) > end) or None

    return excerpt(old), excerpt(new)
