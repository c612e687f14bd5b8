"""Where an example's value stands on its page."""

import difflib
import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice, product
from typing import NamedTuple

from logosdb.dom.visibility import BLOCK_TAGS, UNREAD_TAGS
from logosdb.wrappers.images import LAZY_TAGS, lazy_attributes
from logosdb.wrappers.json_paths import Level, data_of, follow, leaves, paths_along, variables
from logosdb.wrappers.literals import is_plain_name
from logosdb.wrappers.nodes import TEXT, Node, common_ancestor, lazy
from logosdb.wrappers.pages import Page, may_hold_url
from logosdb.wrappers.runs import edges_around, lines_of
from logosdb.wrappers.stated_values import Pin, pin_of, respelled
from logosdb.wrappers.values import PLAIN, plain_text, text_of, tidy, whole_texts
from logosdb_schema.wrapper_rules import JsonPath, Reading

_MOST_OCCURRENCES = 400
_COMPARED = 200
_MOST_IN_JSON = 30
_LOOSE_SPACE = re.compile(r"(?<![^\W\d]) | (?![^\W\d])")
_LOOK_ALIKES = str.maketrans(
    "‘’‚′“”„‐‑‒–—−", "''''\"\"\"------", "\u200b\u200c\u200d\u200e\u200f\ufeff\xad"
)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_ADDRESS = re.compile(r"""[^\s()'",][^\s()'"]*(?<!,)""")
_NO_VALUES = frozenset({"style", "width", "height", "colspan", "rowspan", "tabindex"})


class Occurrence(NamedTuple):
    """`value` is spelled as on the page. It is all that `reading` gives, or else a part of it."""

    node: Node
    reading: Reading
    value: str
    whole: bool


class _Leaf(NamedTuple):
    """A value in the JSON of a node."""

    node: Node
    attribute: str | None
    variable: str | None
    way: tuple[Level, ...]
    text: str
    folded: str

    @property
    def reading(self) -> Reading:
        path = JsonPath(variable=self.variable, steps=paths_along(self.way)[0])
        return Reading(attribute=self.attribute, path=path)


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


class _Texts:
    """Texts in one string, so that a value is found across tags too."""

    def __init__(self, texts: list[tuple[Node, str]], visible: bool) -> None:
        self.nodes = [node for node, _ in texts]
        self.visible = visible
        self._starts = [0, *accumulate(len(folded) for _, folded in texts)]
        self._all = "".join(folded for _, folded in texts)

    def runs(self, value: str) -> Iterator[tuple[int, int, bool]]:
        """The first and last text of each match, and whether it fills them."""
        wanted = fold(value)
        for start in _finds(wanted, self._all):
            first = bisect_right(self._starts, start) - 1
            last = bisect_right(self._starts, start + len(wanted) - 1) - 1
            yield first, last, self._starts[last + 1] - self._starts[first] == len(wanted)

    def reading(self, nodes: list[Node], ends: list[Node]) -> Reading:
        """Hidden descendants are read only if the value has one."""
        hidden = (n for top in nodes for n in top.elements if n.hides and n.text and n is not top)
        needed = not self.visible and any(
            ends[0].order <= node.order <= ends[1].order or node.holds(ends[0]) for node in hidden
        )
        return Reading() if needed else PLAIN


