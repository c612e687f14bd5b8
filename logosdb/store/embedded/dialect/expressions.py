"""Users' expressions, written so that kglite gives them the value that Neo4j does."""

from collections.abc import Callable
from typing import NamedTuple, NoReturn

from logosdb.errors import QueryError
from logosdb.store.cypher.privacy import PRIVATE_OF_LABEL
from logosdb.store.cypher.text import quoted, string
from logosdb.store.cypher.tree import Tree
from logosdb.store.embedded.dialect import functions
from logosdb.store.embedded.names import stored, stored_key


class Value(NamedTuple):
    code: str
    kind: str = ""
    """`node`, `relationship`, `path`, `map`, `string` and so on. A list's ends in `[]`."""


Scope = dict[str, Value]
_SHORT = 100
_COMPARISONS = ("=", "<>", "<", ">", "<=", ">=")
_ARITHMETIC = ("+", "-", "*", "/", "%", "^")


def refuse(what: str, instead: str) -> NoReturn:
    raise QueryError(f"The embedded engine cannot {what}. {instead}")


def label_test(owner: str, labels: Tree) -> str:
    if labels.kind == "label":
        return f"{owner}:{quoted(labels.value)}"
    tests = [label_test(owner, part) for part in labels.parts]
    return f"(NOT {tests[0]})" if labels.kind == "NOT" else f"({f' {labels.kind} '.join(tests)})"


def is_aggregate(expression: Tree) -> bool:
    return expression.kind in ("call", "distinct_call") and expression.value in functions.AGGREGATES


def aggregates_in(expression: Tree) -> list[Tree]:
    if is_aggregate(expression):
        return [expression]
    if expression.kind in ("query", "union"):
        return []
    return [found for part in expression.parts for found in aggregates_in(part)]


