"""The labels and properties that are ours alone, and keeping them out of Neo4j's answers."""

from logosdb.store.cypher.text import quoted
from logosdb.store.cypher.tokens import Token, at, closers, edited, tokens_of
from logosdb.store.engine import Row
from logosdb_schema.graph import NODES, RELATIONSHIPS

PRIVATE_OF_LABEL = {node.private_label(): sorted(node.private_properties()) for node in NODES}
PRIVATE_OF_TYPE = {kind.name: sorted(kind.private_properties()) for kind in RELATIONSHIPS}
PRIVATE = {owner: keys for owner, keys in (PRIVATE_OF_LABEL | PRIVATE_OF_TYPE).items() if keys}
HIDDEN = "logos-hidden:"
"""Cypher cannot take a key out of a map. So a null under this prefix marks the key as gone."""

_X = "`logos-x`"
_OWNERS = {owner: f"{_X} IS :: NODE | RELATIONSHIP AND {_X}:{quoted(owner)}" for owner in PRIVATE}


def _by_owner(outcomes: dict[str, str], otherwise: str) -> str:
    branches = (f"WHEN {_OWNERS[owner]} THEN {outcome}" for owner, outcome in outcomes.items())
    return f"CASE {' '.join(branches)} ELSE {otherwise} END"


def _without(keys: list[str]) -> str:
    nulls = ", ".join(f"{quoted(key)}: null, {quoted(HIDDEN + key)}: null" for key in keys)
    return f"{_X} {{.*, {nulls}}}"


_PRIVATE_KEYS = _by_owner({owner: str(keys) for owner, keys in PRIVATE.items()}, "[]")
_PUBLIC_KEYS = (
    f"[`logos-k` IN keys({_X}) WHERE NOT (`logos-k` STARTS WITH '{HIDDEN}'"
    f" OR '{HIDDEN}' + `logos-k` IN keys({_X})"
    f" OR `logos-k` IN {_PRIVATE_KEYS})]"
)
_PUBLIC_MAP = _by_owner({o: _without(keys) for o, keys in PRIVATE.items()}, f"properties({_X})")
# What goes before and after the argument. In a list beside 0, it passes any check of its type.
_CALLS = {
    "LABELS": ("[`logos-l` IN labels(", f") WHERE NOT `logos-l` IN {list(PRIVATE_OF_LABEL)}]"),
    "KEYS": (f"[{_X} IN [(", f"), 0][..1] | {_PUBLIC_KEYS}][0]"),
    "PROPERTIES": (f"[{_X} IN [ (", f"), 0][..1] | {_PUBLIC_MAP}][0]"),
}


def _private_keys_entry(tokens: list[Token], place: int, ends: dict[int, int]) -> str:
    """What follows the `.*` of a map projection, to list the keys that are not to be shown."""
    if (at(tokens, place - 1).key, tokens[place].key) != (".", "*"):
        return ""
    opening = max((start for start, end in ends.items() if start < place < end), default=0)
    owner = at(tokens, opening - 1)
    if not owner.name or tokens[opening].key != "{":
        return ""
    return f", {quoted(HIDDEN)}: [{_X} IN [{owner.text}, 0][..1] | {_PRIVATE_KEYS}][0]"


def hidden_keys(properties: Row) -> set[str]:
    """The keys of a map in a `PublicQuery`'s answer that are marks, or are marked as gone."""
    marks = {key for key in properties if key.startswith(HIDDEN)}
    return {*marks, *(key.removeprefix(HIDDEN) for key in marks), *properties.get(HIDDEN, ())}


class PublicQuery:
    """A query in which `labels`, `keys` and `properties` give nothing private."""

    def __init__(self, cypher: str, *, write: bool) -> None:
        tokens = tokens_of(cypher)
        ends, edits = closers(tokens), []
        self._originals: dict[str, str] = {}
        for place, token in enumerate(tokens):
            is_call = at(tokens, place + 1).key == "(" and place + 1 in ends
            if token.key in _CALLS and is_call and at(tokens, place - 1).key not in (".", ":"):
                before, after = _CALLS[token.key]
                opening, closing = tokens[place + 1], tokens[ends[place + 1]]
                edits += [(token.start, opening.end, before), (closing.start, closing.end, after)]
                self._originals |= {before: cypher[token.start : opening.end], after: ")"}
            elif not write and (entry := _private_keys_entry(tokens, place, ends)):
                edits.append((token.end, token.end, entry))
                self._originals[entry] = ""
        self.written = cypher
        self.cypher = edited(cypher, edits)

    def is_ours(self, notice: str) -> bool:
        """Whether a notice is about a name that the user did not write."""
        return any(f"`{name}`" in notice and name not in self.written for name in PRIVATE)

    def as_written(self, text: str) -> str:
        """A column's name or a message, with the user's words in the place of ours."""
        for ours, theirs in self._originals.items():
            text = text.replace(ours, theirs)
        return text
