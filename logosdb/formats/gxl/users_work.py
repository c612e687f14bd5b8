"""Users' labels, properties, nodes and relationships in GXL: written, and read again.

Those of pages, other targets and links are two attributes of theirs. All else is in a last graph.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from typing import Any
from xml.etree.ElementTree import Element

from pydantic import TypeAdapter

from logosdb.formats.gxl.markup import attr, edge, enum, node, open_graph, string, value
from logosdb.formats.gxl.parser import GxlError
from logosdb.formats.gxl.values import Attributes, name_of, type_name
from logosdb.row_text import to_json
from logosdb.store.additions.detached import Addition
from logosdb.store.additions.places import KINDS, MODEL_NODES, Place
from logosdb.store.additions.relationships import BY_NAME, would_be_ours
from logosdb.store.additions.renames import PageKeys
from logosdb.store.engine import Row
from logosdb.store.users_work.reader import Holder, UsersRelationship, UsersWork
from logosdb_schema.graph import NODES

ROLE = "additions"

_PARSERS: dict[str, Callable[[str], Any]] = {
    **{kind.__name__: kind.fromisoformat for kind in (date, datetime, time)},
    "json": json.loads,
}
FORMS = tuple(_PARSERS)
"""Of values for which GXL has no type."""
_PRIVATE_LABELS = {kind.private_label() for kind in NODES}
_Where = tuple[Place, str | None, str | None, dict[str, PageKeys]]


def added_attrs(labels: Sequence[str], properties: Row) -> str:
    pairs = "".join(f"<tup>{string(name)}{_value(it)}</tup>" for name, it in properties.items())
    return attr("Labels", value(list(labels))) * bool(labels) + attr(
        "Properties", f"<set>{pairs}</set>"
    ) * bool(properties)


def _value(it: Any) -> str:
    items = it if isinstance(it, list) else [it]
    kinds = set(map(type, items))
    if kinds <= {str, int, float, bool}:
        return value(it)
    if len(kinds) == 1 and (form := kinds.pop().__name__) in _PARSERS:
        texts = [item.isoformat() for item in items]
        return value(texts if isinstance(it, list) else texts[0]) + enum(form)
    return string(to_json(list(it) if isinstance(it, bytes | bytearray) else it)) + enum("json")


def additions_graph(work: UsersWork, ids: Mapping[int, str | None]) -> Iterator[str]:
    """`ids` are those of the holders that are written already, and None for those left out."""
    own = {at: f"Addition{at}" for at in range(len(work.holders)) if at not in ids}
    if not (own or work.relationships):
        return
    yield open_graph("Additions", ROLE, "Additions")
    for number, own_id in own.items():
        holder = work.holders[number]
        content = added_attrs(holder.labels, holder.properties)
        if addition := holder.addition:
            about = {"Site": holder.site, "Of": holder.kind, "Path": addition.place.path}
            about |= {"Text": addition.text, "Place": addition.where()}
            content = "".join(attr(k, string(it)) for k, it in about.items() if it) + content
        yield node(own_id, "Addition" if addition else "OwnNode", content)
    named = {**ids, **own}
    for start, name, end, properties in work.relationships:
        if (source := named[start]) and (target := named[end]):
            content = attr("Type", string(name)) + added_attrs((), properties)
            yield edge(source, target, "OwnRelationship", content)
    yield "</graph>\n"


def read_added(attributes: Attributes) -> Holder:
    labels = attributes.typed("Labels", list[str], "a seq of strings") or []
    if not all(map(_is_name, labels)) or _PRIVATE_LABELS.intersection(labels):
        raise attributes.wrong("Labels", "names that are not logosdb's private labels")
    try:
        properties = dict(_property(*each) for each in _tuples(attributes.get("Properties") or []))
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        raise attributes.wrong("Properties", "a set of tups, each a name and a value") from error
    return Holder(sorted({*labels}), dict(sorted(properties.items())))


def _tuples(found: Any) -> list[list[Any]]:
    if not all(isinstance(each, list) for each in found):
        raise TypeError(found)
    return list(found)


def _is_name(name: object) -> bool:
    return isinstance(name, str) and 0 < len(name) < 10_000 and "\0" not in name


def _property(name: str, it: Any, form: str | None = None) -> tuple[str, Any]:
    if form is not None:
        it = list(map(_PARSERS[form], it)) if isinstance(it, list) else _PARSERS[form](it)
    items = it if isinstance(it, list) else [it]
    if not _is_name(name) or any(type(item) is int and abs(item) >= 2**63 for item in items):
        raise ValueError(name)
    return name, it


@dataclass
class WrittenWork:
    """Of one file. Sites go by the names that the file gives them."""

    holders: dict[str, Holder] = field(default_factory=dict)
    """By id."""
    links: dict[tuple[str, str, int], Row] = field(default_factory=dict)
    edges: list[tuple[str, str, str, Row]] = field(default_factory=list)

    def add(self, part: Element) -> None:
        """A child of the last graph."""
        if part.tag not in ("node", "edge"):
            return
        attributes = Attributes(part)
        holder = read_added(attributes)
        if part.tag == "edge":
            if not _is_name(name := attributes.text("Type") or ""):
                raise attributes.wrong("Type", "the type of the relationship")
            self.edges.append((part.get("from", ""), name, part.get("to", ""), holder.properties))
            return
        if type_name(part) == "addition":
            holder.site, holder.addition = attributes.text("Site") or "", _addition(attributes)
            holder.kind = holder.addition.type or holder.addition.place.kind
        if self.holders.setdefault(part.get("id", ""), holder) is not holder:
            raise GxlError(f"{name_of(part)} has the id of another. Rename one")

    def check(self, sites: set[str], named: Callable[[str], Holder | None]) -> None:
        """`named` gives an empty holder for the id of a page or another target."""
        for own_id, holder in self.holders.items():
            if holder.site not in (None, *sites):
                raise GxlError(f"the Site of the node {own_id[:60]!r} is none of the file's")
        for start, name, end, properties in self.edges:
            for own_id in (start, end):
                found = self.holders.get(own_id) or named(own_id)
                if found is None or (found.addition and found.kind not in KINDS):
                    raise GxlError(f"an edge names {own_id[:60]!r}, and no node has that id")
                self.holders[own_id] = found
            kinds = (self.holders[start].kind, self.holders[end].kind)
            if would_be_ours(name, *kinds, properties):
                raise GxlError(
                    f"the edge from {start[:60]!r} has the Type {name}, which is logosdb's"
                )

    def stored_as(self, names: Mapping[str, str]) -> UsersWork:
        places = {own_id: place for place, own_id in enumerate(self.holders)}
        return UsersWork(
            [replace(it, site=it.site and names[it.site]) for it in self.holders.values()],
            {(names[site], path, order): it for (site, path, order), it in self.links.items()},
            [UsersRelationship(places[a], name, places[b], it) for a, name, b, it in self.edges],
        )


def _addition(attributes: Attributes) -> Addition:
    try:
        place, kind, end, gone = TypeAdapter(_Where).validate_json(attributes.text("Place") or "")
        if KINDS[place.kind] in MODEL_NODES or kind not in (None, *BY_NAME):
            raise ValueError(kind)
    except (ValueError, LookupError) as error:
        raise attributes.wrong("Place", "as `logosdb export` wrote it") from error
    return Addition(place, kind, end, gone, text=attributes.text("Text"))