class Expressions:
    """Has a method `_kind` for each kind of tree."""

    def __init__(self) -> None:
        self._variables = 0
        self.known: dict[Tree, Value] = {}
        """Expressions that an earlier step has computed."""
        self.changed: set[str] = set()
        """The properties that the statement has set so far."""
        self.has_optional = False
        """Whether a variable of a pattern may be null."""
        self._items: set[str] = set()

    def fresh(self, kind: str = "") -> Value:
        """A variable of its own, so that no name hides another or is taken for a keyword."""
        self._variables += 1
        return Value(f"v{self._variables}", kind)

    def value(self, expression: Tree, scope: Scope) -> Value:
        if self.known and expression in self.known:
            return self.known[expression]
        write: Callable[[Tree, Scope], Value] = getattr(self, f"_{expression.kind}")
        return write(expression, scope)

    def code(self, expression: Tree, scope: Scope) -> str:
        return self.value(expression, scope).code

    def fill(self, template: str, *arguments: str) -> str:
        """The template with `{0}` and so on filled in. A long argument is written once."""
        names, bindings = [], []
        for place, argument in enumerate(arguments):
            is_plain = len(argument) < _SHORT and not argument.startswith(("rand", "(rand"))
            if is_plain or template.count(f"{{{place}}}") < 2:
                names.append(argument)
            else:
                names.append(self.fresh().code)
                bindings.append((names[-1], argument))
        code = f"({template.format(*names)})"
        for name, argument in bindings:
            code = f"head([{name} IN [{argument}] | {code}])"
        return code

    def _absent(self, _: Tree, scope: Scope) -> Value:
        raise QueryError("Cypher syntax error: an expression is missing.")

    def _variable(self, variable: Tree, scope: Scope) -> Value:
        if variable.value not in scope:
            raise QueryError(f"Cypher error: Variable `{variable.value}` not defined.")
        return scope[variable.value]

    def _string(self, literal: Tree, scope: Scope) -> Value:
        return Value(string(literal.value), "string")

    def _number(self, literal: Tree, scope: Scope) -> Value:
        text = literal.value.replace("_", "")
        if "x" in text or "o" in text:
            text = str(int(text, 0))
        return Value(f"({text})" if text[0] == "-" else text, "number")

    def _constant(self, literal: Tree, scope: Scope) -> Value:
        return Value(literal.value)

    _parameter = _constant

    def _list(self, items: Tree, scope: Scope) -> Value:
        values = [self.value(item, scope) for item in items.parts]
        kinds = {value.kind for value in values}
        kind = kinds.pop() if len(kinds) == 1 else ""
        return Value(f"[{', '.join(value.code for value in values)}]", kind + "[]")

    def _entry(self, entry: Tree, scope: Scope) -> Value:
        return Value(f"{quoted(stored(entry.value))}: {self.code(entry[0], scope)}")

    def _map(self, entries: Tree, scope: Scope) -> Value:
        return Value(f"{{{', '.join(self.code(entry, scope) for entry in entries.parts)}}}", "map")

    def _projection(self, projection: Tree, scope: Scope) -> Value:
        owner = self.value(projection[0], scope)
        selectors = projection.parts[1:]
        entries = [self.code(entry, scope) for entry in selectors if entry.kind == "entry"]
        if len(entries) == len(selectors):
            whole = f"{{{', '.join(entries)}}}"
        elif not entries:
            whole = f"properties({owner.code})" if owner.kind != "map" else owner.code
        elif owner.kind == "node":
            whole = f"{owner.code} {{.*, {', '.join(entries)}, type: {owner.code}.type}}"
        else:
            refuse(
                "join `.*` with other entries, except for a node",
                "Name each property, as in `l {.type, .order, to: t.url}`.",
            )
        return Value(f"CASE WHEN {owner.code} IS NULL THEN null ELSE {whole} END", "map")

    def _property(self, access: Tree, scope: Scope) -> Value:
        owner = self.value(access[0], scope)
        if access[0].kind in ("property", "list", "string"):
            owner = Value(self.fill(functions.WITH_PROPERTIES, owner.code))
        return self.property_of(owner, access.value)

    def property_of(self, owner: Value, key: str) -> Value:
        code = owner.code if owner.code.isidentifier() else f"({owner.code})"
        name = quoted(key if owner.kind == "row" else stored(key))  # of a CSV file
        is_copy = owner.code in self._items or not owner.code.isidentifier()
        if key in self.changed and is_copy and owner.kind in ("node", "relationship"):
            refuse(
                f"read `{key}` from a list in the statement that sets it",
                "Read it in a second statement.",
            )
        if key == "id" and owner.kind in ("node", ""):
            own = f"CASE WHEN {{0}}.type IN {list(PRIVATE_OF_LABEL)} THEN {{0}}.id END"
            return Value(self.fill(f"coalesce({{0}}.{name}, {own})", code))
        if key in functions.DURATION_PARTS and owner.kind in ("duration", ""):
            part = functions.DURATION_PARTS[key]
            template = f"CASE WHEN {{0}} IS :: DURATION THEN {part} ELSE {{0}}.{name} END"
            return Value(self.fill(template, code))
        return Value(f"{code}.{name}")

    def _index(self, access: Tree, scope: Scope) -> Value:
        owner, key = (self.value(part, scope) for part in access.parts)
        if owner.kind.endswith(("[]", "row")) or key.kind == "number":
            return Value(f"({owner.code})[{key.code}]", _item_kind(owner))
        return Value(self.fill(f"({{0}})[{stored_key('{1}')}]", owner.code, key.code))

    def _slice(self, access: Tree, scope: Scope) -> Value:
        owner = self.value(access[0], scope)
        low, high = (self.code(part, scope) if part else "" for part in access.parts[1:])
        return Value(f"({owner.code})[{low} .. {high}]", _item_kind(owner) + "[]")

    def _labelled(self, test: Tree, scope: Scope) -> Value:
        owner = self.code(test[0], scope)
        if owner.isidentifier() and not self.has_optional:
            return Value(f"({label_test(owner, test[1])})")
        name = self.fresh().code
        outcome = f"CASE WHEN {name} IS NOT NULL THEN {label_test(name, test[1])} END"
        return Value(f"head([{name} IN [{owner}] | {outcome}])")

    def _not(self, negation: Tree, scope: Scope) -> Value:
        return Value(f"(NOT {self.truth(negation[0], scope)})")

    def truth(self, condition: Tree, scope: Scope) -> str:
        code = self.code(condition, scope)
        if condition.kind not in ("property", "variable"):
            return code
        return self.fill(functions.typed("BOOLEAN", "A condition"), code)

    def items(self, source: Tree, scope: Scope) -> Value:
        """kglite would read a text in square brackets as a list."""
        found = self.value(source, scope)
        if found.kind.endswith("[]") or source.kind == "parameter":
            return found
        template = "CASE WHEN {0} IS :: STRING NOT NULL THEN [{0}] ELSE {0} END"
        return Value(self.fill(template, found.code))

    def _minus(self, negation: Tree, scope: Scope) -> Value:
        return Value(f"(-({self.code(negation[0], scope)}))")

    def _test(self, test: Tree, scope: Scope) -> Value:
        return Value(f"({self.code(test[0], scope)} {test.value})")

    def _operation(self, operation: Tree, scope: Scope) -> Value:
        operator = operation.value
        if operator in ("AND", "OR", "XOR"):
            return Value(f"({f' {operator} '.join(self.truth(p, scope) for p in operation.parts)})")
        left, right = (self.value(part, scope) for part in operation.parts)
        if operator == "=~" and operation[1].kind == "string":
            right = Value(string(functions.java_pattern(operation[1].value)))
        if temporal := _temporal_template(operation, left.kind, right.kind):
            return Value(self.fill(temporal, left.code, right.code), "date" * (operator in "+-"))
        if operator == "IN" and operation[1].kind != "list" and right.code.startswith("["):
            right = Value(f"({right.code})")
        if operator == "+" and (left.kind == "string") != (right.kind == "string"):
            left, right = map(self._as_text, (left, right))
        is_same = left.kind == right.kind and operator in _ARITHMETIC
        kind = left.kind if is_same else ""
        return Value(self.fill(_template(operation, kind), left.code, right.code), kind)

    def _as_text(self, value: Value) -> Value:
        is_text = value.kind not in ("", "number") or len(value.code) >= _SHORT
        return value if is_text else Value(self.fill(functions.AS_TEXT, value.code))

    def _case(self, case: Tree, scope: Scope) -> Value:
        branches = [
            f"WHEN {self.code(when[0], scope)} THEN {self.code(when[1], scope)}"
            for when in case.parts[:-1]
        ]
        otherwise = self.code(case[-1], scope) if case[-1] else "null"
        return Value(f"(CASE {' '.join(branches)} ELSE {otherwise} END)")

    def iteration(self, variable: Tree, source: Tree, scope: Scope) -> tuple[str, Scope]:
        items = self.value(source, scope)
        item = self.fresh(_item_kind(items))
        return f"{item.code} IN {items.code}", scope | {variable.value: item}

    def _within(self, variables: tuple[Tree, ...], expression: Tree, scope: Scope) -> Value:
        """The value of an expression in which `variables` mean something else than outside."""
        self._items |= {scope[variable.value].code for variable in variables}
        outer, names = self.known, {variable.value for variable in variables}
        self.known = {
            known: value
            for known, value in outer.items()
            if is_aggregate(known) or not known.names() & names
        }
        value = self.value(expression, scope)
        self.known = outer
        return value

    def _comprehension(self, comprehension: Tree, scope: Scope) -> Value:
        variable, source, condition, outcome = comprehension.parts
        head, inner = self.iteration(variable, source, scope)
        where = f" WHERE {self._within((variable,), condition, inner).code}" if condition else ""
        item = self._within((variable,), outcome or variable, inner)
        return Value(f"[{head}{where} | {item.code}]", item.kind + "[]")

    def _quantifier(self, quantifier: Tree, scope: Scope) -> Value:
        variable, source, condition = quantifier.parts
        head, inner = self.iteration(variable, source, scope)
        test = self._within((variable,), condition, inner).code
        return Value(f"{quantifier.value}({head} WHERE {test})")

    def _reduce(self, reduction: Tree, scope: Scope) -> Value:
        total, first, variable, source, step = reduction.parts
        head, inner = self.iteration(variable, source, scope)
        inner[total.value] = so_far = self.fresh()
        body = self._within((total, variable), step, inner).code
        return Value(f"reduce({so_far.code} = {self.code(first, scope)}, {head} | {body})")

    def _call(self, call: Tree, scope: Scope) -> Value:
        name = call.value
        if is_aggregate(call):
            raise QueryError(f"Cypher error: {name}(...) aggregates, which it cannot do here.")
        if not name.replace(".", "").isidentifier():
            raise QueryError(f"Cypher error: there is no function {name!r}.")
        if name == "exists" and len(call.parts) == 1 and call[0].kind == "exists":
            return self.value(call[0], scope)
        arguments = [self.value(part, scope) for part in call.parts]
        kind = functions.KINDS.get(name, "")
        if name in ("head", "last", "tail", "reverse") and arguments:
            kind = _item_kind(arguments[0]) if name in ("head", "last") else arguments[0].kind
        codes = [argument.code for argument in arguments]
        plain = f"{name}({', '.join(f'{{{place}}}' for place in range(len(codes)))})"
        template = functions.TEMPLATES.get((name, len(codes)), plain)
        if name in functions.STRICT and codes:
            template = functions.strict(template, len(codes), f"{name}()")
        return Value(self.fill(template, *codes), kind)

    _distinct_call = _call