class PageIndex:
    """Finds values in a page. What is spelled as given wins over what is merely like it."""

    def __init__(self, page: Page) -> None:
        self.page = page
        texts = [
            (node, folded)
            for node in page.root.by_tag.get(TEXT, [])
            if node.line[1].tag not in UNREAD_TAGS and (folded := fold(node.raw_text))
        ]
        self._texts = [node for node, _ in texts]
        hidden = {n for top in page.root.elements if top.hides for n in top.walk()}
        visible = [pair for pair in texts if pair[0] not in hidden]
        self._views = [_Texts(visible, True), *[_Texts(texts, False)] * (len(visible) < len(texts))]
        self._found: dict[tuple[str, bool, Pin | None], list[Occurrence]] = {}

    def whole(self, value: str) -> list[Occurrence]:
        """The nodes that read as the value. Of nested ones, the deepest comes first."""
        found = self._occurrences(value, whole=True)
        return [] if self._loses(value, found, whole=True) else found

    def other(self, value: str) -> list[Occurrence]:
        """The attributes and the JSON that hold the value, and the texts of which it is a part."""
        found = self._occurrences(value, whole=False)
        return [] if self._loses(value, found, whole=False) else found

    def _loses(self, value: str, found: list[Occurrence], *, whole: bool) -> bool:
        """Whether these are loose matches, and the other kind has an exact one."""
        if not found or _is_exact(found[0], value):
            return False
        return any(_is_exact(o, value) for o in self._occurrences(value, whole=not whole))

    def _occurrences(self, value: str, *, whole: bool) -> list[Occurrence]:
        pin = pin_of(value)
        if (value, whole, pin) not in self._found:

            def kept(found: Iterable[Occurrence]) -> list[Occurrence]:
                return [o for o in dict.fromkeys(found) if not pin or _is_at(pin, o)]

            # Hidden text counts where nothing visible is the value.
            search = self._whole if whole else self._parts
            found = next(filter(None, (kept(search(view, value)) for view in self._views)), [])
            if not whole:
                found += kept([*self._in_attributes(value), *_in_json(self._json, value)])
                if not found and not self._occurrences(value, whole=True):
                    found = kept(_in_json(self._json_in_code, value))
            self._found[value, whole, pin] = _best_spelled(found, value)
        return self._found[value, whole, pin]

    def in_title(self, value: str) -> list[Occurrence]:
        titles = self.page.root.by_tag.get("title", [])[:1]
        return [found for node in titles for found in _within(value, plain_text(node), node, PLAIN)]

    def spelling(self, value: str) -> str | None:
        """The value in a form that stands on the page, if there is one."""
        return next(filter(self.has, (respelled(value, f) for f in self._forms(value))), None)

    def address(self, url: str) -> str | None:
        """How an attribute or some JSON spells the URL, as within `srcset` or `url(...)`."""
        end = url.rstrip("/").rpartition("/")[2]
        texts = [*(text for _, _, text, _ in self._attributes), *(leaf.text for leaf in self._json)]
        words = (word for text in texts if end in text for word in _ADDRESS.findall(text))
        return next((word for word in words if self.page.absolute(word) == url), None)

    def has(self, value: str) -> bool:
        return bool(self.whole(value) or self.other(value))

    def texts(self, pin: Pin | None) -> Iterator[tuple[float, object, str]]:
        """All that a value may be read from. Each has a rank, 0 first, and its kind of place."""
        short = (above for text in self._texts for above in text.line[1:3] if len(above.text) < 80)
        found: list[tuple[float, Node, Reading, str]] = [
            *((0, node, PLAIN, plain_text(node)) for node in self._texts),
            *((0.1, node, PLAIN, plain_text(node)) for node in dict.fromkeys(short)),
            *((1.5, n, Reading(attribute=name), tidy(t)) for n, name, t, _ in self._attributes),
            *((1.2, leaf.node, leaf.reading, leaf.text) for leaf in self._json),
        ]
        for rank, node, reading, text in found:
            if not pin or _is_at(pin, Occurrence(node, reading, text, False)):
                way = tuple((above.tag, *above.classes[:1]) for above in node.line[:4])
                yield rank, (way, reading), text

    def nearest(self, value: str) -> str | None:
        """The text on the page that is most like the value."""
        near = {node for text in self._texts for node in text.line[:3]}
        texts = {plain_text(node) for node in near if len(node.text) < 4 * len(value) + 40}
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
            yield from (plain_text(n) for n in near if _ascii(n.text) == _ascii(value))
        yield from equals

    def _whole(self, view: _Texts, value: str) -> Iterator[Occurrence]:
        texts = view.nodes
        for first, last in ((first, last) for first, last, fits in view.runs(value) if fits):
            ends = [texts[first], texts[last]]
            outside = [texts[i] for i in (first - 1, last + 1) if 0 <= i < len(texts)]
            line = common_ancestor(ends).line
            filled = [node for node in line[:5] if not any(node.holds(text) for text in outside)]
            for node in filled:
                reading = view.reading([node], ends)
                if reading == PLAIN or node is filled[0]:
                    yield Occurrence(node, reading, whole_texts(node, reading, self.page)[0], True)
            # The value may also be one line of an element, or its text apart from some children.
            if len(filled) < len(line) and (not filled or filled[-1].tag == TEXT):
                parent = line[len(filled)]
                yield from self._in_a_run(parent, ends, view.reading([parent], ends))

    def _in_a_run(
        self, parent: Node, ends: list[Node], plain: Reading, part: str | None = None
    ) -> Iterator[Occurrence]:
        """The children from one end to the other; or the `part` of what lies between the edges."""
        first, last = (end.line[end.depth - parent.depth - 1].index for end in ends)
        run = parent.children[first : last + 1]
        value = text_of(run, visible=plain.visible)
        lines = lines_of(parent)
        number = next(n for n, line in enumerate(lines, 1) if run[0] in line or n == len(lines))
        for line in (number, None) if len(lines) > 1 and run[-1] in lines[number - 1] else (None,):
            around = lines[line - 1] if line else parent.children
            since, until = edges_around(run, around, visible=plain.visible)
            reading = plain.model_copy(update={"line": line, "since": since, "until": until})
            (text,) = whole_texts(parent, reading, self.page)
            if part is None and reading.is_a_run and text == value:
                yield Occurrence(parent, reading, value, True)
                return
            if part and reading.is_a_run and value in text:
                yield from _within(part, text, parent, reading)
                return

    def _parts(self, view: _Texts, value: str) -> Iterator[Occurrence]:
        for first, last, fits in islice(view.runs(value), _MOST_OCCURRENCES):
            ends = [view.nodes[first], view.nodes[last]]
            line = common_ancestor(ends).line
            if fits and line[3:] and line[0].tag == TEXT and line[1].tag not in BLOCK_TAGS:
                # One link may be a run of one, where another example has several.
                yield from self._in_a_run(line[2], ends, view.reading([line[2]], ends))
            for node in line[:2]:
                if len(node.text) < 2000 + len(value):
                    reading = view.reading([node], ends)
                    (text,) = whole_texts(node, reading, self.page)
                    yield from _within(value, text, node, reading)
                    if node.tag != TEXT:
                        yield from self._in_a_run(node, ends, reading, value)

    def _in_attributes(self, value: str) -> Iterator[Occurrence]:
        wanted = fold(value)
        for node, name, text, folded in self._attributes:
            is_url = "://" in value and may_hold_url(name)
            if is_url and fold(url := self.page.absolute(text)) == wanted:
                yield Occurrence(node, _of_attribute(node, name, True), tidy(url), True)
            elif folded == wanted:
                yield Occurrence(node, _of_attribute(node, name, is_url), tidy(text), True)
            elif wanted in folded and len(text) < 2000 and not _has_json(node, name):
                yield from _within(value, tidy(text), node, _of_attribute(node, name, False))

    @lazy
    def _json(self) -> list[_Leaf]:
        scripts = [(node, None) for node in self.page.root.by_tag.get("script", [])]
        attributes = [(n, name) for n, name, _, _ in self._attributes if _has_json(n, name)]
        return [
            leaf for node, name in [*scripts, *attributes] for leaf in _leaves(node, name, None)
        ]

    @lazy
    def _json_in_code(self) -> list[_Leaf]:
        scripts = self.page.root.by_tag.get("script", [])
        return [leaf for s in scripts for name in variables(s) for leaf in _leaves(s, None, name)]

    @lazy
    def _attributes(self) -> list[tuple[Node, str, str, str]]:
        return [
            (node, name, text, fold(text))
            for node in self.page.root.elements
            for name, text in node.attributes.items()
            if text and (name not in _NO_VALUES or "url(" in text) and is_plain_name(name)
        ]


