"""Users' queries, written anew so that kglite answers as Neo4j does, or else refused."""

from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from logosdb.errors import QueryError
from logosdb.store.cypher.parser import parse
from logosdb.store.cypher.text import quoted
from logosdb.store.cypher.tokens import at, edited, tokens_of
from logosdb.store.cypher.tree import ABSENT, Tree, tree
from logosdb.store.embedded.dialect.expressions import (
    Expressions,
    Scope,
    Value,
    aggregates_in,
    refuse,
)
from logosdb.store.embedded.dialect.functions import AGGREGATES, AS_KEY, WITHOUT_TWINS, typed
from logosdb.store.embedded.dialect.patterns import (
    Matching,
    new_pattern,
    refuse_shortest,
    refuse_shortest_cycles,
)
from logosdb.store.embedded.names import UNLABELLED, real_names, stored

_UPDATES = ("create", "merge", "set", "delete", "foreach")
_SUBQUERIES = ("exists", "count", "collect", "pattern_comprehension")
_SCHEMA_OBJECTS = ("INDEX", "CONSTRAINT", "RANGE", "TEXT", "POINT", "FULLTEXT", "VECTOR", "LOOKUP")
# kglite's own procedures list first labels alone, and properties as they are stored.
_LISTINGS = {
    "db.labels": ("label", f"MATCH (_n) UNWIND [_l IN labels(_n) WHERE _l <> '{UNLABELLED}']"),
    "db.propertykeys": (
        "propertyKey",
        "CALL () { MATCH (_n) RETURN DISTINCT keys(_n) AS _ks UNION MATCH ()-[_r]->()"
        f" RETURN DISTINCT keys(_r) AS _ks }} UNWIND {real_names('_ks')}",
    ),
}


class Translation(NamedTuple):
    cypher: str
    columns: dict[str, str] | None
    """The user's name for each of kglite's columns, or None where kglite names them."""


@lru_cache(maxsize=64)
def translated(cypher: str) -> Translation:
    tokens = tokens_of(cypher)
    first, second = at(tokens, 0), at(tokens, 1)
    if first.key in ("SHOW", "DROP") or (first.key == "CREATE" and second.key in _SCHEMA_OBJECTS):
        names = (name for dot, name in pairwise(tokens) if dot.key == "." and name.name)
        edits = ((name.start, name.end, quoted(stored(name.name))) for name in names)
        return Translation(edited(cypher, edits), None)
    if first.key in ("EXPLAIN", "PROFILE"):
        inner = _query(" " * first.end + cypher[first.end :])
        columns = inner.columns if first.key == "PROFILE" else None
        return Translation(f"{first.key} {inner.cypher}", columns)
    return _query(cypher)


def _query(cypher: str) -> Translation:
    try:
        query = parse(cypher)
        code, columns = _Queries().query(query, {})
    except RecursionError:
        refuse("follow so many brackets or operators", "Pass data as parameters, and use IN.")
    if query.kind == "query" and query[-1].kind not in ("return", "finish", *_UPDATES):
        if query[-1].kind != "procedure":
            raise QueryError("Cypher syntax error: a query ends with RETURN, or with a change.")
        if not columns:
            return Translation(code, None)
        code += f" RETURN {_listed([*columns.values()])}"
    return Translation(code, {value.code: name for name, value in columns.items()})


def _is_one_match(body: Tree) -> bool:
    """Whether kglite can take the subquery as an expression."""
    if body.kind != "query" or len(body.parts) > 1 or body[0].kind != "match" or body[0].value:
        return False
    return not any(pattern[0] for pattern in body[0][0].parts)


def _listed(values: list[Value]) -> str:
    return ", ".join(dict.fromkeys(value.code for value in values)) or "1 AS _nothing"


