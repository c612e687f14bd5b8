"""Users' queries that kglite would answer wrongly without a word: mended, or else refused."""

import re

from logosdb.errors import QueryError
from logosdb.store.cypher_text import code_only

# kglite cuts `*` off at 10 hops, so patterns get a bound that no path reaches.
_MANY_HOPS = 99_999_989
_OPEN_RANGE = re.compile(
    r"-\s*\[[\w\s:|!&]*\*\s*(?P<low>\d*\s*\.\.)?(?=\s*(?:[\]{]|WHERE\b))", re.IGNORECASE
)
_ADDED_BOUND = re.compile(rf"(?<=\*)1\.\.{_MANY_HOPS}|{_MANY_HOPS}")
_MAP_PROJECTION = re.compile(r"(?!(?:EXISTS|COUNT|COLLECT)\b)(\w+)\s*\{[^{}]*\}", re.IGNORECASE)

_INSIDE = r"[\w\s:|!&*.]*+(?:\{[^{}]*+\})?\s*+"
_NODE = rf"\({_INSIDE}\)"
_PATH = re.compile(rf"{_NODE}(?:\s*+<?-(?:\[{_INSIDE}\])?->?\s*+{_NODE})*+")
_CLAUSE = re.compile(r"\b(?:(CREATE|INSERT|MERGE)|MATCH|WHERE|WITH|RETURN)\b", re.IGNORECASE)
_PROPERTY_AS_VALUE = re.compile(r"[{,]\s*\w+\s*:\s*(\w+)\s*\.\s*(\w+)")


def mended(cypher: str) -> str:
    """The query with a maximum in each variable-length pattern that has none."""
    code = code_only(cypher)
    _refuse_unbound_values(code)
    for found in reversed(list(_OPEN_RANGE.finditer(code))):
        maximum = str(_MANY_HOPS) if found["low"] else f"1..{_MANY_HOPS}"
        cypher = cypher[: found.end()] + maximum + cypher[found.end() :]
    return cypher


def column_name(column: str) -> str:
    """The name that Neo4j gives to a column of the mended query."""
    projection = _MAP_PROJECTION.fullmatch(column)
    return projection[1] if projection else _ADDED_BOUND.sub("", column)


def _refuse_unbound_values(code: str) -> None:
    """In a pattern's map, a property of a relationship or of the same pattern reads as null."""
    relationships = set(re.findall(r"-\s*\[\s*(\w+)", code))
    for path in _PATH.finditer(code):
        for variable, name in _PROPERTY_AS_VALUE.findall(path[0]):
            before = code[: path.start()]
            clauses = _CLAUSE.findall(before)
            is_new = not re.search(rf"\b{variable}\b", before)
            if (variable in relationships or is_new) and not (clauses and clauses[-1]):
                raise QueryError(
                    f"The embedded engine cannot match on {variable}.{name} inside a pattern's"
                    " {...}. Move that comparison to a WHERE."
                )