def _within(value: str, text: str, node: Node, reading: Reading) -> Iterator[Occurrence]:
    for start, end in islice(spans(value, text), 1):
        if end - start < len(text):
            yield Occurrence(node, reading, text[start:end], False)


def _of_attribute(node: Node, name: str, absolute: bool) -> Reading:
    lazy = lazy_attributes(node.attributes, name) if node.tag in LAZY_TAGS else ()
    return Reading(attribute="src" if lazy else name, lazy=lazy, absolute=absolute)


def _has_json(node: Node, attribute: str) -> bool:
    may_be = node.attributes[attribute].startswith(("{", "["))
    return may_be and data_of(node, attribute, None) is not None


def _leaves(node: Node, attribute: str | None, variable: str | None) -> Iterator[_Leaf]:
    for text, way in leaves(data_of(node, attribute, variable)):
        yield _Leaf(node, attribute, variable, way, text, fold(text))


def _in_json(found: list[_Leaf], value: str) -> Iterator[Occurrence]:
    wanted = fold(value)
    whole = (leaf for leaf in found if leaf.folded == wanted)
    parts = (leaf for leaf in found if wanted in leaf.folded and len(leaf.text) < 2000)
    for leaf in islice(chain(whole, parts), _MOST_IN_JSON):
        data = data_of(leaf.node, leaf.attribute, leaf.variable)
        for steps, every in product(paths_along(leaf.way), (False, True)):
            path = JsonPath(variable=leaf.variable, steps=steps, every=every)
            if leaf.text in follow(data, path):
                reading = Reading(attribute=leaf.attribute, path=path)
                if leaf.folded == wanted:
                    yield Occurrence(leaf.node, reading, str(leaf.text), True)
                else:
                    yield from _within(value, leaf.text, leaf.node, reading)


