"""Narrowing a whole page to a few candidates for a rule, with the parser's own fast search.

This only saves time: it may find too many, and never misses a node that meets the conditions.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from logosdb.wrappers.nodes import TEXT, Node
from logosdb_schema.wrapper_rules import Condition, Rule

_CSS_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*").fullmatch
_CSS_STRING = re.compile(r"[\w ./:#=&?-]+").fullmatch
_WORD = re.compile(r"\w{2,}")
_ID = ("attribute", "id")
_LABEL_TESTS = ("after", "opens", "after_prefix", "heading")


class Search:
    def __init__(self, rule: Rule) -> None:
        self._texts = rule.target == "text"
        conditions = [condition for condition in rule.conditions if not condition.negated]
        self._selector = _selector(conditions, int(self._texts))
        labels = [c for c in conditions if c.test in _LABEL_TESTS and _WORD.search(c.value)]
        self._label = min(labels, key=lambda c: c.level, default=None)
        is_narrow = re.search(r"[.\[][^>]*(>[^>]*)?$", self._selector)
        self.goes_by_text = bool(self._label and not is_narrow)
        self._names = [c for c in conditions if c.test == "class" or (c.test, c.name) == _ID]
        self.implied = {
            c for c in conditions if c.test == "class" and c.level >= self._texts and _css(c)
        }
        """What all candidates meet, where `is_exact` holds."""
        self._page: Node | None = None
        self._by_depth: dict[int, dict[Node, list[Node]] | None] = {}

    def is_exact(self, part: Node) -> bool:
        """Whether the candidates come from the parser's search for the selector."""
        return not self.goes_by_text and part.is_parsed

    def candidates_in(self, part: Node) -> list[Node] | None:
        """Those of the page's candidates that lie in this part of it."""
        if (root := part.root) is not self._page:
            self._page, self._by_depth = root, {}
        if part.depth not in self._by_depth:
            self._by_depth[part.depth] = _by_ancestor(self.candidates(root), part.depth)
        groups = self._by_depth[part.depth]
        return None if groups is None else groups.get(part, [])

    def candidates(self, root: Node) -> Iterable[Node] | None:
        """In document order. None where the rule gives no hold."""
        if self._label and self.goes_by_text:
            word = max(_WORD.findall(self._label.value), key=len)
            if (holders := root.css(f':lexbor-contains("{word}")')) is not None:
                return _after_holders(holders, word, self._label)
        elif self._selector and (found := root.css(self._selector)) is not None:
            return _in_order(_texts_of(found)) if self._texts else found
        return self._in_a_built_tree(root)

    def _in_a_built_tree(self, root: Node) -> list[Node] | None:
        named = [(root.by_name.get(c.value, []), c.level) for c in self._names if c.level <= 2]
        if named:
            return _below(*min(named, key=lambda pair: len(pair[0]) * 4 ** pair[1]))
        if self._label:
            return _by_label(root.texts_by_start.get(self._label.value[:2], []), self._label)
        return None


def _by_ancestor(nodes: Iterable[Node] | None, depth: int) -> dict[Node, list[Node]] | None:
    if nodes is None:
        return None
    groups: dict[Node, list[Node]] = {}
    for node in nodes:
        above = node
        while above.depth > depth and above.parent:
            above = above.parent
        groups.setdefault(above, []).append(node)
    return groups


def _texts_of(parents: Iterable[Node]) -> list[Node]:
    return [child for parent in parents for child in parent.children if child.tag == TEXT]


def _in_order(nodes: Iterable[Node]) -> list[Node]:
    found = list(nodes)
    return sorted(found, key=lambda node: node.order) if found[1:] else found


def _below(nodes: Iterable[Node], levels: int) -> list[Node]:
    for _ in range(levels):
        nodes = [child for node in nodes for child in node.children]
    return _in_order(nodes)


def _after_holders(holders: Iterator[Node], word: str, label: Condition) -> Iterator[Node]:
    """What follows the first label comes before all else, so the rest of the page can wait."""
    first = list(islice(holders, 1))
    inner = (child for node in first for child in node.children if child.tag != TEXT)
    is_next = label.test in ("after", "after_prefix") and not label.level
    if is_next and not any(word in child.raw_text for child in inner):
        yield from _by_label(_texts_of(first), label)
        first = []
    yield from _by_label(_texts_of([*first, *holders]), label)


def _by_label(texts: list[Node], label: Condition) -> list[Node]:
    fitting = (text for text in texts if text.text.startswith(label.value))
    return _below({node for text in fitting for node in _labelled_by(text, label)}, label.level)


def _labelled_by(text: Node, label: Condition) -> Iterator[Node]:
    if label.test == "opens":
        yield from takewhile(lambda node: node.first_text == text.text, text.line)
    elif label.test == "heading":
        for node in text.line:
            for sibling in node.siblings(1) if node.tag == (label.name or TEXT) else ():
                yield sibling
                if sibling.tag == label.name:
                    break
    else:
        following = (n for above in text.line for s in above.siblings(1) for n in s.walk())
        for node in following:
            yield node
            if node.tag == TEXT and node.text:
                return


def _selector(conditions: list[Condition], lowest: int) -> str:
    """CSS for the rule's elements, or for the parents of its texts."""
    steps: dict[int, str] = {}
    for c in sorted(conditions, key=lambda c: c.test != "tag"):
        if c.level >= lowest and (part := _css(c)):
            steps[c.level] = part if c.test == "tag" else steps.get(c.level, "") + part
    for c in conditions:
        if (
            c.test == "position"
            and c.level in steps
            and Condition(c.level, "tag", c.name) in conditions
        ):
            steps[c.level] += f":nth-of-type({c.number})"
    levels = range(max(steps, default=-1), lowest - 1, -1)
    selector = " > ".join(steps.get(level, "*") for level in levels)
    ids = [c.value for c in conditions if c.test == "inside_id" and _CSS_NAME(c.value)]
    if ids and len(levels) == 1 and not lowest:
        return f"#{ids[0]} {selector}"
    return selector


def _css(c: Condition) -> str:
    if c.test in ("tag", "class") and _CSS_NAME(c.value):
        # In quirks mode, `.name` would ignore case.
        return c.value if c.test == "tag" else f'[class~="{c.value}"]'
    if not _CSS_STRING(c.value):
        return ""
    if c.test in ("class_prefix", "class_suffix") and " " not in c.value:
        return f'[class*="{c.value}"]'
    if c.test in ("attribute", "attribute_prefix") and c.name.islower():
        return f'[{c.name}{"=" if c.test == "attribute" else "^="}"{c.value}"]'
    return ""
