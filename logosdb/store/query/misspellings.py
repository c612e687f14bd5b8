"""A misspelt property is no error in Cypher: it is null."""

from collections.abc import Iterator
from difflib import get_close_matches

from logosdb.store.cypher.tokens import Token, at
from logosdb.store.engine import Run
from logosdb_schema.graph import NODES, RELATIONSHIPS

_KINDS = {node.__name__: node for node in NODES} | {kind.name: kind for kind in RELATIONSHIPS}
_LABELS = {node.__name__ for node in NODES}


def misspelt_properties(run: Run, tokens: list[Token]) -> Iterator[str]:
    """A caution for each name that is close to one of ours, and that users have not set."""
    for label, name in dict.fromkeys(_properties(tokens)):
        own = _KINDS[label].model_fields
        public = own.keys() - _KINDS[label].private_properties()
        if name in own or not name.isidentifier():
            continue
        if meant := get_close_matches(name.lower(), public, n=1, cutoff=0.75):
            pattern = f"(it:{label})" if label in _LABELS else f"()-[it:{label}]->()"
            if not run(f"MATCH {pattern} WHERE it.`{name}` IS NOT NULL RETURN 1 LIMIT 1"):
                yield f"No {label} has the property {name!r}. Did you mean {meant[0]!r}?"


def _properties(tokens: list[Token]) -> Iterator[tuple[str, str]]:
    """The label and the name in each `p.name`, after a pattern `(p:Label` or `[p:TYPE`."""
    labels = {}
    for place, token in enumerate(tokens):
        sign, name = at(tokens, place + 1).key, at(tokens, place + 2).name
        if sign == ":" and name in _KINDS and at(tokens, place - 1).key in ("(", "["):
            labels[token.name] = name
        elif sign == "." and token.name and token.name in labels:
            yield labels[token.name], name
