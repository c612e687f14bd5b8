"""A page's JSON-LD, microdata and Open Graph as flat items."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from selectolax.lexbor import LexborNode

from logosdb.dom.embedded_json import Number, json_ld
from logosdb.dom.link_elements import base_url
from logosdb.dom.tree import Source
from logosdb.errors import PageLimitError
from logosdb.page_data.microdata import Microdata
from logosdb_schema.page_data import Syntax

Object = dict[str, Any]

_VOCABULARY = re.compile(r"^(?:https?://(?:www\.)?(?:schema|data-vocabulary)\.org/|schema:)")
_OPEN_GRAPH = re.compile(r"(?:og|article|book|profile|music|video|product):.+", re.IGNORECASE)
_MOST_VALUES = 1_000_000
_EXACT_DIGITS = 15


class Item(NamedTuple):
    syntax: Syntax
    types: list[str]
    properties: Object


@dataclass
class PageItems:
    items: list[Item] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)


def page_items(wanted: frozenset[str], page: tuple[str, Source]) -> PageItems:
    """The top-level items; or those at any depth that have a `wanted` type, in lower case."""
    url, source = page
    found, root = PageItems(), source.parse()
    scripts = list(json_ld(root))
    if len(scripts) < sum(bool(it.text().strip()) for it in root.css('script[type*="ld+json" i]')):
        found.refusals.append("JSON-LD that is no JSON")
    readers: dict[Syntax, Iterator[Object]] = {
        "json-ld": _top_objects(scripts),
        "microdata": Microdata(root, base_url(root, url, "utf-8")).items(),
        "opengraph": _open_graph(root),
    }
    for syntax, reader in readers.items():
        try:
            tops = list(reader)
            flattener = _Flattener(tops)
            for each in flattener.of_types(wanted) if wanted else tops:
                found.items.append(Item(syntax, _types(each), flattener.properties(each)))
        except PageLimitError as error:
            found.refusals.append(str(error))
    return found


def _top_objects(data: Any) -> Iterator[Object]:
    if isinstance(data, list):
        for each in data:
            yield from _top_objects(each)
    elif isinstance(data, dict):
        if data.keys() - {"@context", "@graph", "@id"}:
            yield {name: value for name, value in data.items() if name != "@graph"}
        yield from _top_objects(data.get("@graph"))


def _open_graph(root: LexborNode) -> Iterator[Object]:
    values: dict[str, list[str]] = {}
    for meta in root.css("meta[content]"):
        attributes = meta.attributes
        name = (attributes.get("property") or attributes.get("name") or "").strip()
        if _OPEN_GRAPH.fullmatch(name) and (content := (attributes["content"] or "").strip()):
            name = name.lower().removeprefix("og:").replace(":", ".")
            values.setdefault(name, []).append(content)
    if values:
        yield {"@type": values.pop("type", ["website"])[:1], **values}  # the protocol's default


def _types(item: Object) -> list[str]:
    stated = item.get("@type")
    names = stated if isinstance(stated, list) else [stated]
    return [_VOCABULARY.sub("", name) for name in names if isinstance(name, str)]


class _Flattener:
    def __init__(self, tops: list[Object]) -> None:
        self._tops, self._values = tops, 0
        self._by_id = {
            it["@id"]: it
            for it in self._objects()
            if isinstance(it.get("@id"), str) and len(it) > 1
        }

    def _objects(self) -> Iterator[Object]:
        pending: list[Any] = [self._tops]
        while pending:
            self._spend(1)
            if isinstance(value := pending.pop(), dict):
                yield value
                pending += [it for name, it in value.items() if name != "@context"][::-1]
            elif isinstance(value, list):
                pending += value[::-1]

    def of_types(self, wanted: frozenset[str]) -> list[Object]:
        return [it for it in self._objects() if wanted & {name.lower() for name in _types(it)}]

    def properties(self, item: Object) -> Object:
        return self._flat({name: it for name, it in item.items() if name != "@type"}, "", True)

    def _flat(self, value: Any, path: str, follows: bool) -> Object:
        """By path. A reference by `@id` is followed once, as such references often form circles."""
        self._spend(1 + len(path) // 100)
        if isinstance(value, list):
            return self._side_by_side([self._flat(each, path, follows) for each in value])
        if not isinstance(value, dict):
            return {} if value in (None, "") else {path: _plain(value)}
        if follows and path and value.keys() == {"@id"} and isinstance(value["@id"], str):
            value, follows = self._by_id.get(value["@id"], value), False
        flat: Object = {}
        for name, each in value.items():
            if name in ("@value", "@list", "@set") and path:
                flat |= self._flat(each, path, follows)
            elif name != "@context":
                own = _VOCABULARY.sub("", name)
                each = _types(value) if name == "@type" else each
                flat |= self._flat(each, f"{path}.{own}" if path else own, follows)
        return flat

    def _side_by_side(self, members: list[Object]) -> Object:
        """Lists of one length, so that the second price goes with the second currency."""
        members = [member for member in members if member]
        if len(members) == 1:
            return members[0]
        paths = dict.fromkeys(path for member in members for path in member)
        self._spend(len(paths) * len(members))
        return {path: [member.get(path) for member in members] for path in paths}

    def _spend(self, values: int) -> None:
        self._values += values
        if self._values > _MOST_VALUES:
            raise PageLimitError(f"metadata of more than {_MOST_VALUES:,} values")


def _plain(value: Any) -> Any:
    """A number stays text where a spreadsheet would round it."""
    if not isinstance(value, Number):
        return value
    if (len(value) > _EXACT_DIGITS and "." not in value) or "e" in value.lower() or len(value) > 30:
        return str(value)
    return float(value) if "." in value else int(value)


def type_names(names: list[str]) -> list[str]:
    """As items have them, also where a user gave a type's whole URL."""
    return _types({"@type": names})
