"""GXL's elements as text, which is several times as fast to write as a tree.

Values keep the characters that XML forbids until `attr` takes them out.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from logosdb.dom.xml_text import FORBIDDEN, in_attribute, in_text, without_forbidden
from logosdb_schema.gxl import REPLACED, SCHEMA_FILE, attribute_name

HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<gxl xmlns:xlink="http://www.w3.org/1999/xlink">\n'

_SHOWN_AS_FFFD = re.compile(f"{FORBIDDEN.pattern}|\ufffd")


def string(text: str) -> str:
    return f"<string>{in_text(text)}</string>"


def integer(number: int) -> str:
    return f"<int>{number}</int>"


def enum(name: str) -> str:
    return f"<enum>{in_text(name)}</enum>"


def locator(url: str) -> str:
    return f'<locator xlink:href="{in_attribute(url)}"/>'


def value(item: Any) -> str:
    if isinstance(item, bool):
        return f"<bool>{str(item).lower()}</bool>"
    if isinstance(item, int):
        return integer(item)
    if isinstance(item, float):
        return f"<float>{item!r}</float>"
    if isinstance(item, list):
        return f"<seq>{''.join(map(value, item))}</seq>"
    return string(str(item))


def pairs(container: str, items: Iterable[tuple[str, str]]) -> str:
    """A `bag`, `set` or `seq` of tuples, each of two values that are markup already."""
    return f"<{container}>{''.join(f'<tup>{a}{b}</tup>' for a, b in items)}</{container}>"


def attr(name: str, markup: str) -> str:
    if markup.isprintable() or not FORBIDDEN.search(markup):
        return f'<attr name="{name}">{markup}</attr>'
    codes = ".".join(f"{ord(found):X}" for found in _SHOWN_AS_FFFD.findall(markup))
    return f'<attr name="{name}" kind="{REPLACED}.{codes}">{without_forbidden(markup)}</attr>'


def attrs(stored: Mapping[str, Any]) -> str:
    """An `attr` for each stored property that is not null."""
    return "".join(attr(attribute_name(k), value(v)) for k, v in stored.items() if v is not None)


@cache
def type_of(name: str) -> str:
    """`name` is a class of our schema graph, or the whole address of another's."""
    return f'<type xlink:href="{name if "#" in name else f"{SCHEMA_FILE}#{name}"}"/>'


def node(node_id: str, kind: str, content: str = "") -> str:
    return f'<node id="{node_id}">{type_of(kind)}{content}</node>\n'


def edge(start: str, end: str, kind: str, content: str = "", edge_id: str = "") -> str:
    named = f' id="{edge_id}"' if edge_id else ""
    return f'<edge{named} from="{start}" to="{end}">{type_of(kind)}{content}</edge>\n'


def relend(direction: str, target: str, role: str) -> str:
    return f'<relend direction="{direction}" target="{target}" role="{role}"/>'


def open_graph(graph_id: str, role: str, kind: str, *, hypergraph: bool = False) -> str:
    return (
        f'<graph id="{graph_id}" role="{role}" hypergraph="{str(hypergraph).lower()}"'
        f' edgemode="directed">{type_of(kind)}\n'
    )
