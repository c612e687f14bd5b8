"""Telling the pages of the examples' template from a site's other pages.

A landmark is a named element or a label that all the example pages have near their fields. What
the whole site shares, such as its navigation, lies outside that part of the page.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from logosdb.wrappers.learning.describing import NAME_TESTS, labels, names
from logosdb.wrappers.learning.names import is_aside
from logosdb.wrappers.learning.samples import Form
from logosdb.wrappers.learning.shapes import kinds
from logosdb.wrappers.matching import Matcher, Scope
from logosdb.wrappers.nodes import TEXT, Node, common_ancestor
from logosdb.wrappers.pages import Page
from logosdb_schema.wrapper_rules import Condition, Reading, RecordRule

_MOST_LANDMARKS = 10
_MOST_TRIED = 30
_FURNITURE = frozenset(
    {"nav", "header", "footer", "aside", "script", "style", "head", "body", "html"}
)
_PLAIN_TEXT = frozenset({TEXT, "a", "b", "br", "div", "hr", "p", "span"})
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
        self._found: dict[Page, set[Matcher]] = {}

    def share(self, page: Page) -> float:
        """The share of the landmarks that the page has."""
        return len(self._on(page)) / len(self._matchers) if self._matchers else 1

    def has_nothing_new(self, page: Page) -> bool:
        """Whether every kind of element on the page is on an example page too."""
        known = {kind for example in self._examples for kind in _element_kinds(example)}
        return known.issuperset(_element_kinds(page))

    def rule(self, own: Sequence[Page], foreign: Sequence[Page]) -> RecordRule:
        """The landmarks that tell these pages apart, and how many of them a page needs."""
        telling = [
            m for m in self._matchers if 2 * sum(m in self._on(p) for p in foreign) <= len(foreign)
        ]
        options = [
            self._bar(set(matchers), own, foreign)
            for matchers in (telling, self._matchers)
            if matchers
        ]
        if not options:
            return RecordRule()
        _, needed, chosen = min(options, key=lambda option: option[0])
        landmarks = tuple(matcher.rule for matcher in self._matchers if matcher in chosen)
        return RecordRule(landmarks=landmarks, needed=needed) if needed else RecordRule()

    def _bar(
        self, chosen: set[Matcher], own: Sequence[Page], foreign: Sequence[Page]
    ) -> tuple[int, int, set[Matcher]]:
        """How many foreign pages get over the bar, the bar, and the landmarks that count."""
        counts = [len(chosen & self._on(page)) for page in foreign]
        wanted = max((len(chosen) + 1) // 2, 2, max(counts, default=0) + 1)
        needed = min([wanted, len(chosen), *(len(chosen & self._on(page)) for page in own)])
        return sum(count >= needed for count in counts), needed, chosen

    def _on(self, page: Page) -> set[Matcher]:
        if page not in self._found:
            self._found[page] = {m for m in self._matchers if m.select(Scope(page.root))}
        return self._found[page]


def _element_kinds(page: Page) -> Iterator[tuple[str, frozenset[str]]]:
    return ((node.tag, kinds(node)) for node in page.root.elements)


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
    labelled = [
        c for c, strength in labels(node, 0) if c.test in ("after_prefix", "opens") and strength > 2
    ]
    if labelled and not _named(node):
        yield Condition(0, "tag", node.tag), labelled[0]
    else:
        yield _named(node) or _placed(node)
    line = [above for above in node.line if len(above.line) >= reach]
    yield from (named for above in line[1:] if (named := _named(above)))
    for above in line[:-1]:
        siblings = chain.from_iterable(zip_longest(above.siblings(1), above.siblings(-1)))
        for sibling in siblings:
            if sibling and sibling.tag not in _FURNITURE | _PLAIN_TEXT:
                yield _named(sibling) or _placed(sibling)
            elif sibling:
                yield _named(sibling)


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
