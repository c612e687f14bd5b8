"""Neo4j's functions and operators where kglite lacks them or differs, in terms of what it has.

`{0}`, `{1}` and so on are the arguments.
"""

import re

from logosdb.store.cypher.privacy import PRIVATE, PRIVATE_OF_LABEL
from logosdb.store.embedded.names import UNLABELLED, real_names
from logosdb_schema.base import PRIVATE_PREFIX

_INFINITY, _NAN = "toFloat('Infinity')", "toFloat('NaN')"

FAILURE = re.compile(r"\(logos-failure: ([^']*)")


def failure(message: str) -> str:
    """An expression that ends the query. kglite's error quotes a pattern that it cannot compile."""
    return f"(toString(rand()) =~ '(logos-failure: {message}')"


def strict(template: str, count: int, name: str) -> str:
    """kglite gives null for a value of the wrong type, where Neo4j gives an error."""
    given = " AND ".join(f"{{{place}}} IS NOT NULL" for place in range(count))
    return f"coalesce({template}, CASE WHEN {given} THEN {wrong_type(name)} END)"


def wrong_type(name: str) -> str:
    return failure(f"{name} cannot take a value of this type or form on the embedded engine.")


def typed(types: str, name: str) -> str:
    return f"CASE WHEN {{0}} IS :: {types} THEN {{0}} ELSE {wrong_type(name)} END"


def java_pattern(pattern: str) -> str:
    """In Neo4j's regular expressions, these classes hold only ASCII."""
    classes = {"w": "word", "d": "digit", "s": "space"}

    def ascii_class(found: re.Match[str]) -> str:
        name = classes.get(found[1].lower())
        return f"[[:{'^' * found[1].isupper()}{name}:]]" if name else found[0]

    return re.sub(r"\\(.)", ascii_class, pattern)


STRICT = {
    *("tolower", "toupper", "trim", "ltrim", "rtrim", "substring", "left", "right", "split"),
    *("replace", "size", "reverse", "abs", "round", "floor", "ceil", "sign", "exp", "tail"),
    *("date", "datetime", "localdatetime", "time", "localtime", "duration", "type", "nodes"),
}
"""The functions that give null only for null."""

AS_KEY = "CASE WHEN {0} IS :: FLOAT AND {0} = toInteger({0}) THEN toInteger({0}) ELSE {0} END"
"""kglite tells 1 from 1.0 when it groups."""
WITHOUT_TWINS = (
    "CASE WHEN any(_e IN {0} WHERE _e IS :: FLOAT) AND any(_e IN {0} WHERE _e IS :: INTEGER) THEN"
    " reduce(_s = [], _e IN {0} | CASE WHEN _e IN _s THEN _s ELSE _s + [_e] END) ELSE {0} END"
)
SUM = "CASE WHEN {0} IS NULL OR {1} IS NULL THEN null ELSE {0} + {1} END"
QUOTIENT = (
    "coalesce({0} / {1},"
    f" CASE WHEN {{1}} = 0 THEN coalesce({{0}} * {_INFINITY}, 1 / {{1}}) END)"
)

# kglite's own `type` is a node's first label or a relationship's type.
_PRIVATE_KEYS = " ".join(f"WHEN '{owner}' THEN {keys}" for owner, keys in PRIVATE.items())
_KEYS = real_names("keys({0})", f"NOT _k IN CASE {{0}}.type {_PRIVATE_KEYS} ELSE [] END")
_MONTHS = "duration.inMonths({0}, {1})"


def _logarithm(name: str) -> str:
    return (
        f"CASE WHEN {{0}} = 0 THEN -{_INFINITY} WHEN {{0}} < 0 THEN {_NAN} ELSE {name}({{0}}) END"
    )


def _not_negative(call: str, is_negative: str) -> str:
    error = failure("A place or a length in a text cannot be negative.")
    return f"CASE WHEN {is_negative} THEN {error} ELSE {call} END"


def _or_null(name: str, types: str) -> str:
    return f"CASE WHEN {{0}} IS :: {types} THEN {name}({{0}}) END"


