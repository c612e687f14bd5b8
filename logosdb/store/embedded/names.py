"""The names under which kglite stores properties.

kglite answers a missing `type` or `label` with a node's label, invents an `id` and a `title`, and
takes `name` and `title` for one another. So nothing is stored under those names. They get a prefix
on the way in, in maps too, and lose it on the way out. Only our own nodes keep their `id` as it is,
since kglite finds a node by that.
"""

from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from logosdb.store.cypher.privacy import PRIVATE_OF_LABEL
from logosdb.store.cypher.text import quoted
from logosdb.store.cypher.tokens import CLOSING, OPENING, Token, at, closers, edited, tokens_of

PREFIX = "logos__"
RESERVED: tuple[str, ...] = ("id", "type", "label", "name", "title", "node_type", "connection_type")
RESERVED += ("start", "end", "start_id", "end_id")  # which it invents for a relationship
UNLABELLED = PREFIX + "unlabelled"
"""The label of a node that has none, or kglite would call it `Node`."""

Edit = tuple[int, int, str]


def stored(name: str) -> str:
    return PREFIX + name if name in RESERVED else name


def stored_value(value: Any, *, ids: bool = True) -> Any:
    if isinstance(value, dict):
        return {
            stored(key) if ids or key != "id" else key: stored_value(item, ids=ids)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [
            stored_value(item, ids=ids) if isinstance(item, dict | list | tuple) else item
            for item in value
        ]
    return value


def stored_key(key: str) -> str:
    """Cypher for the stored name of the property whose name is the expression `key`."""
    return f"CASE WHEN {key} IN {list(RESERVED)} THEN '{PREFIX}' + {key} ELSE {key} END"


def real_names(keys: str, condition: str = "true") -> str:
    """Cypher for the real names of the stored `keys`. In the condition, `_k` is a key."""
    name = f"CASE WHEN _k STARTS WITH '{PREFIX}' THEN substring(_k, {len(PREFIX)}) ELSE _k END"
    return f"[_k IN {keys} WHERE NOT _k IN {list(RESERVED)} AND {condition} | {name}]"


class OwnStatement(NamedTuple):
    """Going through large parameters and results takes time, so it says where that is needed."""

    cypher: str
    reads_maps: bool
    assigns_maps: bool
    """Then an `id` in a parameter's map may be a user's, and gets the prefix too."""
    makes_maps: bool


@lru_cache(maxsize=512)
def own_statement(cypher: str) -> OwnStatement:
    """One of our own statements, with the names as they are stored."""
    renamer = _Renamer(tokens_of(cypher))
    edits = [edit for place in range(len(renamer.tokens)) if (edit := renamer.edit(place))]
    assigns = renamer.assigns_maps
    return OwnStatement(
        edited(cypher, edits), renamer.reads_maps or assigns, assigns, renamer.makes_maps
    )


class _Renamer:
    """Is shown each token in turn."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self._ends = closers(tokens)
        self._entities = {
            token.name
            for place, token in enumerate(tokens)
            if token.name
            and self._key(place - 1) in ("(", "[")
            and _is_in_pattern(tokens, place, self._ends)
        }
        self._brackets: list[int] = []
        self._clause = ""
        self.assigns_maps = any(_assigns_map(tokens, place) for place in range(len(tokens)))
        self.reads_maps = self.makes_maps = False

    def _key(self, place: int) -> str:
        return at(self.tokens, place).key

    def edit(self, place: int) -> Edit | None:
        token, before, after = self.tokens[place], self._key(place - 1), self._key(place + 1)
        if token.key in OPENING:
            self._brackets.append(place)
        elif token.key in CLOSING:
            del self._brackets[-1:]
        elif token.key in ("CREATE", "MATCH", "MERGE", "SET", "WITH", "RETURN", "FOR"):
            self._clause = token.key
        is_in_map = bool(self._brackets) and self._key(self._brackets[-1]) == "{"
        is_selector = is_in_map and before == "." and self._key(place - 2) in ("{", ",")
        self.makes_maps |= is_selector or (token.key, after) == ("PROPERTIES", "(")
        if token.name in RESERVED and is_in_map and before in ("{", ",") and after == ":":
            return self._entry(place)
        if token.name in RESERVED and before == ".":
            return self._access(place, is_selector=is_selector)
        if (self._key(place - 2), before) == ("CREATE", "(") and token.name:
            is_alone = after == ")" and self._key(place + 2) not in ("-", "<")
            if after == "{" or is_alone:
                return token.end, token.end, f":{quoted(UNLABELLED)}"
        return self._dynamic(place)

    def _access(self, place: int, *, is_selector: bool) -> Edit | None:
        token, owner = self.tokens[place], at(self.tokens, place - 2)
        is_entity = owner.name in self._entities or owner.key == ")"
        if token.name == "id" and (is_selector or is_entity or not self.assigns_maps):
            return None
        self.reads_maps |= not is_entity
        return token.start, token.end, quoted(stored(token.name))

    def _entry(self, place: int) -> Edit | None:
        token = self.tokens[place]
        name = quoted(stored(token.name))
        opening = self._brackets[-2] if len(self._brackets) > 1 else -1
        head = self.tokens[opening : self._brackets[-1]] if self._key(opening) in ("(", "[") else []
        labels = [label.name for colon, label in pairwise(head) if colon.key == ":"]
        is_created = self._clause == "CREATE" and bool(head)
        is_users = bool(labels or is_created) and not PRIVATE_OF_LABEL.keys() & labels
        if token.name == "id" and not is_users:
            return None
        if token.name == "title" and is_created and head[0].key == "(":
            # A null spares kglite inventing a title, which takes time and room.
            name = "title" if self._key(place + 2) == "NULL" else f"title: null, {name}"
        self.makes_maps |= not labels
        return token.start, token.end, name

    def _dynamic(self, place: int) -> Edit | None:
        """For `keys(n)` and `n[key]`, whose names are not known until the statement runs."""
        if self._ends.get(place + 1) != place + 3:
            return None
        token, bracket, inner, closing = self.tokens[place : place + 4]
        if (token.key, bracket.key) == ("KEYS", "(") and inner.name in self._entities:
            return token.start, closing.end, real_names(f"keys({inner.text})")
        if token.name in self._entities and bracket.key == "[" and inner.kind != "number":
            return inner.start, inner.end, stored_key(inner.text)
        return None


def _is_in_pattern(tokens: list[Token], place: int, ends: dict[int, int]) -> bool:
    around = at(tokens, place - 2).key, at(tokens, ends.get(place - 1, place) + 1).key
    if tokens[place - 1].key == "[":
        return around == ("-", "-")
    follows = at(tokens, place + 1).key
    is_linked = around[0] in ("MATCH", "CREATE", ">", "-") or around[1] in ("-", "<")
    return follows in (":", "{") or (follows == ")" and is_linked)


def _assigns_map(tokens: list[Token], place: int) -> bool:
    target = at(tokens, place - 2).key
    return tokens[place].key == "+=" or (tokens[place].key == "=" and target == "SET")
