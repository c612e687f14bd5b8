"""Cypher 5's queries, parsed by recursive descent.

The published parsers for Python take longer to import than a query takes, or lack Cypher 5.
"""

import re
from collections.abc import Callable
from typing import NoReturn

from logosdb.errors import QueryError
from logosdb.store.cypher.tokens import Token, at, closers, dotted_name, tokens_of
from logosdb.store.cypher.tree import ABSENT, Tree, tree

_LEVELS = {
    **{"OR": 1, "XOR": 2, "AND": 3},
    **dict.fromkeys(["=", "<>", "!=", "<", ">", "<=", ">="], 5),
    **dict.fromkeys(["IN", "=~", "STARTS", "ENDS", "CONTAINS", "IS", "::"], 6),
    **{"+": 7, "-": 7, "||": 7, "*": 8, "/": 8, "%": 8, "^": 9},
}
_NOT, _COMPARISON, _PREDICATE, _SIGN = 4, 5, 6, 10
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "'": "'", '"': '"', "\\": "\\"}
_TYPE_WORDS = {"NOT", "NULL", "DATETIME", "TIME", "INTEGER", "VALUE"}


def parse(cypher: str) -> Tree:
    parser = _Queries(cypher)
    query = parser.query()
    parser.take(";")
    if parser.next.kind != "end":
        parser.fail("a clause")
    return query


def _unescaped(literal: str) -> str:
    def character(found: re.Match[str]) -> str:
        return chr(int(found[1], 16)) if found[1] else _ESCAPES.get(found[2], found[0])

    text = re.sub(r"\\(?:u([\da-fA-F]{4})|(.))", character, literal[1:-1], flags=re.DOTALL)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _Cursor:
    def __init__(self, cypher: str) -> None:
        self.cypher = cypher
        self.tokens = tokens_of(cypher)
        self.closers = closers(self.tokens)
        self.place = 0

    @property
    def next(self) -> Token:
        return at(self.tokens, self.place)

    def key(self, ahead: int = 0) -> str:
        return at(self.tokens, self.place + ahead).key

    def advance(self) -> Token:
        self.place += 1
        return at(self.tokens, self.place - 1)

    def take(self, *keys: str) -> bool:
        found = all(self.key(ahead) == key for ahead, key in enumerate(keys))
        self.place += len(keys) * found
        return found

    def expect(self, key: str) -> None:
        if not self.take(key):
            self.fail(key)

    def name(self) -> str:
        return self.advance().name if self.next.name else self.fail("a name")

    def series(self, item: Callable[[], Tree], closing: str = "") -> list[Tree]:
        if closing and self.take(closing):
            return []
        items = [item()]
        while self.take(","):
            items.append(item())
        if closing:
            self.expect(closing)
        return items

    def fail(self, expected: str) -> NoReturn:
        is_end = self.next.kind == "end"
        lines = self.cypher[: None if is_end else self.next.start].split("\n")
        found = "the end" if is_end else repr(self.next.text[:40])
        raise QueryError(
            f"Cypher syntax error at line {len(lines)}, column {len(lines[-1]) + 1}:"
            f" the embedded engine expected {expected}, and found {found}."
        )