def _scientific(digits: str, exponent: str) -> str:
    return (
        f"head([_d IN [{digits}] | CASE WHEN {{0}} < 0 THEN '-' ELSE '' END + left(_d, 1) + '.'"
        f" + CASE WHEN size(_d) > 1 THEN substring(_d, 1) ELSE '0' END"
        f" + 'E' + toString({exponent})])"
    )


def _with_seconds(place: int) -> str:
    return (
        f"head([_t IN [toString({{0}})] | CASE WHEN substring(_t, {place}, 1) = ':' THEN _t"
        f" ELSE left(_t, {place}) + ':00' + substring(_t, {place}) END])"
    )


_PLAIN = "toString(abs({0}))"
_SMALL = _scientific(
    f"toString(toInteger(substring({_PLAIN}, 2)))", f"size(_d) + 1 - size({_PLAIN})"
)
_LARGE = _scientific(
    f"reverse(toString(toInteger(reverse(replace({_PLAIN}, '.', '')))))",
    f"size(split({_PLAIN}, '.')[0]) - 1",
)
_TO_STRING = (
    f"CASE WHEN {{0}} IS NULL THEN null"
    f" WHEN {{0}} IS :: LIST<ANY> | MAP THEN {wrong_type('toString()')}"
    f" WHEN {{0}} IS :: ZONED DATETIME | LOCAL DATETIME THEN {_with_seconds(16)}"
    f" WHEN {{0}} IS :: ZONED TIME | LOCAL TIME THEN {_with_seconds(5)}"
    f" WHEN NOT {{0}} IS :: FLOAT THEN toString({{0}})"
    f" WHEN {{0}} <> 0 AND abs({{0}}) < 0.001 THEN {_SMALL}"
    f" WHEN abs({{0}}) >= 1e7 AND abs({{0}}) < {_INFINITY} THEN {_LARGE} ELSE toString({{0}}) END"
)
_CONVERSIONS = {
    "integer": _or_null("toInteger", "STRING | INTEGER | FLOAT | BOOLEAN"),
    "float": _or_null("toFloat", "STRING | INTEGER | FLOAT"),
    "string": "CASE WHEN NOT {0} IS :: LIST<ANY> | MAP THEN toString({0}) END",
    "boolean": "CASE WHEN {0} IS :: BOOLEAN THEN {0} WHEN {0} IS :: INTEGER THEN {0} <> 0"
    " WHEN {0} IS :: STRING THEN"
    " CASE toLower(trim({0})) WHEN 'true' THEN true WHEN 'false' THEN false END END",
}

AS_TEXT = f"CASE WHEN {{0}} IS :: FLOAT THEN {_TO_STRING} ELSE {{0}} END"
"""What is joined to a text."""
WITH_PROPERTIES = (
    "CASE WHEN {0} IS NOT NULL AND {0} IS :: STRING | INTEGER | FLOAT | BOOLEAN | LIST<ANY> THEN "
    + failure("A text, number or list has no properties. Convert a text first, as in date(...).")
    + " ELSE {0} END"
)

