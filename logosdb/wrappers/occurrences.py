"""Where an example's value stands on its page."""

import difflib
import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from logosdb.wrappers.literals import is_plain_name
from logosdb.wrappers.nodes import TEXT, Node, common_ancestor, lazy
from logosdb.wrappers.pages import Page, may_hold_url
from logosdb.wrappers.values import UNREAD, lines_of, text_of, tidy, whole_text
from logosdb_schema.wrapper_rules import Reading

_MOST_OCCURRENCES = 400
_COMPARED = 200
_LONGEST_SCRIPT = 100_000
_LOOK_ALIKES = str.maketrans(
    "‘’‚′“”„‐‑‒–—−", "''''\"\"\"------", "\u200b\u200c\u200d\u200e\u200f\ufeff\xad"
)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_NO_VALUES = frozenset({"style", "width", "height", "colspan", "rowspan", "tabindex"})
PLAIN = Reading()


class Occurrence(NamedTuple):
    """`value` is spelled as on the page. It is all that `reading` gives, or else a part of it."""

    node: Node
    reading: Reading
    value: str
    whole: bool


def fold(text: str) -> str:
    """A text without the differences that copying it from a screen makes."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).translate(_LOOK_ALIKES)
    return "".join(text.split()).casefold()


def spans(value: str, text: str) -> Iterator[tuple[int, int]]:
    """Where the value stands in the text, other than within a word or a number."""
    folded = [fold(character) for character in text]
    places = [place for place, piece in enumerate(folded) for _ in piece]
    for start in _finds(wanted := fold(value), "".join(folded)):
        first, end = places[start], places[start + len(wanted) - 1] + 1
        if not _joined(text[:first], text[first:]) and not _joined(text[:end], text[end:]):
            yield first, end


def _joined(left: str, right: str) -> bool:
    pair = left[-1:] + right[:1]
    cased = all(character.lower() != character.upper() for character in pair)
    return len(pair) == 2 and (pair.isdigit() or cased)


def _finds(wanted: str, text: str) -> Iterator[int]:
    start = text.find(wanted) if wanted else -1
    while start >= 0:
        yield start
        start = text.find(wanted, start + 1)


class PageIndex:
    """A page's readable text in one string, so that a value is found across tags too."""

    def __init__(self, page: Page) -> None:
        self.page = page
        texts = [
            (node, folded)
            for node in page.root.by_tag.get(TEXT, [])
            if node.parent and node.parent.tag not in UNREAD and (folded := fold(str(node.source)))
        ]
        self._texts = [node for node, _ in texts]
        self._starts = [0, *accumulate(len(folded) for _, folded in texts)]
        self._all = "".join(folded for _, folded in texts)
        self._found: dict[tuple[str, bool], list[Occurrence]] = {}

    def whole(self, value: str) -> list[Occurrence]:
        """The nodes that read as the value. Of nested ones, the deepest comes first."""
        if (value, True) not in self._found:
            found = [
                o
                for first, last, fits in self._runs(value)
                if fits
                for o in self._whole(first, last)
            ]
            self._found[value, True] = _best_spelled(found, value)
        return self._found[value, True]

    def other(self, value: str) -> list[Occurrence]:
        """The attributes that hold the value, and the texts of which it is a part."""
        if (value, False) not in self._found:
            found = [*self._parts(value), *self._in_attributes(value)]
            if not found and not self.whole(value):
                found = list(self._in_data_scripts(value))
            self._found[value, False] = _best_spelled(list(dict.fromkeys(found)), value)
        return self._found[value, False]

    def in_title(self, value: str) -> list[Occurrence]:
        titles = self.page.root.by_tag.get("title", [])[:1]
        return [found for node in titles for found in _within(value, text_of([node]), node, PLAIN)]

    def spelling(self, value: str) -> str | None:
        """The value in a form that stands on the page, if there is one."""
        for form in self._forms(value):
            if self.whole(form) or self.other(form):
                return form
        return None

    def nearest(self, value: str) -> str | None:
        """The text on the page that is most like the value."""
        near = {node for text in self._texts for node in text.line[:3]}
        texts = {text_of([node]) for node in near if len(node.text) < 4 * len(value) + 40}
        attributes = {
            tidy(self.page.absolute(text) if "://" in value and may_hold_url(name) else text)
            for _, name, text, _ in self._attributes
        }
        start = value[:_COMPARED]
        texts |= set(difflib.get_close_matches(start, sorted(attributes), 1, cutoff=0.7))
        by_start = {text[:_COMPARED]: text for text in sorted(texts)}
        best = difflib.get_close_matches(start, by_start, 1, cutoff=0.01)
        return by_start[best[0]] if best else None

    def _forms(self, value: str) -> Iterator[str]:
        # A spreadsheet rewrites numbers: 4.20 as 4.2 or 4,2, 34.00 as 34, and 007 as 7.
        equals: list[str] = []
        if _NUMBER.fullmatch(value) and not self.whole(value):
            numbers = (n for text in self._texts for n in _NUMBER.findall(text.text))
            equals = [number for number in numbers if _amounts(number) & _amounts(value)]
        if value not in equals:
            yield from (number for number in equals if number.startswith(value))
        yield value
        yield html.unescape(value)
        # A file or a page in the wrong encoding keeps only its ASCII.
        if (not value.isascii() or "?" in value) and 2 * len(_ascii(value)) > max(len(value), 7):
            nodes = (node for text in self._texts for node in text.line[:3])
            near = (node for node in nodes if len(node.text) <= 2 * len(value))
            yield from (text_of([n]) for n in near if _ascii(n.text) == _ascii(value))
        yield from equals

    def _runs(self, value: str) -> Iterator[tuple[int, int, bool]]:
        """The first and last text of each match, and whether it fills them."""
        wanted = fold(value)
        for start in _finds(wanted, self._all):
            first = bisect_right(self._starts, start) - 1
            last = bisect_right(self._starts, start + len(wanted) - 1) - 1
            yield first, last, self._starts[last + 1] - self._starts[first] == len(wanted)

    def _whole(self, first: int, last: int) -> Iterator[Occurrence]:
        ends = [self._texts[first], self._texts[last]]
        outside = [self._texts[i] for i in (first - 1, last + 1) if 0 <= i < len(self._texts)]
        line = common_ancestor(ends).line
        filled = [node for node in line[:5] if not any(node.holds(text) for text in outside)]
        for node in filled:
            yield Occurrence(node, PLAIN, text_of([node]), True)
        # The value may also be one line of an element, or its text apart from some children.
        if len(filled) < len(line) and (not filled or any(n.tag == TEXT for n in filled[-1:])):
            yield from self._run_of(line[len(filled)], ends)

    def _run_of(self, parent: Node, ends: list[Node]) -> Iterator[Occurrence]:
        first, last = (end.line[len(end.line) - len(parent.line) - 1].index for end in ends)
        run = parent.children[first : last + 1]
        value = text_of(run)
        lines = lines_of(parent)
        number = next(n for n, line in enumerate(lines, 1) if run[0] in line or n == len(lines))
        for line in (number, None) if len(lines) > 1 else (None,):
            around = lines[line - 1] if line else parent.children
            others = {n.tag for n in around if n not in run and n.text and is_plain_name(n.tag)}
            reading = Reading(line=line, without=tuple(sorted(others)))
            if whole_text(parent, reading, self.page) == value:
                yield Occurrence(parent, reading, value, True)
                return

    def _parts(self, value: str) -> Iterator[Occurrence]:
        for first, last, _ in islice(self._runs(value), _MOST_OCCURRENCES):
            for node in common_ancestor([self._texts[first], self._texts[last]]).line[:2]:
                if len(node.text) < 2000 + len(value):
                    yield from _within(value, text_of([node]), node, PLAIN)

    def _in_data_scripts(self, value: str) -> Iterator[Occurrence]:
        for script in self.page.root.by_tag.get("script", []):
            if (
                "json" in script.attributes.get("type", "")
                and value in script.text[:_LONGEST_SCRIPT]
            ):
                node = script.children[0]
                yield from _within(value, text_of([node])[:_LONGEST_SCRIPT], node, PLAIN)

    def _in_attributes(self, value: str) -> Iterator[Occurrence]:
        wanted = fold(value)
        is_url = "://" in value
        for node, name, text, folded in self._attributes:
            if is_url and may_hold_url(name) and fold(url := self.page.absolute(text)) == wanted:
                yield Occurrence(node, Reading(attribute=name, absolute=True), tidy(url), True)
            elif folded == wanted:
                reading = Reading(attribute=name, absolute=is_url and may_hold_url(name))
                yield Occurrence(node, reading, tidy(text), True)
            elif wanted in folded and len(text) < 2000:
                yield from _within(value, tidy(text), node, Reading(attribute=name))

    @lazy
    def _attributes(self) -> list[tuple[Node, str, str, str]]:
        return [
            (node, name, text, fold(text))
            for node in self.page.root.elements
            for name, text in node.attributes.items()
            if text and name not in _NO_VALUES and is_plain_name(name)
        ]


def _within(value: str, text: str, node: Node, reading: Reading) -> Iterator[Occurrence]:
    for start, end in islice(spans(value, text), 1):
        if end - start < len(text):
            yield Occurrence(node, reading, text[start:end], False)


def _best_spelled(found: list[Occurrence], value: str) -> list[Occurrence]:
    """Those that differ from the value in white space alone, if there are any."""
    bare = "".join(value.split())
    return [o for o in found if "".join(o.value.split()) == bare] or found


def _ascii(text: str) -> str:
    return re.sub(r"[^!->@-~]", "", text)


def _amounts(number: str) -> set[str]:
    """The number without idle zeros, for either meaning of its points and commas."""
    amounts = set()
    for point, group in (".,", ",."):
        whole, _, fraction = number.partition(point)
        if re.fullmatch(rf"\d+(\{group}\d{{3}})*", whole) and (not fraction or fraction.isdigit()):
            amounts.add(f"{whole.replace(group, '').lstrip('0')}.{fraction.rstrip('0')}")
    return amounts