class _Queries(Expressions):
    """Has a method `_kind_clause` for each kind of clause. Those change the scope in place."""

    def __init__(self) -> None:
        super().__init__()
        self._imported: Scope = {}
        """The variables that no `WITH` of the present subquery ends."""

    def query(self, query: Tree, outer: Scope, columns: Scope | None = None) -> tuple[str, Scope]:
        """The code and its columns. `columns` are those of an earlier part of a union."""
        if query.kind == "union":
            left, columns = self.query(query[0], outer, columns)
            right, _ = self.query(query[1], outer, columns)
            return f"{left} {query.value} {right}", columns
        scope, pieces = dict(outer), []
        saved, self.known = self.known, {}
        for clause in query.parts:
            if clause.kind in ("with", "return"):
                pieces.append(self._project(clause, scope, columns))
            else:
                pieces.append(getattr(self, f"_{clause.kind}_clause")(clause, scope))
            self.known = {}
        self.known = saved
        if pieces[-1].endswith("WITH *"):
            pieces.append("FINISH")
        return " ".join(pieces), scope if query[-1].kind in ("return", "procedure") else {}

    def _inner(self, body: Tree, imported: Scope) -> tuple[str, Scope]:
        saved, self._imported = self._imported, imported
        found = self.query(body, imported)
        self._imported = saved
        return found

    # Subqueries as expressions

    def _exists(self, subquery: Tree, scope: Scope) -> Value:
        if subquery.kind == "collect" or not _is_one_match(subquery[0]):
            refuse(
                f"compute this {subquery.kind.upper()} {{ }} here",
                "Compute it in a WITH of its own, outside any list comprehension.",
            )
        body = self._match_clause(subquery[0][0], dict(scope))
        if subquery.kind == "count":  # after a bracket, kglite would take it for a node
            return Value(f"toInteger(COUNT {{ {body} }})", "number")
        return Value(f"EXISTS {{ {body} }}")

    _count = _collect = _exists

    def _pattern_comprehension(self, comprehension: Tree, scope: Scope) -> Value:
        inner = dict(scope)
        match = self._match_clause(comprehension[0][0], inner).removeprefix("MATCH ")
        item = self.value(comprehension[1], inner)
        return Value(f"[{match} | {item.code}]", item.kind + "[]")

    def _computed_first(self, expression: Tree, scope: Scope) -> str:
        """A `CALL` for each subquery that kglite cannot take as an expression."""
        if expression.kind in ("comprehension", "quantifier", "reduce"):
            source = expression[3] if expression.kind == "reduce" else expression[1]
            return self._computed_first(source, scope)
        if expression.kind not in _SUBQUERIES:
            return "".join(self._computed_first(part, scope) for part in expression.parts)
        body = expression[0]
        if expression in self.known or (expression.kind != "collect" and _is_one_match(body)):
            return ""
        imported = {name: scope[name] for name in sorted(body.names() & scope.keys())}
        if body.kind == "query" and body[-1].kind != "return":
            one = tree("list", "", tree("item", "_one", tree("number", "1")))
            body = tree("query", "", *body.parts, tree("return", "", one, *[ABSENT] * 4))
        code, columns = self._inner(body, imported)
        head = f"CALL ({', '.join(dict.fromkeys(value.code for value in imported.values()))})"
        total, kind = "count(*)", "number"
        if expression.kind == "collect":
            if len(columns) != 1:
                raise QueryError("Cypher error: COLLECT { } must return exactly one column.")
            (column,) = columns.values()
            total, kind = f"collect([{column.code}])", column.kind + "[]"  # nulls are kept
        name = self.fresh().code
        outcome = {"exists": f"({name} > 0)", "count": name, "collect": f"[_i IN {name} | _i[0]]"}
        self.known[expression] = Value(outcome[expression.kind], kind)
        return f"{head} {{ {head} {{ {code} }} RETURN {total} AS {name} }} "

    # Reading

    def _match_clause(self, match: Tree, scope: Scope) -> str:
        patterns, where = match.parts
        matching = Matching(self, scope)
        self.has_optional |= bool(match.value)
        ordered = sorted(patterns.parts, key=lambda pattern: bool(pattern[0]))
        code = ""
        for pattern in ordered:
            refuse_shortest_cycles(pattern, where)
            # kglite takes a shortest path only as the first pattern of a clause.
            joint = ", " if match.value or not pattern[0] else " MATCH "
            code += (joint if code else f"{match.value}MATCH ") + matching.pattern(pattern)
        if where.names() & matching.shortest:
            refuse_shortest()
        conditions = matching.conditions()
        calls = "" if match.value else self._computed_first(where, scope)
        if where and not calls:
            conditions.append(self.truth(where, scope))
        code += f" WHERE {' AND '.join(conditions)}" if conditions else ""
        return code + (f" {calls}WITH * WHERE {self.truth(where, scope)}" if calls else "")

    def _unwind_clause(self, unwind: Tree, scope: Scope) -> str:
        calls, items = self._computed_first(unwind[0], scope), self.items(unwind[0], scope)
        kind = items.kind.removesuffix("[]") if items.kind.endswith("[]") else ""
        scope[unwind.value] = item = self.fresh(kind)
        return f"{calls}UNWIND {items.code} AS {item.code}"

    def _load_clause(self, load: Tree, scope: Scope) -> str:
        source = self.code(load[0], scope)
        scope[load[1].value] = row = self.fresh("row" if load.value else "string[]")
        separator = f" FIELDTERMINATOR {self.code(load[2], scope)}" if load[2] else ""
        return f"LOAD CSV {load.value} FROM {source} AS {row.code}{separator}"

    def _finish_clause(self, _: Tree, scope: Scope) -> str:
        return "FINISH"

    def _subquery_clause(self, call: Tree, scope: Scope) -> str:
        imports, body = call.parts
        if any(part.kind in _UPDATES for part in body.walk()):
            refuse(
                "write inside CALL { }",
                "Put those clauses in the query itself, or return the values and SET them after.",
            )
        if imports:
            code, columns = self._inner(body, self._imports(imports.parts, scope))
            imported = self._imports(imports.parts, scope)
        else:
            starts = [part[0] for part in _branches(body) if part[0].kind == "with"]
            items = [item for start in starts for item in start[0].parts]
            imported = self._imports(tuple(items), scope)
            code, columns = self._inner(body, imported)
        head = f"CALL ({', '.join(dict.fromkeys(value.code for value in imported.values()))})"
        scope |= columns
        if not call.value:
            return f"{head} {{ {code} }}"
        self.has_optional = True
        rows, row = self.fresh().code, self.fresh().code
        values = ", ".join(f"{row}[{n}] AS {each.code}" for n, each in enumerate(columns.values()))
        return (
            f"{head} {{ {head} {{ {code} }} RETURN collect([{_listed([*columns.values()])}])"
            f" AS {rows} }} UNWIND CASE WHEN {rows} = [] THEN [null] ELSE {rows} END AS {row}"
            f" WITH *, {values}"
        )

    def _imports(self, items: tuple[Tree, ...], scope: Scope) -> Scope:
        if any(item.kind == "everything" for item in items):
            return dict(scope)
        variables = [item[0] for item in items if item[0].kind == "variable"]
        return {variable.value: self.value(variable, scope) for variable in variables}

    def _procedure_clause(self, call: Tree, scope: Scope) -> str:
        arguments, yielded, where = call.parts
        if listing := _LISTINGS.get(call.value.lower()):
            column, source = listing
            name = yielded[0].value or column if yielded else column
            scope[name] = field = self.fresh()
            code = f"CALL () {{ {source} AS _name RETURN DISTINCT _name AS {field.code} }}"
            return code + (f" WITH * WHERE {self.truth(where, scope)}" if where else "")
        code = f"CALL {call.value}({', '.join(self.code(each, scope) for each in arguments.parts)})"
        fields = []
        for item in yielded.parts:
            if item.kind == "item":
                scope[item.value] = field = self.fresh()
                fields.append(f"{quoted(item[0].value)} AS {field.code}")
        code += f" YIELD {', '.join(fields)}" if fields else ""
        return code + (f" WITH * WHERE {self.truth(where, scope)}" if where else "")

    # Projecting

    def _project(self, clause: Tree, scope: Scope, columns: Scope | None) -> str:
        """Groups, computes, sorts and filters in a step each. kglite errs where they are one."""
        items, order, skip, limit, where = clause.parts
        named = self._named_items(items, scope, is_last=clause.kind == "return")
        steps = [self._computed_first(items, scope)]
        is_grouped = any(map(aggregates_in, named.values()))
        if is_grouped or clause.value:
            steps.append(self._grouped(list(named.values()), order, scope, is_grouped=is_grouped))
            visible = {t.value: v for t, v in self.known.items() if t.kind == "variable"}
            visible |= self._imported
        else:
            visible = dict(scope)
        values = {name: self.value(item, visible) for name, item in named.items()}
        if clause.kind == "return" and columns is not None and columns.keys() != values.keys():
            raise QueryError("Cypher error: all parts of a UNION must return the same columns.")
        self.known = {
            known: value
            for known, value in self.known.items()
            if aggregates_in(known) or not _hides(named, known)
        }
        results = {name: self._named(value, clause.kind) for name, value in values.items()}
        if clause.kind == "return" and columns is not None:
            results, values = columns, {name: values[name] for name in columns}
        aliases = [_alias(values[name], result) for name, result in results.items()]
        distinct = clause.value if is_grouped else ""
        kept = self._imported if clause.kind == "with" else {}
        keys: list[str] = []
        if where or any(part.kind in _SUBQUERIES for part in order.walk()):
            steps.append(f"WITH {', '.join(['*', *(a for a in aliases if ' AS ' in a)])} ")
            after = visible | results
            steps.append(self._computed_first(order, after) + self._computed_first(where, after))
            sorts = [self.code(key[0], after) + key.value for key in order.parts]
            steps.append(self._cut("WITH *", sorts, skip, limit) if order or skip or limit else "")
            steps.append(f"WITH * WHERE {self.truth(where, after)} " if where else "")
            aliases, skip, limit = [result.code for result in results.values()], ABSENT, ABSENT
        else:
            # In one clause, kglite keeps only the first rows while it sorts.
            columns_of = {values[name].code: result.code for name, result in results.items()}
            for key in order.parts:
                code = self.code(key[0], visible | values)
                if code not in columns_of and clause.kind == "with":
                    columns_of[code] = self.fresh().code
                    aliases.append(f"{code} AS {columns_of[code]}")
                keys.append(columns_of.get(code, code) + key.value)
        listed = ", ".join(dict.fromkeys([*aliases, *(value.code for value in kept.values())]))
        head = f"{clause.kind.upper()} {distinct}{listed or '1 AS _nothing'}"
        steps.append(self._cut(head, keys, skip, limit))
        scope.clear()
        scope |= kept | results
        return "".join(steps)

    def _named(self, value: Value, clause: str) -> Value:
        is_variable = clause == "with" and value.code[0] == "v" and value.code[1:].isdigit()
        return value if is_variable else self.fresh(value.kind)

    def _named_items(self, items: Tree, scope: Scope, *, is_last: bool) -> dict[str, Tree]:
        named: dict[str, Tree] = {}
        for item in items.parts:
            if item.kind == "everything":
                given = {other.value for other in items.parts}
                named |= {name: tree("variable", name) for name in sorted(scope.keys() - given)}
                continue
            name = item.value or (item[0][0].value if item[0].kind == "projection" else "")
            if not name and not is_last:
                raise QueryError(f"Cypher error: in a WITH, {item.text} needs a name. Use AS.")
            if (name := name or item.text) in named:
                raise QueryError(f"Cypher error: more than one column is named `{name}`.")
            named[name] = item[0]
        return named

    def _grouped(self, items: list[Tree], order: Tree, scope: Scope, *, is_grouped: bool) -> str:
        """The step that makes one row of each group. Its columns are `known` afterwards."""
        known: dict[Tree, Value] = {}
        aliases = []
        for key in dict.fromkeys(item for item in items if not aggregates_in(item)):
            value = self.value(key, scope)
            if _may_mix_numbers(key, value):
                whole, real = self.fresh().code, self.fresh().code
                floats = self.fill("CASE WHEN {0} IS :: FLOAT THEN {0} END", value.code)
                aliases += [
                    f"{self.fill(AS_KEY, value.code)} AS {whole}",
                    f"min({floats}) AS {real}",
                ]
                known[key], is_grouped = Value(f"coalesce({real}, {whole})", value.kind), True
                continue
            known[key] = self._named(value, "with")
            aliases.append(_alias(value, known[key]))
        for call in dict.fromkeys(call for item in items for call in aggregates_in(item)):
            known[call] = self._aggregate(call, scope, aliases)
        self.known = known
        return f"WITH {'' if is_grouped else 'DISTINCT '}{', '.join(dict.fromkeys(aliases))} "

    def _aggregate(self, call: Tree, scope: Scope, aliases: list[str]) -> Value:
        arguments = [self.value(part, scope) for part in call.parts]
        if call.value not in ("count", "min", "max", "collect", "mode") and arguments:
            numbers = typed("INTEGER | FLOAT", f"{call.value}()")
            arguments[0] = Value(self.fill(numbers, arguments[0].code))
        if (call.kind, call.value) == ("distinct_call", "count") and call.parts:
            mixes = _may_mix_numbers(call[0], arguments[0])
            arguments[0] = Value(self.fill(AS_KEY if mixes else "{0}", arguments[0].code))
        codes = [argument.code for argument in arguments] or ["*"]

        def computed(name: str, *inside: str) -> str:
            column, distinct = self.fresh().code, "DISTINCT " * (call.kind == "distinct_call")
            aliases.append(f"{name}({distinct}{', '.join(inside)}) AS {column}")
            return column

        result = computed(AGGREGATES[call.value], *codes)
        if call.value in ("stdev", "stdevp"):
            count = computed("count", codes[0])
            factor = f" * sqrt(({count} - 1.0) / {count})" * (call.value == "stdevp")
            result = f"(CASE WHEN {count} = 1 THEN 0.0 WHEN {count} > 1 THEN {result}{factor} END)"
        elif call.value in ("percentilecont", "percentiledisc"):
            # One of the values themselves keeps its type.
            is_whole = f"{computed('sum', codes[0])} IS :: INTEGER"
            if call.value == "percentilecont":
                is_whole += f" AND ({computed('count', codes[0])} - 1) * {codes[-1]} % 1 = 0"
            result = f"(CASE WHEN {is_whole} THEN toInteger({result}) ELSE {result} END)"
        elif (call.kind, call.value) == ("distinct_call", "collect"):
            result = self.fill(WITHOUT_TWINS, result)
        kinds = {"count": "number", "collect": (arguments[0].kind if arguments else "") + "[]"}
        return Value(result, kinds.get(call.value, ""))

    def _cut(self, head: str, keys: list[str], skip: Tree, limit: Tree) -> str:
        head += f" ORDER BY {', '.join(keys)}" if keys else ""
        head += f" SKIP {self.code(skip, {})}" if skip else ""
        return head + (f" LIMIT {self.code(limit, {})} " if limit else " ")

    # Writing

    def _create_clause(self, create: Tree, scope: Scope) -> str:
        calls = self._computed_first(create, scope)
        return f"{calls}CREATE {', '.join(new_pattern(self, each, scope) for each in create.parts)}"

    def _merge_clause(self, merge: Tree, scope: Scope) -> str:
        if any(e.kind == "node" and not e[0] and e.value not in scope for e in merge[0].parts):
            refuse("merge a node that has no label", "Give it one, or MATCH it first.")
        pattern, *events = merge.parts
        elements = pattern.parts[1:]
        is_bound = all(node.value in scope for node in elements[::2])
        if len(elements) > 1 and not (len(elements) == 3 and is_bound and elements[1][4].value):
            return self._merged_path(pattern, events, scope)
        code = f"MERGE {new_pattern(self, pattern, scope)}"
        for event in events:
            code += f" ON {event.value} SET {self._assignments(event, scope)}"
        return code

    def _merged_path(self, pattern: Tree, events: list[Tree], scope: Scope) -> str:
        """kglite merges only a node, or one directed relationship between two that are bound."""
        if any(event.value == "MATCH" for event in events):
            refuse(
                "use ON MATCH with this pattern",
                "MERGE each node first, and then each relationship with a direction.",
            )
        match = tree("match", "", tree("list", "", pattern), ABSENT)
        exists = self.code(tree("exists", "", tree("query", "", match)), scope)
        inner = dict(scope)
        create = f"CREATE {new_pattern(self, pattern, inner, '>')}"
        create += "".join(f" SET {self._assignments(event, inner)}" for event in events)
        once = f"{self.fresh().code} IN CASE WHEN {exists} THEN [] ELSE [1] END"
        return f"FOREACH ({once} | {create}) WITH * {self._match_clause(match, scope)} WITH *"

    def _set_clause(self, clause: Tree, scope: Scope) -> str:
        calls = self._computed_first(clause, scope)
        return f"{calls}{clause.value} {self._assignments(clause, scope)}"

    def _assignments(self, clause: Tree, scope: Scope) -> str:
        """Neo4j computes all of a run of one owner's properties before it sets the first."""
        codes = []
        for owner, group in groupby(clause.parts, _owner_of_property):
            run = list(group)
            if owner and len(run) > 1 and any(owner.value in each[1].names() for each in run[1:]):
                entries = [tree("entry", each[0].value, each[1]) for each in run]
                run = [tree("assignment", "+=", owner, tree("map", "", *entries))]
            codes += [self._assignment_of(each, scope) for each in run]
        self.changed |= {each[0].value for each in clause.parts if each[0].kind == "property"}
        return ", ".join(codes)

    def _assignment_of(self, assignment: Tree, scope: Scope) -> str:
        target, value = assignment.parts
        owner = target if target.kind == "variable" else target[0] if target.parts else ABSENT
        if owner.kind != "variable" or target.kind not in ("variable", "property", "labelled"):
            refuse(
                "change this",
                "Name the node or relationship in a WITH, and use `SET n.key = ...` or `n += map`.",
            )
        code = self.code(owner, scope)
        if target.kind == "labelled":
            return code + "".join(f":{quoted(t.value)}" for t in target[1].walk() if t.value)
        if target.kind == "property":
            code += f".{quoted(stored(target.value))}"
        elif self.value(value, scope).kind in ("node", "relationship", "row") or any(
            part.kind == "everything" or (part.kind, part.value) == ("call", "properties")
            for part in value.walk()
        ):
            refuse("copy all properties at once", "Name each, as in `SET a.text = b.text`.")
        return f"{code} {assignment.value} {self.code(value, scope)}" if value else code

    def _delete_clause(self, delete: Tree, scope: Scope) -> str:
        return f"{delete.value} {', '.join(self.code(each, scope) for each in delete.parts)}"

    def _foreach_clause(self, foreach: Tree, scope: Scope) -> str:
        head, inner = self.iteration(foreach[0], foreach[1], scope)
        return f"FOREACH ({head} | {self.query(foreach[2], inner)[0]})"


def _may_mix_numbers(key: Tree, value: Value) -> bool:
    """As `coalesce(p.score, 0)` does. A stored property is spared the cost of finding out."""
    is_choice = key.kind in ("case", "variable") or (key.kind, key.value) == ("call", "coalesce")
    return is_choice and value.kind in ("", "number")


def _owner_of_property(assignment: Tree) -> Tree:
    return assignment[0][0] if assignment[0].kind == "property" and assignment[1] else ABSENT


def _branches(query: Tree) -> list[Tree]:
    return [query] if query.kind == "query" else [*_branches(query[0]), query[1]]


def _hides(named: dict[str, Tree], expression: Tree) -> bool:
    """Whether a projection gives another meaning to a variable of the expression."""
    return any(named[name] != tree("variable", name) for name in expression.names() & named.keys())


def _alias(value: Value, name: Value) -> str:
    return name.code if name.code == value.code else f"{value.code} AS {name.code}"