class _Expressions(_Cursor):
    """Expressions and patterns, each of which can hold the other."""

    def query(self) -> Tree:
        raise NotImplementedError

    def after(self, *keys: str) -> Tree:
        return self.expression() if self.take(*keys) else ABSENT

    def expression(self, level: int = 0) -> Tree:
        if self.take("NOT"):
            left = tree("not", "", self.expression(_NOT))
        elif self.key() in ("-", "+"):
            sign, operand = self.advance().key, self.expression(_SIGN)
            is_number = operand.kind == "number" and operand.value[0] != "-"
            left = tree("number", "-" + operand.value) if is_number else tree("minus", "", operand)
            left = left if sign == "-" else operand
        else:
            left = self._with_suffixes(self._atom())
        compared = ABSENT
        while (found := _LEVELS.get(self.key(), 0)) > level:
            left, compared = self._operation(left, compared, found)
        return left

    def _operation(self, left: Tree, compared: Tree, level: int) -> tuple[Tree, Tree]:
        """Also returns what a further comparison would compare, as `b` in `a < b < c`."""
        operator = self.advance().key.replace("!=", "<>").replace("||", "+")
        if operator in ("IS", "::"):
            return self._test(left, operator), ABSENT
        if operator in ("STARTS", "ENDS"):
            self.expect("WITH")
            operator += " WITH"
        right = self.expression(level)
        if level != _COMPARISON:
            return tree("operation", operator, left, right), ABSENT
        comparison = tree("operation", operator, compared or left, right)
        return (tree("operation", "AND", left, comparison) if compared else comparison), right

    def _test(self, operand: Tree, operator: str) -> Tree:
        test = "IS NOT" if self.take("NOT") else "IS"
        if self.take("NULL"):
            return tree("test", f"{test} NULL", operand)
        if operator == "IS" and not self.take("TYPED"):
            self.expect("::")
        words, depth = [self.name()], 0
        while depth or self.key() in _TYPE_WORDS or self.key() in ("<", "|"):
            if self.next.kind == "end":
                self.fail(">")
            depth += (self.key() == "<") - (self.key() == ">")
            words.append(self.advance().text)
            if words[-1] == "|":
                words.append(self.name())
        return tree("test", f"{test} :: {' '.join(words)}", operand)

    def _with_suffixes(self, operand: Tree) -> Tree:
        while True:
            if self.take("."):
                operand = tree("property", self.name(), operand)
            elif self.take("["):
                low = ABSENT if self.key() == ".." else self.expression()
                if self.take(".."):
                    high = ABSENT if self.key() == "]" else self.expression()
                    operand = tree("slice", "", operand, low, high)
                elif low.kind == "string":
                    operand = tree("property", low.value, operand)
                else:
                    operand = tree("index", "", operand, low)
                self.expect("]")
            elif self.take(":"):
                operand = tree("labelled", "", operand, self._labels())
            else:
                return operand

    def _atom(self) -> Tree:
        kind, key = self.next.kind, self.key()
        if kind == "string":
            return tree("string", _unescaped(self.advance().text))
        if kind in ("number", "parameter") or key in ("TRUE", "FALSE", "NULL"):
            text = self.advance().text
            return tree("constant", key) if key else tree(kind, text)
        if self._is_pattern(self.place):
            return tree("exists", "", self._matching(self._pattern(), ABSENT))
        if self.take("("):
            inner = self.expression()
            self.expect(")")
            return inner
        if self.take("["):
            return self._bracketed()
        if key == "{":
            return self._map()
        return self._case() if self.take("CASE") else self._named()

    def _named(self) -> Tree:
        if not self.next.name:
            self.fail("an expression")
        if self.key() in ("EXISTS", "COUNT", "COLLECT") and self.key(1) == "{":
            return self._subquery()
        name, after = dotted_name(self.tokens, self.place)
        if at(self.tokens, after).key == "(":
            self.place = after + 1
            return self._call(name.lower())
        variable = tree("variable", self.name())
        if not self.take("{"):
            return variable
        return tree("projection", "", variable, *self.series(lambda: self._selector(variable), "}"))

    def _subquery(self) -> Tree:
        kind = self.advance().key.lower()
        self.expect("{")
        if self.key() == "(" or self.key(1) == "=":
            patterns = tree("list", "", *self.series(self._pattern))
            body = tree("query", "", tree("match", "", patterns, self.after("WHERE")))
        else:
            body = self.query()
        self.expect("}")
        return tree(kind, "", body)

    def _matching(self, pattern: Tree, where: Tree) -> Tree:
        return tree("query", "", tree("match", "", tree("list", "", pattern), where))

    def _call(self, name: str) -> Tree:
        if name == "count" and self.take("*", ")"):
            return tree("call", name)
        if name in ("all", "any", "none", "single"):
            variable, source = self._iteration()
            found = tree("quantifier", name, variable, source, self.after("WHERE"))
        elif name == "reduce":
            total = tree("variable", self.name())
            first = self.after("=")
            self.expect(",")
            found = tree("reduce", "", total, first, *self._iteration(), self.after("|"))
        else:
            kind = "distinct_call" if self.take("DISTINCT") else "call"
            return tree(kind, name, *self.series(self.expression, ")"))
        self.expect(")")
        return found

    def _iteration(self) -> tuple[Tree, Tree]:
        variable = tree("variable", self.name())
        self.expect("IN")
        return variable, self.expression()

    def _bracketed(self) -> Tree:
        if self.next.name and self.key(1) == "IN":
            parts = (*self._iteration(), self.after("WHERE"), self.after("|"))
            found = tree("comprehension", "", *parts)
        elif self._is_pattern(self.place + 2 * (self.key(1) == "=")):
            body = self._matching(self._pattern(), self.after("WHERE"))
            found = tree("pattern_comprehension", "", body, self.after("|"))
        else:
            return tree("list", "", *self.series(self.expression, "]"))
        self.expect("]")
        return found

    def _map(self) -> Tree:
        self.expect("{")
        return tree("map", "", *self.series(self._entry, "}"))

    def _entry(self) -> Tree:
        key = self.name()
        self.expect(":")
        return tree("entry", key, self.expression())

    def _selector(self, owner: Tree) -> Tree:
        if self.take(".", "*"):
            return tree("everything")
        if self.take("."):
            return tree("entry", key := self.name(), tree("property", key, owner))
        if self.key(1) == ":":
            return self._entry()
        return tree("entry", key := self.name(), tree("variable", key))

    def _case(self) -> Tree:
        subject = ABSENT if self.key() == "WHEN" else self.expression()

        def test() -> Tree:
            if subject and (level := _LEVELS.get(self.key(), 0)) in (_COMPARISON, _PREDICATE):
                return self._operation(subject, ABSENT, level)[0]
            value = self.expression()
            return tree("operation", "=", subject, value) if subject else value

        branches = []
        while self.take("WHEN"):
            tests = self.series(test)
            self.expect("THEN")
            outcome = self.expression()
            branches += [tree("when", "", each, outcome) for each in tests]
        otherwise = self.after("ELSE")
        self.expect("END")
        return tree("case", "", *branches, otherwise)

    def _labels(self) -> Tree:
        found = self._all_labels()
        while self._is_label_bar():
            self.advance()
            self.take(":")
            found = tree("OR", "", found, self._all_labels())
        return found

    def _is_label_bar(self) -> bool:
        """In `[x IN xs WHERE x:Page | x.url]` the bar ends the condition."""
        if self.key() != "|" or self.key(2) in (".", "(", "[", "+"):
            return False
        if self.key(2) != "]":
            return self.key(1) in (":", "!", "(") or bool(at(self.tokens, self.place + 1).name)
        opening = next((a for a, b in self.closers.items() if b == self.place + 2), 0)
        return at(self.tokens, opening - 1).key == "-"

    def _all_labels(self) -> Tree:
        found = self._label()
        while self.take("&") or self.take(":"):
            found = tree("AND", "", found, self._label())
        return found

    def _label(self) -> Tree:
        if self.take("!"):
            return tree("NOT", "", self._label())
        if not self.take("("):
            return tree("label", self.name())
        inner = self._labels()
        self.expect(")")
        return inner

    def _is_pattern(self, place: int) -> bool:
        if at(self.tokens, place).key != "(" or place not in self.closers:
            return False
        keys = [at(self.tokens, self.closers[place] + n).key or " " for n in range(1, 5)]
        return "".join(keys).startswith(("-[", "--(", "-->", "<-[", "<--"))

    def _pattern(self) -> Tree:
        """Its value is the path's variable, and its first part says which paths are wanted."""
        variable = ""
        if self.key(1) == "=":
            variable = self.name()
            self.advance()
        if self.key() in ("SHORTESTPATH", "ALLSHORTESTPATHS"):
            selector = tree("selector", self.advance().text)
            self.expect("(")
            elements = self._elements()
            self.expect(")")
            return tree("pattern", variable, selector, *elements)
        selector = ABSENT
        if self.take("ALL", "SHORTEST"):
            selector = tree("keyword_selector", "allShortestPaths")
        elif self.take("ANY", "SHORTEST"):
            selector = tree("keyword_selector", "shortestPath")
        elif self.take("SHORTEST"):
            if self.next.text != "1":
                self.fail("1")
            self.advance()
            selector = tree("keyword_selector", "shortestPath")
        return tree("pattern", variable, selector, *self._elements())

    def _elements(self) -> list[Tree]:
        elements = [self._node()]
        while self.key() == "-" or (self.key(), self.key(1)) == ("<", "-"):
            elements += [self._relationship(), self._node()]
        return elements

    def _node(self) -> Tree:
        self.expect("(")
        if self.key() == "(":
            raise QueryError(
                "The embedded engine cannot repeat a group in a pattern."
                " Repeat one relationship, as in `-[:LINKS_TO*1..3]->`."
            )
        node = tree("node", *self._head(), *self._conditions())
        self.expect(")")
        return node

    def _head(self) -> tuple[str, Tree]:
        variable = self.name() if self.next.name and self.key() != "WHERE" else ""
        return variable, self._labels() if self.take(":") else ABSENT

    def _conditions(self) -> tuple[Tree, Tree]:
        properties = self._map() if self.key() == "{" else ABSENT
        if self.next.kind == "parameter":
            properties = self._atom()
        return properties, self.after("WHERE")

    def _relationship(self) -> Tree:
        """Its parts are the types, the map, the condition, the range and the direction."""
        arrow = "<" if self.take("<") else ""
        self.expect("-")
        head, hops, conditions = ("", ABSENT), ABSENT, (ABSENT, ABSENT)
        if self.take("["):
            head = self._head()
            hops = self._range("..", "1") if self.take("*") else ABSENT
            conditions = self._conditions()
            self.expect("]")
        self.expect("-")
        arrow += ">" if self.take(">") else ""
        if self.take("{"):
            hops = self._range(",", "0")
            self.expect("}")
        elif self.key() in ("+", "*"):
            hops = tree("range", "1.." if self.advance().key == "+" else "0..")
        return tree("relationship", *head, *conditions, hops, tree("arrow", arrow))

    def _range(self, separator: str, least: str) -> Tree:
        low = high = self.advance().text if self.next.kind == "number" else ""
        if self.take(separator):
            high = self.advance().text if self.next.kind == "number" else ""
        return tree("range", f"{low or least}..{high}")