def _temporal_template(operation: Tree, left: str, right: str) -> str:
    """kglite compares a date with a text or a time, and adds no whole days' hours to it."""
    operator = operation.value
    if left == "date" and operator in ("+", "-"):
        total = f"{{0}} {operator} {{1}} {operator} duration({{{{days: ({{1}}).seconds / 86400}}}})"
        return (
            f"CASE WHEN {{1}} IS NULL THEN null WHEN {{1}} IS :: DURATION THEN {total}"
            f" ELSE {functions.wrong_type(operator)} END"
        )
    has_year = any(part.kind == "string" and part.value[:4].isdigit() for part in operation.parts)
    if operator not in _COMPARISONS or not (has_year or {left, right} & {"date", "instant"}):
        return ""
    otherwise = {"=": "false", "<>": "true"}.get(operator, "null")
    return (
        "CASE WHEN {0} IS NULL OR {1} IS NULL THEN null"
        f" WHEN valueType({{0}}) = valueType({{1}}) THEN {{0}} {operator} {{1}}"
        f" ELSE {otherwise} END"
    )


def _template(operation: Tree, kind: str) -> str:
    """`kind` is what both operands are known to be."""
    operator, right = operation.value, operation[1]
    template = f"{{0}} {operator} {{1}}"
    literals = {part.kind for part in operation.parts} & {"number", "string"}
    if operator == "=~":
        return f"CASE WHEN {{0}} IS :: STRING THEN {template} END"
    if operator in ("=", "<>") and right.kind == "string":  # kglite takes '["a"]' for 'a'
        return "NOT " * (operator == "<>") + "({0} = {1} AND {0} STARTS WITH {1})"
    if operator == "+" and not literals and kind not in ("number", "string"):
        template = functions.SUM
    if operator == "/" and not (right.kind == "number" and right.value.strip("0.")):
        template = functions.QUOTIENT
    if operator in _ARITHMETIC and kind != "number":
        return functions.strict(template, 2, operator)
    return template


def _item_kind(items: Value) -> str:
    return items.kind.removesuffix("[]") if items.kind.endswith("[]") else ""
