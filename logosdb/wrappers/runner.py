"""Running a wrapper on one page."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from logosdb.wrappers.matcher import Matcher, RecordFinder, Scope
from logosdb.wrappers.nodes import Node
from logosdb.wrappers.pages import Page
from logosdb.wrappers.paper.selection import select
from logosdb.wrappers.values import attribute_of, read, text_of
from logosdb_schema.wrapper_format import Definition
from logosdb_schema.wrapper_rules import FieldRules, JsonPath, RecordRule, Rule
from logosdb_schema.wrappers import Value

Values = dict[str, Value]


class Found(NamedTuple):
    """A record. `by_later_rule` names the fields that their first rule did not find."""

    values: Values
    by_later_rule: frozenset[str] = frozenset()
    nodes: Mapping[str, Node] = {}
    """Where each field's first value stands."""


class FieldReader:
    def __init__(self, field: FieldRules) -> None:
        self.field = field
        self._matchers = [Matcher(rule, in_bulk=True) for rule in field.rules]

    def selected(self, scope: Scope) -> list[tuple[Node, Rule]]:
        """The nodes in document order, each with the first rule that selects it."""
        if not self.field.many:
            for matcher in self._matchers:
                if node := matcher.first(scope):
                    return [(node, matcher.rule)]
            return []
        found: dict[tuple[Node, str | None, JsonPath | None], Rule] = {}
        for matcher in self._matchers:
            reading = matcher.rule.reading
            for node in matcher.select(scope):
                found.setdefault((node, attribute_of(node, reading), reading.path), matcher.rule)
        return [(key[0], found[key]) for key in sorted(found, key=lambda key: _order(*key[:2]))]

    def value(self, selected: Sequence[tuple[Node, Rule]], page: Page) -> Value:
        values = [value for node, rule in selected for value in read(node, rule.reading, page)]
        return (values if self.field.many else values[0]) if values else None


def _order(node: Node, attribute: str | None) -> tuple[tuple[int, ...], int]:
    return node.order, list(node.attributes).index(attribute) if attribute else -1


class RuleRunner:
    """A wrapper of the default method."""

    def __init__(self, record: RecordRule, fields: Sequence[FieldRules]) -> None:
        self.finder = RecordFinder(record)
        self._grid = record.grid
        self.readers = [FieldReader(field) for field in fields]

    def records(self, page: Page) -> list[Found]:
        page = page.with_grids if self._grid else page
        found = (self._record(scope, page) for scope in self.finder.scopes(page.root))
        return [record for record in found if record]

    def _record(self, scope: Scope, page: Page) -> Found | None:
        """None unless it has a value, and a field of its own."""
        values: Values = {}
        nodes, later, has_its_own = {}, [], False
        for reader in self.readers:
            field, selected = reader.field, reader.selected(scope)
            values[field.name] = reader.value(selected, page) if selected else None
            if selected:
                nodes[field.name], rule = selected[0]
                has_its_own |= rule.side != "above"
                if not field.many and rule is not field.rules[0]:
                    later.append(field.name)
        is_record = has_its_own and any(values.values())
        return Found(values, frozenset(later), nodes) if is_record else None

    def values(self, scope: Scope, page: Page) -> Values:
        return {r.field.name: r.value(r.selected(scope), page) for r in self.readers}

    def traces(self, page: Page) -> list[str]:
        """The fields whose rules find something on a page that gave no record."""
        if self.finder.is_for_lists:
            return []
        return [reader.field.name for reader in self.readers if reader.selected(Scope(page.root))]


class PathRunner:
    """A wrapper of the paper's method, which knows fields but no records.

    On list pages, the n-th nodes of the fields make the n-th record. Otherwise a page is one
    record, in which a field that has several nodes is a list.
    """

    def __init__(self, fields: Sequence[FieldRules], many: bool) -> None:
        self._fields = fields
        self._many = many

    def records(self, page: Page) -> list[Found]:
        columns = [
            [
                text_of([node], visible=False)
                for node in select(field.path, page.root)
                if node.text.strip()
            ]
            if field.path
            else []
            for field in self._fields
        ]
        rows = (
            [[[text] for text in row] for row in zip_longest(*columns)] if self._many else [columns]
        )
        found = [
            {
                field.name: _value(field, texts)
                for field, texts in zip(self._fields, row, strict=True)
            }
            for row in rows
        ]
        return [Found(values) for values in found if any(values.values())]

    def traces(self, page: Page) -> list[str]:
        return []


def _value(field: FieldRules, found: Sequence[str | None]) -> Value:
    texts = [text for text in found if text]
    if not texts:
        return None
    return texts if field.many or len(texts) > 1 else texts[0]


def runner_for(definition: Definition) -> RuleRunner | PathRunner:
    if definition.method == "paper":
        return PathRunner(definition.fields, definition.many)
    return RuleRunner(definition.record, definition.fields)
