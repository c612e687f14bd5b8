"""Narrowing a whole page to a few candidates for a rule, with the parser's own fast search.

This only saves time: it may find too many, and never misses a node that meets the conditions.
"""

import re
from collections.abc import Iterable, Iterator

from logosdb.wrappers.nodes import TEXT, Node
from logosdb_schema.wrapper_rules import Condition, Rule

_CSS_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*").fullmatch
_CSS_STRING = re.compile(r"[\w ./:#=&?-]+").fullmatch
_WORD = re.compile(r"\w{2,}")
_LABEL_TESTS = ("after", "opens", "after_prefix", "heading")


class Search:
    def __init__(self, rule: Rule) -> None:
        self._texts = rule.target == "text"
        conditions = [condition for condition in rule.conditions if not condition.negated]
        self._selector = _selector(conditions, int(self._texts))
        labels = [c for c in conditions if c.test in _LABEL_TESTS and _WORD.search(c.value)]
        is_narrow = bool(re.search(r"[.\[][^>]*(>[^>]*)?$", self._selector))
        self._label = None if is_narrow else min(labels, key=lambda c: c.level, default=None)

    def candidates(self, root: Node) -> Iterable[Node] | None:
        """In document order. None where this is no parsed page, or the rule gives no hold."""
        if self._label:
            word = max(_WORD.findall(self._label.value), key=len)
            holders = root.css(f':lexbor-contains("{word}")')
            return None if holders is None else self._by_label(holders, self._label)
        found = root.css(self._selector) if self._selector else None
        if found is None or not self._texts:
            return found
        texts = [child for parent in found for child in parent.children if child.tag == TEXT]
        return sorted(texts, key=lambda node: node.order)

    def _by_label(self, holders: Iterable[Node], label: Condition) -> list[Node]:
        texts = [child for holder in holders for child in holder.children if child.tag == TEXT]
        nodes = {
            node
            for text in texts
            if text.text.startswith(label.value)
            for node in _labelled_by(text, label)
        }
        for _ in range(label.level):
            nodes = {child for node in nodes for child in node.children}
        return sorted(nodes, key=lambda node: node.order)


def _labelled_by(text: Node, label: Condition) -> Iterator[Node]:
    if label.test == "opens":
        yield from text.line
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
    levels = range(max(steps, default=-1), lowest - 1, -1)
    selector = " > ".join(steps.get(level, "*") for level in levels)
    ids = [c.value for c in conditions if c.test == "inside_id" and _CSS_NAME(c.value)]
    if ids and len(levels) == 1 and not lowest:
        return f"#{ids[0]} {selector}"
    return selector


def _css(c: Condition) -> str:
    if c.test in ("tag", "class") and _CSS_NAME(c.value):
        return c.value if c.test == "tag" else f".{c.value}"
    if not _CSS_STRING(c.value):
        return ""
    if c.test == "class_prefix" and " " not in c.value:
        return f'[class*="{c.value}"]'
    if c.test in ("attribute", "attribute_prefix") and c.name.islower():
        return f'[{c.name}{"=" if c.test == "attribute" else "^="}"{c.value}"]'
    return ""