class _Queries(_Expressions):
    def query(self) -> Tree:
        found = self._clauses()
        while self.take("UNION"):
            operator = "UNION ALL" if self.take("ALL") else "UNION"
            self.take("DISTINCT")
            found = tree("union", operator, found, self._clauses())
        return found

    def _clauses(self) -> Tree:
        clauses = [self._clause()]
        while self.next.kind == "word" and self.key() != "UNION":
            if clauses[-1].kind == "return":
                self.fail("the end")
            clauses.append(self._clause())
        return tree("query", "", *clauses)

    def _clause(self) -> Tree:
        optional = "OPTIONAL " if self.take("OPTIONAL") else ""
        if self.take("MATCH"):
            return tree("match", optional, self._list(self._pattern), self.after("WHERE"))
        if self.take("CALL"):
            return self._subquery_call(optional) if self.key() in ("{", "(") else self._procedure()
        if self.key() in ("WITH", "RETURN"):
            return self._projection(self.advance().key.lower())
        if self.take("UNWIND"):
            source = self.expression()
            self.expect("AS")
            return tree("unwind", self.name(), source)
        if self.take("LOAD", "CSV"):
            headers = "WITH HEADERS" if self.take("WITH", "HEADERS") else ""
            source = self.after("FROM")
            self.expect("AS")
            row = tree("variable", self.name())
            return tree("load", headers, source, row, self.after("FIELDTERMINATOR"))
        return tree("finish") if self.take("FINISH") else self._update()

    def _list(self, item: Callable[[], Tree]) -> Tree:
        return tree("list", "", *self.series(item))

    def _update(self) -> Tree:
        if self.take("CREATE") or self.take("INSERT"):
            return tree("create", "", *self.series(self._pattern))
        if self.take("MERGE"):
            parts = [self._pattern()]
            while self.take("ON"):
                event = self.advance().key
                self.expect("SET")
                parts.append(tree("on", event, *self.series(self._assignment)))
            return tree("merge", "", *parts)
        if self.key() in ("SET", "REMOVE"):
            return tree("set", self.advance().key, *self.series(self._assignment))
        if self.take("DETACH", "DELETE"):
            return tree("delete", "DETACH DELETE", *self.series(self.expression))
        if self.take("DELETE") or self.take("NODETACH", "DELETE"):
            return tree("delete", "DELETE", *self.series(self.expression))
        if not self.take("FOREACH", "("):
            self.fail("a clause")
        iteration = self._iteration()
        self.expect("|")
        body = self._clauses()
        self.expect(")")
        return tree("foreach", "", *iteration, body)

    def _assignment(self) -> Tree:
        target = self._with_suffixes(self._atom())
        if self.key() in ("=", "+="):
            return tree("assignment", self.advance().key, target, self.expression())
        return tree("assignment", "", target, ABSENT)

    def _subquery_call(self, optional: str) -> Tree:
        imports = ABSENT
        if self.take("("):
            imports = tree("list", "", *self.series(self._item, ")"))
        self.expect("{")
        body = self.query()
        self.expect("}")
        if self.key() == "IN":
            raise QueryError(
                "The embedded engine commits a statement as a whole. Leave out IN TRANSACTIONS."
            )
        return tree("subquery", optional, imports, body)

    def _procedure(self) -> Tree:
        name, self.place = dotted_name(self.tokens, self.place)
        arguments = tree("list", "", *(self.series(self.expression, ")") if self.take("(") else ()))
        yielded = self._list(self._item) if self.take("YIELD") else ABSENT
        return tree("procedure", name, arguments, yielded, self.after("WHERE"))

    def _projection(self, kind: str) -> Tree:
        distinct = "DISTINCT " if self.take("DISTINCT") else ""
        items = self._list(self._item)
        order = self._list(self._sort_key) if self.take("ORDER", "BY") else ABSENT
        skip, limit = self.after("SKIP") or self.after("OFFSET"), self.after("LIMIT")
        where = self.after("WHERE") if kind == "with" else ABSENT
        return tree(kind, distinct, items, order, skip, limit, where)

    def _item(self) -> Tree:
        """Its value is the name that later clauses know it by."""
        if self.take("*"):
            return tree("everything")
        start, value = self.next.start, self.expression()
        text = self.cypher[start : self.tokens[self.place - 1].end]
        name = self.name() if self.take("AS") else value.value if value.kind == "variable" else ""
        return Tree("item", name, (value,), text)

    def _sort_key(self) -> Tree:
        value = self.expression()
        descends = self.take("DESC") or self.take("DESCENDING")
        if not descends and not self.take("ASC"):
            self.take("ASCENDING")
        return tree("sort", " DESC" if descends else "", value)
