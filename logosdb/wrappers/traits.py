"""What the records of some pages are like, and how far two sets of them differ."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from logosdb.wrappers.json_paths import data_of, follow
from logosdb.wrappers.nodes import Node
from logosdb.wrappers.pages import Page
from logosdb.wrappers.runner import Found
from logosdb.wrappers.tally import column_heading
from logosdb_schema.wrapper_rules import JsonPath

_LEAST_RECORDS = 3
_MOST_RECORDS_OF_A_PAGE = 30
_USUAL, _RARE = 0.8, 0.1
_WORDS = "words"
_FORMS = {
    "address": re.compile(r"\S+://\S+|\S*/\S+\.\w+"),
    "email": re.compile(r"\S+@\S+\.\w+"),
    "date": re.compile(
        r".*(?:\b\d{4}-\d\d-\d\d|\b\d\d?[./]\d\d?[./]\d{2,4}\b|\d, (?:19|20)\d\d\b"
        r"|\b\d\d?\.? [^\W\d]{3,}\.?,? (?:19|20)\d\d\b).*"
    ),
    "amount": re.compile(r".*(?:\b[A-Z]{3} ?\d|\d ?[A-Z]{3}\b|¤ ?\d|\d ?¤).*"),
    "number": re.compile(r"[\W\d]*\d[\W\d]*"),
}
_TYPE = JsonPath(steps=("@type",), every=True)
_OF_ANY_PAGE = frozenset({"BreadcrumbList", "Organization", "WebSite", "WebPage"})


class Votes(NamedTuple):
    """One vote is one clear sign that records are, or are not, of a kind."""

    alike: float = 0
    unlike: float = 0

    @property
    def against(self) -> float:
        return self.unlike - self.alike


class Traits:
    def __init__(self, pages: Iterable[tuple[Page, Sequence[Found]]]) -> None:
        self._records = 0
        self._values: dict[str, list[str]] = defaultdict(list)
        self._labels: dict[str, list[str | None]] = defaultdict(list)
        self._types: set[str] = set()
        for page, records in pages:
            self._types |= _declared_types(page)
            for record in records[:_MOST_RECORDS_OF_A_PAGE]:
                self._records += 1
                for name, value in record.values.items():
                    if value:
                        self._values[name].append(value if isinstance(value, str) else value[0])
                for name, node in record.nodes.items():
                    self._labels[name].append(_label(node))

    def compared(self, other: "Traits") -> Votes:
        """How the other records stand to these, which are known to be right."""
        votes = [self._field(name, other) for name in self._values]
        if other._records >= _LEAST_RECORDS:
            mine, theirs = self._labels, other._labels
            pairs = [(_usual(mine[name]), _usual(theirs.get(name, ()))) for name in mine]
            votes += [Votes(a == b, a != b) for a, b in pairs if a and b]
        if self._types and other._types:
            votes.append(Votes(unlike=self._types.isdisjoint(other._types)))
        return Votes(sum(v.alike for v in votes), sum(v.unlike for v in votes))

    def _field(self, name: str, other: "Traits") -> Votes:
        mine, theirs = self._values[name], other._values.get(name, [])
        forms = list(map(_form, theirs))
        form, their_form = _usual(map(_form, mine)), _usual(forms)
        if not theirs:
            is_expected = len(mine) == self._records and form not in (None, _WORDS)
            return Votes(unlike=0.5 * (is_expected and other._records >= _LEAST_RECORDS))
        if form not in (None, _WORDS, "address") and forms.count(form or "") > _RARE * len(forms):
            return Votes(alike=1)
        if not set(mine).isdisjoint(theirs):
            return Votes(alike=1)
        # One text throughout, such as "Sold out", may stand in for a value of any form.
        if len(theirs) < _LEAST_RECORDS or len(set(theirs)) == 1 or not form:
            return Votes()
        if their_form and their_form != form:
            return Votes(unlike=1 if len(mine) >= _LEAST_RECORDS or form != _WORDS else 0.5)
        short, long = sorted(sorted(map(len, values)) for values in (mine, theirs))
        return Votes(unlike=0.5 * (len(mine) >= _LEAST_RECORDS and long[0] > 2 * short[-1]))


def _form(value: str) -> str:
    """Whether it is a price, a date or the like. Any long text is words."""
    if len(value) > 40 and " " in value:
        return _WORDS
    text = "".join("¤" if unicodedata.category(c) == "Sc" else c for c in value[:200])
    return next((name for name, form in _FORMS.items() if form.fullmatch(text)), _WORDS)


def _usual(items: Iterable[str | None]) -> str | None:
    counts = Counter(items)
    return next((item for item, n in counts.items() if n >= _USUAL * counts.total()), None)


def _label(node: Node) -> str | None:
    """The start of what the page calls the value, so that a plural is the same."""
    before = node.text_node_before
    is_label = before and (before.text.endswith(":") or before.line[1].tag in ("dt", "th"))
    label = column_heading(node) or (node.text_before if is_label else "")
    return label.casefold().rstrip("s: ") or None


def _declared_types(page: Page) -> set[str]:
    """By JSON-LD."""
    scripts = page.root.by_tag.get("script", ())
    data = (data_of(s, None, None) for s in scripts if "ld+json" in s.attributes.get("type", ""))
    return {name for each in data for name in follow(each, _TYPE)} - _OF_ANY_PAGE
