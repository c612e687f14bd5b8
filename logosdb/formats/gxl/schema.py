"""The schema graph that our `type` elements point into, an instance of GXL's metaschema."""

from collections.abc import Iterator
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from logosdb.formats.gxl.markup import HEAD, attr, edge, integer, node, string, type_of, value
from logosdb.formats.gxl.users_work import FORMS
from logosdb_schema.base import Declared
from logosdb_schema.content import Segment
from logosdb_schema.grammar import Rule
from logosdb_schema.gxl import LOADS, STORED_AS_IS, attribute_name
from logosdb_schema.hypertext import LINK_TYPES, Page, Region, Site, Url

_META = "http://www.gupro.de/GXL/gxl-1.0.gxl#"

# A domain is the name of an atomic one, or a composite one's name with its values or components.
Domain = str | tuple[str, tuple["Domain", ...]]
_ATOMIC = {str: "String", int: "Int", float: "Float", bool: "Bool"}


def _domain(annotation: Any) -> Domain:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return "Enum", arguments
    if origin is list:
        return "Seq", ("String",)
    if origin in (Union, UnionType):
        found = [_domain(each) for each in arguments if each is not NoneType]
        return found[0] if len(found) == 1 else ("Enum", sum((tuple(f[1]) for f in found), ()))
    return _ATOMIC[annotation]


def _stored(kind: type[Declared]) -> dict[str, Domain]:
    fields = kind.model_fields
    return {attribute_name(name): _domain(fields[name].annotation) for name in STORED_AS_IS[kind]}


_STRINGS: Domain = ("Seq", ("String",))
_PAIR: Domain = ("Tup", ("String", "String"))
_VALUE: Domain = ("Choice", (*_ATOMIC.values(), *(("Seq", (it,)) for it in _ATOMIC.values())))
_PROPERTY: Domain = (
    "Choice",
    (("Tup", ("String", _VALUE)), ("Tup", ("String", _VALUE, ("Enum", FORMS)))),
)
_ADDED: dict[str, Domain] = {"Labels": _STRINGS, "Properties": ("Set", (_PROPERTY,))}
_LINK: dict[str, Domain] = {
    "LinkStructureType": ("Enum", tuple(f"{kind}link" for kind in LINK_TYPES)),
    **{"order": "Int", "Region": _domain(Region), "Fragment": "String", "Via": "Locator"},
    "Nofollow": "Bool",
    "Properties": _ADDED["Properties"],
}
_ATTRIBUTES: dict[str, dict[str, Domain]] = {
    "Site": {
        **{"Title": "String", "RootID": "String", "Site": "String", "Scope": "Locator"},
        **{"Kernel": ("Enum", ("bfs", "logical")), "Complete": "Bool"},
        **_stored(Site),
    },
    "Dom": {"RootID": "String"},
    "Holder": _ADDED,
    "Address": {"URI": "Locator"},
    "Addition": dict.fromkeys(("Site", "Of", "Path", "Text", "Place"), "String"),
    "OwnRelationship": {"Type": "String", "Properties": _ADDED["Properties"]},
    "Page": {
        **{"Title": "String", "Path": "String", "Encoding": "String"},
        **{"MetaTags": ("Bag", (_PAIR,)), "TokenVector": ("Set", (("Tup", ("String", "Int")),))},
        **{"ParentEvidence": _STRINGS, "ParentHeadings": _STRINGS},
        **dict.fromkeys(LOADS, _STRINGS),
        **{"ParentID": "String", "SiblingOrder": "Int"},
        **_stored(Page),
    },
    "Url": {
        **{"State": _domain(Url.model_fields["state"].annotation), "RedirectID": "String"},
        **_stored(Url),
    },
    "Anchor": {
        "Role": ("Enum", ("source", "target")),
        **dict.fromkeys(("Tag", "Href", "Text", "Fragment"), "String"),
    },
    "Segment": {"order": "Int", **_stored(Segment)},
    "Compound": {"Category": "String", "LeaderID": "String", "PartIDs": _STRINGS},
    "Rule": _stored(Rule),
    "DomNode": {"Index": "Int"},
    "Element": {"Tag": "String", "Attributes": ("Seq", (_PAIR,))},
    "Text": {"Text": "String"},
    "HyperLink": _LINK,
    "InsideLink": _LINK,
}
_GRAPHS = {
    "Site": (
        "Place",
        "Address",
        "Page",
        "Url",
        "Compound",
        "Rule",
        "HyperLink",
        "StandardLink",
        "FrameLink",
    ),
    "Additions": ("Holder", "OwnNode", "Addition", "OwnRelationship"),
    "Anchors": ("Anchor", "InsideLink", "InsideFrameLink"),
    "Segments": ("Segment",),
    "Dom": ("DomNode", "Element", "Text", "HasChild", "NextSibling"),
}
_ABSTRACT = ("Holder", "Place", "Address", "DomNode", "HyperLink")
_SUPERCLASSES = {
    **{"Address": "Place", "Anchor": "Place", "Page": "Address", "Url": "Address"},
    **{"StandardLink": "HyperLink", "FrameLink": "HyperLink", "InsideFrameLink": "InsideLink"},
    **{"OwnNode": "Holder", "Addition": "Holder"},
    **{"Element": "DomNode", "Text": "DomNode"},
}
_EDGES = {
    **dict.fromkeys(("InsideLink", "InsideFrameLink"), ("Anchor", "Place")),
    "OwnRelationship": ("Holder", "Holder"),
    **{"HasChild": ("Element", "DomNode"), "NextSibling": ("Element", "Element")},
}
_RELATIONS = ("HyperLink", "StandardLink", "FrameLink")
_ENDS = {
    "sourcepage": ("Page", "relation"),
    "sourceanchor": ("Anchor", "relation"),
    "targetpage": ("Address", "target"),
    "targetanchor": ("Anchor", "target"),
}
_ANY_NUMBER = attr("limits", f"<tup>{integer(0)}{integer(-1)}</tup>") + attr(
    "isordered", value(False)
)