def _is_exact(occurrence: Occurrence, value: str) -> bool:
    """Spaces beside signs, and those at the edges of elements, are hard to copy and do not count.

    Nor is a word in an address or a class what someone meant who typed in one case.
    """
    node, reading, found, whole = occurrence
    if reading.attribute and (not whole or reading.attribute in ("class", "id")):
        return found == value and not (value.isalpha() and (value.islower() or value.isupper()))
    if reading.attribute or reading.path or len(node.children) < 2:
        return _LOOSE_SPACE.sub("", found) == _LOOSE_SPACE.sub("", value)
    if found.replace(" ", "") != value.replace(" ", ""):
        return False
    texts = (tidy(text.raw_text) for text in node.by_tag.get(TEXT, ()))
    given = _LOOSE_SPACE.sub("", value)
    return all(_LOOSE_SPACE.sub("", text) in given for text in texts if text in found)


def _is_at(pin: Pin, occurrence: Occurrence) -> bool:
    """In the pinned node, or for a text, in an element around it that says no more."""
    node, reading = occurrence.node, occurrence.reading
    assert pin.node is not None
    if pin.attribute:
        return node is pin.node and reading.attribute == pin.attribute
    is_around = occurrence.whole and not reading.attribute and node.holds(pin.node)
    return pin.node.holds(node) or is_around


def _best_spelled(found: list[Occurrence], value: str) -> list[Occurrence]:
    """The exact ones; or else those that differ in white space alone; or else all."""
    bare = "".join(value.split())
    exact = [o for o in found if _is_exact(o, value)]
    return exact or [o for o in found if "".join(o.value.split()) == bare] or found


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
