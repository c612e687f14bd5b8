"""Users' patterns, in the part of the language that kglite matches rightly.

That is names, plain labels and constants. All else in a pattern becomes a condition.
"""

from logosdb.store.cypher.privacy import PRIVATE_OF_LABEL
from logosdb.store.cypher.text import quoted
from logosdb.store.cypher.tree import Tree, tree
from logosdb.store.embedded.dialect.expressions import Expressions, Scope, Value, label_test, refuse
from logosdb.store.embedded.names import UNLABELLED, stored

MANY_HOPS = 99_999_989
"""kglite cuts `*` off at 10 hops, so a pattern gets a bound that no path reaches."""


def _plain_labels(labels: Tree, operator: str) -> list[str] | None:
    """The names, if `operator` alone joins them."""
    if any(part.kind not in ("label", operator) for part in labels.walk()):
        return None
    return [quoted(part.value) for part in labels.walk() if part.kind == "label"]


def _is_simple(key: str) -> bool:
    """Whether kglite can match on the property inside a pattern."""
    return key.isascii() and key.isidentifier() and key != "id"


def _arrow(inside: str, arrow: str) -> str:
    return f"{'<' * (arrow == '<')}-[{inside}]-{'>' * (arrow == '>')}"


class Matching:
    """The patterns of one `MATCH`. It adds their variables to the scope."""

    def __init__(self, writer: Expressions, scope: Scope) -> None:
        self._writer = writer
        self._scope = scope
        self._bound = dict(scope)
        self._waiting: list[tuple[Value, Tree]] = []
        self.shortest: set[str] = set()
        """The variables of shortest paths and of their relationships."""

    def pattern(self, pattern: Tree) -> str:
        selector, *elements = pattern.parts
        code = "".join(
            self._node(element) if element.kind == "node" else self._relationship(element)
            for element in elements
        )
        if selector:
            self.shortest |= {pattern.value, *(each.value for each in elements[1::2])}
            least = {each[3].value.partition(".")[0] for each in elements[1::2]}
            has_condition = any(each[1] or each[2] for each in elements[1::2])
            if has_condition or len(elements) != 3 or least - {"", "0", "1"}:
                refuse_shortest()
            code = f"{selector.value}({code})"
        elif not pattern.value:
            return code
        return f"{self._declare(pattern.value, 'path').code} = {code}"

    def conditions(self) -> list[str]:
        """Only when all patterns are written, since one may name another's variable."""
        return [self._condition(owner, test) for owner, test in self._waiting]

    def _condition(self, owner: Value, test: Tree) -> str:
        writer = self._writer
        if owner.kind.endswith("[]"):
            each = writer.fresh("relationship")
            outer = self._scope
            self._scope = {name: each if old == owner else old for name, old in outer.items()}
            code = f"all({each.code} IN {owner.code} WHERE {self._condition(each, test)})"
            self._scope = outer
            return code
        if test.kind == "entry":
            wanted = writer.code(test[0], self._scope)
            return f"{writer.property_of(owner, test.value).code} = {wanted}"
        if test.kind in ("label", "AND", "OR", "NOT"):
            return label_test(owner.code, test)
        return writer.code(test, self._scope)

    def _declare(self, name: str, kind: str) -> Value:
        variable = Value(self._scope[name].code, kind) if name in self._scope else None
        variable = variable or self._writer.fresh(kind)
        if name:
            self._scope[name] = variable
        return variable

    def _node(self, node: Tree) -> str:
        variable, before = self._declare(node.value, "node"), len(self._waiting)
        labels = _plain_labels(node[0], "AND") if node[0] else []
        alternatives = _plain_labels(node[0], "OR") if labels is None else None
        code = "".join(f":{label}" for label in labels or ["|".join(alternatives or [])] if label)
        if node[0] and not code:
            self._waiting.append((variable, node[0]))
        code += self._constants(variable, node)
        return f"({variable.code * bool(node.value or len(self._waiting) > before)}{code})"

    def _relationship(self, relationship: Tree) -> str:
        types, hops = relationship[0], relationship[3]
        variable = self._declare(relationship.value, "relationship" + "[]" * bool(hops))
        before = len(self._waiting)
        names = _plain_labels(types, "OR") if types else []
        code = ":" + "|".join(names) if names else ""
        if names is None:
            self._waiting.append((variable, types))
        if hops:
            code += f"*{hops.value}{MANY_HOPS if hops.value.endswith('.') else ''}"
        code += self._constants(variable, relationship)
        is_named = bool(relationship.value or len(self._waiting) > before)
        return _arrow(variable.code * is_named + code, relationship[4].value)

    def _constants(self, variable: Value, element: Tree) -> str:
        properties, condition = element[1], element[2]
        if properties.kind == "parameter":
            refuse("match a map that is a parameter", "Write it out, as in `{path: $map.path}`.")
        kept = []
        for entry in properties.parts:
            if self._is_constant(entry[0], variable) and _is_simple(entry.value):
                kept.append(self._writer.code(entry, self._scope))
            else:
                self._waiting.append((variable, entry))
        if condition:
            self._waiting.append((variable, condition))
        return f" {{{', '.join(kept)}}}" if kept else ""

    def _is_constant(self, value: Tree, variable: Value) -> bool:
        """Or as good as one: kglite looks a node up by what an earlier clause has bound."""
        if value.kind in ("string", "number") or value.value in ("TRUE", "FALSE"):
            return value.kind != "variable"
        if value.kind == "parameter":
            return variable.kind == "node"
        owner = value[0] if value.kind == "property" and _is_simple(value.value) else value
        bound = self._bound.get(owner.value) if owner.kind == "variable" else None
        return variable.kind == "node" and bound is not None and bound.kind != "relationship"


