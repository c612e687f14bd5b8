"""Which nodes a rule selects. `xpath.py` says the same in XPath."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence

from logosdb.wrappers.conditions import MEANINGS
from logosdb.wrappers.nodes import TEXT, Node, lazy
from logosdb.wrappers.search import Search
from logosdb.wrappers.values import PLAIN, has_value
from logosdb_schema.wrapper_rules import Condition, RecordRule, Rule, Side

_Test = tuple[int, Callable[[Node, Condition], bool], Condition, bool]
_COSTS = {"class": 0, "attribute": 0, "tag": 1}


class Scope:
    """Where a field is looked for: a page, or a record among the page's `records`."""

    def __init__(self, root: Node, records: Container[Node] = ()) -> None:
        self.root = root
        self.records = records

    def parts(self, side: Side) -> Iterator[Node]:
        """The subtrees to search, the nearest first."""
        if side == "inside":
            yield self.root
        elif side == "above":
            yield self.root.line[-1]
        else:
            for node in self.root.siblings(1 if side == "after" else -1):
                if node in self.records:
                    return
                yield node

    def origin(self, side: Side) -> Node | None:
        """The node that the test `record` means."""
        return {"inside": self.root, "above": self.root.line[-1]}.get(side)

    def nearest_first(self, side: Side, nodes: Iterable[Node]) -> Iterable[Node]:
        """Of one part's nodes in document order, those that count, in the order they count."""
        if side != "above":
            return nodes
        root = self.root
        return (n for n in reversed(list(nodes)) if n.order < root.order and not n.holds(root))


def meets(node: Node, condition: Condition, origin: Node | None) -> bool:
    """Whether a node at the condition's level meets it. The origin meets only `record`."""
    if condition.test == "record" or node is origin:
        return condition.test == "record" and node is origin
    return MEANINGS[condition.test].holds(node, condition) != condition.negated


class Matcher:
    """A rule, made ready to run. With `blank`, it also selects nodes that have nothing to read.

    With `in_bulk`, one search of a page serves all its records, which pays where all are read.
    """

    def __init__(self, rule: Rule, *, blank: bool = False, in_bulk: bool = False) -> None:
        self._in_bulk = in_bulk
        # What is read in any case also tells that there is something to read.
        self._reads_text = in_bulk and rule.reading == PLAIN
        self.rule = rule
        self._blank = blank
        tags = [c.value for c in rule.conditions if c[:2] == (0, "tag") and not c.negated]
        self._tag = TEXT if rule.target == "text" else next(iter(tags), None)
        self._tests = [
            (c.level, MEANINGS[c.test].holds, c, c.negated)
            for c in sorted(rule.conditions, key=lambda c: (_COSTS.get(c.test, 2), c.level))
            if c.test != "record"
            and c != (0, "tag", self._tag, "", 0, False)  # as all candidates are
        ]
        self._height = rule.height
        self._anchored = rule.anchored
        self._on_page: tuple[Node | None, list[Node]] = (None, [])

    def select(self, scope: Scope) -> list[Node]:
        """What the rule selects: the first match, unless it takes every one."""
        if self.rule.every:
            return list(self.matches(scope))
        first = self.first(scope)
        return [first] if first else []

    def first(self, scope: Scope) -> Node | None:
        inside = self.rule.side == "inside"
        return next(self._within(scope.root, scope.root) if inside else self.matches(scope), None)

    def matches(self, scope: Scope) -> Iterator[Node]:
        side, left = self.rule.side, self.rule.siblings
        if side == "above":
            page = scope.root.line[-1]
            if self._on_page[0] is not page:
                self._on_page = (page, list(self._within(page, page)))
            yield from scope.nearest_first(side, self._on_page[1])
            return
        for part in scope.parts(side):
            found = False
            for node in self._within(part, scope.origin(side)):
                found = True
                yield node
            left -= found
            if not left:
                return

    def _within(self, part: Node, origin: Node | None) -> Iterator[Node]:
        # No level may reach above the part, and only an anchored rule's top is the origin.
        least = part.depth + self._height + (part is origin and not self._anchored)
        reading, visible = self.rule.reading, self.rule.visible
        is_searched = (self._in_bulk or not part.parent) and self._search.is_exact(part)
        tests = self._open_tests if is_searched else self._tests
        for node in self._candidates(part):
            if node.depth < least or (self._anchored and node.depth != least):
                continue
            for level, holds, condition, negated in tests:
                if holds(node.line[level] if level else node, condition) == negated:
                    break
            else:
                is_filled = self._blank or (self._reads_text and node.parsed_text)
                if (is_filled or has_value(node, reading)) and not (visible and node.is_hidden):
                    yield node

    def _candidates(self, part: Node) -> Iterable[Node]:
        if self._anchored and not self._height:
            return [part]
        found: Iterable[Node] | None = None
        if not part.parent:
            found = self._search.candidates(part)
        elif self._in_bulk:
            found = self._search.candidates_in(part)
        if found is None:
            return part.by_tag.get(self._tag, ()) if self._tag else part.elements
        tag = self._tag
        return (node for node in found if (node.tag == tag if tag else node.tag != TEXT))

    @lazy
    def _open_tests(self) -> list[_Test]:
        return [test for test in self._tests if test[2] not in self._search.implied]

    @lazy
    def _search(self) -> Search:
        return Search(self.rule)


def union(matchers: Sequence[Matcher], scope: Scope) -> list[Node]:
    """What any of them matches, in document order."""
    if len(matchers) == 1:
        return list(matchers[0].matches(scope))
    found = {node for matcher in matchers for node in matcher.matches(scope)}
    return sorted(found, key=lambda node: node.order)


class RecordFinder:
    """A record rule, made ready to run."""

    def __init__(self, record: RecordRule) -> None:
        self._matchers = [Matcher(rule, blank=True) for rule in record.rules]
        # A search for a text costs several times as much as one for a name.
        landmarks = sorted(record.landmarks, key=lambda rule: Search(rule).goes_by_text)
        self._landmarks = [Matcher(landmark, blank=True) for landmark in landmarks]
        self._needed = record.needed
        self.is_for_lists = bool(record.rules)

    def scopes(self, root: Node) -> list[Scope]:
        candidates = union(self._matchers, Scope(root)) if self._matchers else [root]
        found = list(filter(self._has_landmarks, candidates))
        records = set(found)
        return [Scope(node, records) for node in found]

    def _has_landmarks(self, node: Node) -> bool:
        missing = self._needed
        for tried, landmark in enumerate(self._landmarks):
            if not 0 < missing <= len(self._landmarks) - tried:
                break
            missing -= bool(landmark.select(Scope(node)))
        return missing <= 0