def schema_graph() -> str:
    head = f'<graph id="logosdb" edgemode="directed">{type_of(_META + "gxl-1.0")}\n'
    return "".join([HEAD, head, *_classes(), *_incidences(), *_attributes(), "</graph>\n</gxl>\n"])


def _join(start: str, kind: str, end: str, content: str = "") -> str:
    return edge(start, end, _META + kind, content)


def _classes() -> Iterator[str]:
    for graph, members in _GRAPHS.items():
        yield node(graph, _META + "GraphClass", attr("name", string(graph)))
        if graph not in ("Site", "Additions"):
            role = attr("role", string(graph.lower())) + _ANY_NUMBER
            yield _join("Page", "hasAsComponentGraph", graph, role)
        for name in members:
            kind = "Edge" if name in _EDGES else "Relation" if name in _RELATIONS else "Node"
            content = attr("name", string(name)) + attr("isabstract", value(name in _ABSTRACT))
            content += attr("isdirected", value(True)) if kind != "Node" else ""
            yield node(name, f"{_META}{kind}Class", content)
            yield _join(graph, "contains", name, attr("ishidden", value(False)))
    yield from (_join(name, "isA", general) for name, general in _SUPERCLASSES.items())
    yield _join("Address", "isA", "Holder")


def _incidences() -> Iterator[str]:
    for name, (start, end) in _EDGES.items():
        yield _join(name, "from", start, _ANY_NUMBER) + _join(name, "to", end, _ANY_NUMBER)
    for role, (target, direction) in _ENDS.items():
        content = attr("role", string(role)) + attr("directedto", f"<enum>{direction}</enum>")
        yield node(role, _META + "RelationEndClass", content)
        yield _join("HyperLink", "hasRelationEnd", role)
        yield _join(role, "relatesTo", target, _ANY_NUMBER)


def _attributes() -> Iterator[str]:
    yield from (node(name, _META + name) for name in (*_ATOMIC.values(), "Locator"))
    for owner, attributes in _ATTRIBUTES.items():
        for name, domain in attributes.items():
            own = f"{owner}.{name}"
            yield node(own, _META + "AttributeClass", attr("name", string(name)))
            yield _join(owner, "hasAttribute", own)
            yield from _with_domain(own, "hasDomain", domain, f"{own}.domain")


def _with_domain(owner: str, relation: str, domain: Domain, own: str) -> Iterator[str]:
    if isinstance(domain, str):
        yield _join(owner, relation, domain)
        return
    kind, parts = domain
    yield node(own, _META + kind) + _join(owner, relation, own)
    for number, part in enumerate(parts):
        if kind == "Enum":
            yield node(f"{own}.{part}", _META + "EnumVal", attr("value", value(part)))
            yield _join(own, "containsValue", f"{own}.{part}")
        else:
            yield from _with_domain(own, "hasComponent", part, f"{own}.{number}")