TEMPLATES = {
    ("labels", 1): f"[_l IN labels({{0}}) WHERE NOT (_l STARTS WITH '{PRIVATE_PREFIX}'"
    f" AND _l IN {list(PRIVATE_OF_LABEL)}) AND _l <> '{UNLABELLED}']",
    ("keys", 1): _KEYS,
    ("properties", 1): "CASE WHEN {0} IS :: MAP THEN {0} ELSE properties({0}) END",
    ("isempty", 1): f"CASE WHEN {{0}} IS :: MAP THEN size({_KEYS}) ELSE size({{0}}) END = 0",
    ("reverse", 1): "CASE WHEN {0} IS :: STRING THEN substring(reverse({0} + '.'), 1)"
    " ELSE reverse({0}) END",
    ("nullif", 2): "CASE WHEN {0} = {1} THEN null ELSE {0} END",
    ("char_length", 1): "size({0})",
    ("character_length", 1): "size({0})",
    ("lower", 1): "toLower({0})",
    ("upper", 1): "toUpper({0})",
    ("btrim", 1): "trim({0})",
    ("e", 0): "exp(1)",
    ("isnan", 1): "toString({0}) = 'NaN'",
    ("sqrt", 1): f"CASE WHEN {{0}} < 0 THEN {_NAN} ELSE sqrt({{0}}) END",
    ("log", 1): _logarithm("log"),
    ("log10", 1): _logarithm("log10"),
    ("round", 1): "floor({0} + 0.5)",
    # Neo4j rounds the decimal that it would print, so 1.005 must not count as 1.00499...
    ("round", 2): "round({0} * CASE WHEN {1} <= 9 THEN 1.0000000000000002 ELSE 1 END, {1})",
    ("round", 3): "CASE WHEN {2} = 'HALF_UP' THEN round({0} * 1.0000000000000002, {1}) ELSE "
    + failure("The embedded engine rounds only HALF_UP. Use floor() or ceil().")
    + " END",
    ("left", 2): _not_negative("left({0}, {1})", "{1} < 0"),
    ("right", 2): _not_negative("right({0}, {1})", "{1} < 0"),
    ("substring", 2): _not_negative("substring({0}, {1})", "{1} < 0"),
    ("substring", 3): _not_negative("substring({0}, {1}, {2})", "{1} < 0 OR {2} < 0"),
    ("tointeger", 1): f"toInteger({typed('STRING | INTEGER | FLOAT | BOOLEAN', 'toInteger()')})",
    ("tofloat", 1): f"toFloat({typed('STRING | INTEGER | FLOAT', 'toFloat()')})",
    ("id", 1): "toInteger(elementId({0}))",
    ("length", 1): f"CASE WHEN {{0}} IS :: STRING NOT NULL THEN {wrong_type('length()')}"
    " ELSE length({0}) END",
    ("tostring", 1): _TO_STRING,
    ("timestamp", 0): "datetime().epochMillis",
    ("toboolean", 1): _CONVERSIONS["boolean"],
    **{(f"to{name}ornull", 1): template for name, template in _CONVERSIONS.items()},
    **{
        (f"to{name}list", 1): f"[_c IN {{0}} | {template.format('_c')}]"
        for name, template in _CONVERSIONS.items()
    },
    ("duration.between", 2): f"{_MONTHS} + duration.between({{0}} + {_MONTHS}, {{1}})",
}

DURATION_PARTS = {
    "years": "{0}.months / 12",
    "quarters": "{0}.months / 3",
    "weeks": "{0}.days / 7",
    "hours": "{0}.seconds / 3600",
    "minutes": "{0}.seconds / 60",
    "monthsOfYear": "{0}.months % 12",
    "daysOfWeek": "{0}.days % 7",
    "minutesOfHour": "{0}.seconds / 60 % 60",
    "secondsOfMinute": "{0}.seconds % 60",
}

AGGREGATES = {
    **{name: name for name in ("count", "sum", "avg", "min", "max", "collect", "stdev")},
    **{"percentilecont": "percentile_cont", "percentiledisc": "percentile_disc"},
    **{name: name for name in ("median", "mode", "variance", "percentile_cont", "percentile_disc")},
    "stdevp": "stdev",
}
"""Each with kglite's name for it."""

KINDS = {
    **dict.fromkeys(["startnode", "endnode"], "node"),
    **dict.fromkeys(["size", "length", "tointeger", "tofloat", "round", "abs", "log"], "number"),
    **dict.fromkeys(["tostring", "tolower", "toupper", "substring", "left", "right"], "string"),
    **dict.fromkeys(["labels", "keys", "split"], "string[]"),
    **dict.fromkeys(["datetime", "localdatetime", "time", "localtime"], "instant"),
    "date": "date",
    "nodes": "node[]",
    "relationships": "relationship[]",
    "range": "number[]",
    "properties": "map",
}