def refuse_shortest_cycles(pattern: Tree, where: Tree) -> None:
    """SHORTEST, unlike shortestPath, also finds the way from a node back to itself."""
    start, end = pattern[1], pattern[-1]
    ends = tree("variable", start.value), tree("variable", end.value)
    apart = {tree("operation", "<>", *ends), tree("operation", "<>", *reversed(ends))}
    differ = any(
        a.value == b.value and a[0].kind == b[0].kind == "string" and a != b
        for a in start[1].parts
        for b in end[1].parts
    )
    if pattern[0].kind == "keyword_selector" and not differ and not apart & set(where.walk()):
        refuse("find a shortest cycle", "Say that the ends differ, as in `WHERE a <> b`.")


def refuse_shortest() -> None:
    refuse(
        "search for a shortest path that meets a condition",
        "Match paths of a bounded length, as in `*1..6`, then ORDER BY length(...) LIMIT 1.",
    )


def new_pattern(writer: Expressions, pattern: Tree, scope: Scope, unset: str = "") -> str:
    """A pattern to create. It adds its variables to the scope. `unset` is the default arrow."""
    if pattern.value:
        refuse("name a path that it creates", "Name its nodes and relationships instead.")
    pieces = []
    for element in pattern.parts[1:]:
        is_new = element.value not in scope
        labels = _plain_labels(element[0], "AND") if element[0] else []
        if labels is None or element[2] or (element.kind == "relationship" and element[3]):
            refuse("create this pattern", "Give plain labels and one type, and no condition.")
        if is_new and element.kind == "node" and not labels:
            labels = [quoted(UNLABELLED)]
        properties = f" {writer.code(element[1], scope)}" if element[1] else ""
        if any(label.value in PRIVATE_OF_LABEL for label in element[0].walk()):
            properties = properties.replace(f"{quoted(stored('id'))}:", "id:")
        if element.value and is_new:
            scope[element.value] = writer.fresh(element.kind)
        name = scope[element.value].code if element.value else ""
        inside = name + "".join(f":{label}" for label in labels) + properties
        is_node = element.kind == "node"
        pieces.append(f"({inside})" if is_node else _arrow(inside, element[4].value or unset))
    return "".join(pieces)
