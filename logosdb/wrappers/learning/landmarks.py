"""Telling the pages of the examples' template from a site's other pages.

A landmark is a named element or a label that all the example pages have near their fields. What
the whole site shares, such as its navigation, lies outside that part of the page.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, product, zip_longest

from logosdb.wrappers.learning.describing import NAME_TESTS, labels, names
from logosdb.wrappers.learning.names import is_aside
from logosdb.wrappers.learning.samples import Form
from logosdb.wrappers.learning.shapes import kinds
from logosdb.wrappers.matching import Matcher, Scope
from logosdb.wrappers.nodes import TEXT, Node, common_ancestor
from logosdb.wrappers.pages import Page
from logosdb.wrappers.sampling import numberless
from logosdb_schema.wrapper_rules import Condition, Reading, RecordRule, Rule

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
        self._found: dict[tuple[Matcher, Page], bool] = {}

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

    def rule(
        self, own: Sequence[Page], foreign: Sequence[Page], fields: Sequence[Rule]
    ) -> RecordRule:
        """The landmarks that tell these pages apart, and how many of them a page needs.

        Where none do, the fields' own rules may.
        """
        common = [m for m in self._matchers if 2 * self._count([m], own) > len(own)]
        telling = [m for m in common if 2 * self._count([m], foreign) <= len(foreign)]
        stand_ins = [
            Matcher(rule.model_copy(update={"reading": Reading()}), blank=True) for rule in fields
        ]
        best: tuple[int, RecordRule] | None = None
        for matchers in (telling, common, self._matchers, [*telling, *stand_ins]):
            counts = [self._count(matchers, [page]) for page in foreign]
            wanted = max((len(matchers) + 1) // 2, 2, max(counts, default=0) + 1)
            needed = min(wanted, *(self._count(matchers, [page]) for page in own))
            let_in = sum(count >= needed for count in counts)
            if needed and (best is None or let_in < best[0]):
                best = let_in, RecordRule(landmarks=tuple(m.rule for m in matchers), needed=needed)
            if best and not best[0]:
                break
        return best[1] if best else RecordRule()

    def _count(self, matchers: Sequence[Matcher], pages: Sequence[Page]) -> int:
        for key in product(matchers, pages):
            if key not in self._found:
                self._found[key] = bool(key[0].select(Scope(key[1].root)))
        return sum(self._found[key] for key in product(matchers, pages))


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
