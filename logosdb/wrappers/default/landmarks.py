"""Telling the pages of the examples' template from a site's other pages.

A landmark is a named element or a label that all the example pages have near their fields. What
the whole site shares, such as its navigation, lies outside that part of the page.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product, zip_longest

from logosdb.wrappers.default.descriptions import NAME_TESTS, labels, names
from logosdb.wrappers.default.names import class_strength, is_aside
from logosdb.wrappers.default.samples import Form
from logosdb.wrappers.default.shapes import kinds
from logosdb.wrappers.matcher import Matcher, Scope
from logosdb.wrappers.nodes import TEXT, Node, common_ancestor, lazy
from logosdb.wrappers.pages import Page
from logosdb.wrappers.peers import numberless
from logosdb_schema.wrapper_rules import Condition, Reading, RecordRule, Rule

_MOST_LANDMARKS = 10
_ENOUGH_LANDMARKS = 3
_MOST_TRIED = 30
_FURNITURE = frozenset(
    {"nav", "header", "footer", "aside", "script", "style", "head", "body", "html"}
)
_PLAIN_TEXT = frozenset({TEXT, "a", "b", "br", "div", "hr", "p", "span"})
_AMOUNT = re.compile(r"([$€£¥])[\d.,\s]+|[\d.,\s]+([$€£¥%]|[A-Za-z]{2,3})")
_FORM = Form("element", "inside", Reading())


class Landmarks:
    def __init__(self, examples: Sequence[Page], fields: Sequence[Node]) -> None:
        """`fields` are the nodes of the values on one of the example pages."""
        self._examples = examples
        self._matchers: list[Matcher] = []
        for conditions in list(dict.fromkeys(_candidates(fields)))[:_MOST_TRIED]:
            matcher = Matcher(_FORM.rule(conditions), blank=True)
            if len(self._matchers) < _MOST_LANDMARKS and all(
                matcher.select(Scope(page.root)) for page in examples
            ):
                self._matchers.append(matcher)
        self._found: dict[tuple[Matcher, Page], bool] = {}

    @property
    def are_few(self) -> bool:
        return len(self._matchers) < _ENOUGH_LANDMARKS

    def share(self, page: Page) -> float:
        """The share of the landmarks that the page has."""
        return self._count(self._matchers, [page]) / len(self._matchers) if self._matchers else 1

    def has_nothing_new(self, page: Page) -> bool:
        """Whether every kind of element on the page is on an example page too."""
        known = {kind for example in self._examples for kind in _element_kinds(example)}
        return known.issuperset(_element_kinds(page))

    def is_in_series(self, page: Page) -> bool:
        """Whether the page's URL differs from an example's in its numbers alone."""
        return numberless(page.url) in {numberless(example.url) for example in self._examples}

    def is_off_series(self, page: Page) -> bool:
        """Whether the examples' URLs are one numbered series, and the page's is not of it."""
        series = {numberless(example.url) for example in self._examples}
        is_numbered = len(series) == 1 and "0" in min(series).rpartition("/")[2]
        return is_numbered and not self.is_in_series(page)

    def is_a_list_of_them(self, page: Page) -> bool:
        """Whether what each example has once, the page mostly has several times."""
        present = [m for m in self._single if self._count([m], [page])]
        return 2 * sum(_is_repeated(matcher, page) for matcher in present) >= max(len(present), 3)

    def rule(
        self, own: Sequence[Page], foreign: Sequence[Page], fields: Sequence[Rule]
    ) -> RecordRule:
        """The landmarks that tell these pages apart, and how many of them a page needs.

        Where none do, the fields' own rules may, or a class that only one kind of page has.
        """
        common = [m for m in self._matchers if 2 * self._count([m], own) > len(own)]
        telling = [m for m in common if 2 * self._count([m], foreign) <= len(foreign)]
        stand_ins = [_matcher(rule.model_copy(update={"reading": Reading()})) for rule in fields]
        options = []
        for matchers in (telling, common, self._matchers, [*telling, *stand_ins]):
            counts = [self._count(matchers, [page]) for page in foreign]
            wanted = max((len(matchers) + 1) // 2, 2, max(counts, default=0) + 1)
            if needed := min(wanted, *(self._count(matchers, [page]) for page in own)):
                let_in = [page for page, n in zip(foreign, counts, strict=True) if n >= needed]
                options.append((let_in, matchers, needed))
                if not let_in:
                    break
        let_in, matchers, needed = min(
            options, key=lambda o: len(o[0]), default=([*foreign], [], 0)
        )
        if let_in and (decisive := self._decisive(own, let_in)):
            # All are needed then, so only those stay that every page of the template has.
            matchers = [decisive, *[m for m in matchers if self._count([m], own) == len(own)][:3]]
            needed = len(matchers)
        return RecordRule(landmarks=tuple(matcher.rule for matcher in matchers), needed=needed)

    def _decisive(self, own: Sequence[Page], foreign: Sequence[Page]) -> Matcher | None:
        """A class that all of one kind of page have and few of the other, to be had or lacked."""
        mine, theirs = ([_classes(page) for page in pages] for pages in (own, foreign))
        body = Condition(0, "tag", "body")
        counts = Counter(name for names in theirs for name in names)
        # A few of the pages taken for the template's may have been misjudged, but no example.
        usual = Counter(name for names in mine for name in names)
        given = set.intersection(*map(_classes, self._examples))
        options: list[tuple[int, float, list[Condition]]] = [
            (len(foreign) - counts[name], usual[name], [Condition(0, "class", name)])
            for name in sorted(given)
            if usual[name] >= 0.7 * len(own)
        ]
        options += [
            (
                counts[name],
                len(own) - 0.5,
                [body, Condition(0, "descendant_class", name, negated=True)],
            )
            for name in sorted(counts.keys() - set.union(*mine))
        ]
        best = max(options, key=lambda option: option[:2], default=None)
        is_clear = best is not None and best[0] >= 0.8 * len(foreign)
        return _matcher(_FORM.rule(best[2])) if best and is_clear else None

    @lazy
    def _single(self) -> list[Matcher]:
        return [m for m in self._matchers if not any(_is_repeated(m, p) for p in self._examples)]

    def _count(self, matchers: Sequence[Matcher], pages: Sequence[Page]) -> int:
        for key in product(matchers, pages):
            if key not in self._found:
                self._found[key] = bool(key[0].select(Scope(key[1].root)))
        return sum(self._found[key] for key in product(matchers, pages))


def _matcher(rule: Rule) -> Matcher:
    return Matcher(rule, blank=True)


def _is_repeated(matcher: Matcher, page: Page) -> bool:
    return len(list(islice(matcher.matches(Scope(page.root)), 2))) > 1


def _classes(page: Page) -> set[str]:
    names = {name for node in page.root.elements[1:] for name in node.classes}
    return {name for name in names if class_strength(name) > 2 and name.isprintable()}


def _element_kinds(page: Page) -> Iterator[tuple[str, str, frozenset[str]]]:
    return ((node.line[1].tag, node.tag, kinds(node)) for node in page.root.elements[1:])


def _candidates(fields: Sequence[Node]) -> Iterator[tuple[Condition, ...]]:
    """From each field in turn, outward."""
    elements = [node.parent if node.tag == TEXT and node.parent else node for node in fields]
    around = common_ancestor(elements)
    if around in elements or len(elements) == 1:
        around = next((above for above in around.line[1:6] if _named(above)), around.line[:3][-1])
    reach = len(around.line)
    rounds = zip_longest(*(_near(node, reach) for node in elements))
    return filter(None, chain.from_iterable(rounds))


def _near(node: Node, reach: int) -> Iterator[tuple[Condition, ...]]:
    yield _named(node) or _labelled(node) or (*_placed(node), *_unit(node))
    line = [above for above in node.line if len(above.line) >= reach]
    yield from (named for above in line[1:] if (named := _named(above)))
    for above in line[:-1]:
        siblings = chain.from_iterable(zip_longest(above.siblings(1), above.siblings(-1)))
        for sibling in siblings:
            if sibling and sibling.tag not in _FURNITURE | _PLAIN_TEXT:
                yield _named(sibling) or _placed(sibling)
            elif sibling:
                yield _named(sibling) or _labelled(sibling)


def _labelled(node: Node) -> tuple[Condition, ...]:
    if node.tag == TEXT or node.tag in _FURNITURE:
        return ()
    found = [c for c, s in labels(node, 0) if c.test in ("after_prefix", "opens") and s > 2]
    return (Condition(0, "tag", node.tag), found[0]) if found else ()


def _unit(node: Node) -> tuple[Condition, ...]:
    """The currency or unit of an amount, which sets it apart from other text in its place."""
    found = _AMOUNT.fullmatch(node.text)
    return (Condition(0, "contains", found[1] or found[2]),) if found else ()


def _named(node: Node) -> tuple[Condition, ...]:
    found = [(s, c) for c, s in names(node, 0) if c.test in NAME_TESTS and s >= 2]
    if not found or node.tag in _FURNITURE or is_aside(node):
        return ()
    return Condition(0, "tag", node.tag), max(found, key=lambda pair: pair[0])[1]


def _placed(node: Node) -> tuple[Condition, ...]:
    """A node with no name, by the tags above it, as far as the first that has one."""
    conditions: list[Condition] = []
    for level, above in enumerate(node.line[:-1][:3]):
        named = _named(above)
        conditions += [c._replace(level=level) for c in named or [Condition(0, "tag", above.tag)]]
        if named:
            break
    return tuple(conditions)
