"""GXL's elements as text, which is several times as fast to write as a tree."""

import re
from collections.abc import Iterable

TYPE_PREFIX = "urn:logosdb:gxl#"

_SPECIAL = re.compile('[&<>"\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]')
_SPECIAL_IN_TEXT = re.compile("[&<>\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_REFERENCES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {
    chr(code): f"&#{code};" for code in (9, 10, 13, *range(0x7F, 0xA0))
}


def _reference(found: re.Match[str]) -> str:
    return _REFERENCES.get(found[0], "\ufffd")  # XML has no way to write the rest


def string(text: str) -> str:
    return f"<string>{_SPECIAL_IN_TEXT.sub(_reference, text)}</string>"


def integer(number: int) -> str:
    return f"<int>{number}</int>"


def locator(url: str) -> str:
    return f'<locator xlink:href="{_SPECIAL.sub(_reference, url)}"/>'


def pairs(container: str, items: Iterable[tuple[str, str]]) -> str:
    """A `bag`, `set` or `seq` of tuples, each of two values that are markup already."""
    return f"<{container}>{''.join(f'<tup>{a}{b}</tup>' for a, b in items)}</{container}>"


def attr(name: str, value: str) -> str:
    return f'<attr name="{name}">{value}</attr>'


def type_of(name: str) -> str:
    return f'<type xlink:href="{TYPE_PREFIX}{name}"/>'


def node(node_id: str, kind: str, content: str) -> str:
    return f'<node id="{node_id}">{type_of(kind)}{content}</node>\n'


def edge(start: str, end: str, kind: str, content: str = "", edge_id: str = "") -> str:
    named = f' id="{edge_id}"' if edge_id else ""
    return f'<edge{named} from="{start}" to="{end}">{type_of(kind)}{content}</edge>\n'


def relend(direction: str, target: str, role: str) -> str:
    return f'<relend direction="{direction}" target="{target}" role="{role}"/>'


def open_graph(graph_id: str, role: str, *, hypergraph: bool = False) -> str:
    return (
        f'<graph id="{graph_id}" role="{role}" hypergraph="{str(hypergraph).lower()}"'
        ' edgemode="directed">\n'
    )
