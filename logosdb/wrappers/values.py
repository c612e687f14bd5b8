"""How a selected node becomes values. `xslt.py` says the same in XSLT."""

from collections.abc import Iterable

from logosdb.dom.loads import srcset_urls
from logosdb.dom.visibility import BLOCK_TAGS, UNREAD_TAGS
from logosdb.wrappers.images import BLANKS, SET_ATTRIBUTES, address_attribute
from logosdb.wrappers.json_paths import data_of, follow
from logosdb.wrappers.nodes import TEXT, Node
from logosdb.wrappers.pages import Page
from logosdb.wrappers.runs import run_of
from logosdb_schema.wrapper_rules import JsonPath, Reading

PLAIN = Reading(visible=True)


def tidy(text: str) -> str:
    return " ".join(text.split())


def text_of(nodes: Iterable[Node], *, visible: bool) -> str:
    """The text as it reads: no scripts, and a space where a line or a block ends."""
    pieces = []
    pending: list[Node | None] = [*reversed(list(nodes))]
    while pending:
        node = pending.pop()
        if node is None:
            pieces.append(" ")
        elif isinstance(node.source, str):
            pieces.append(node.source)
        elif node.tag in UNREAD_TAGS or (visible and node.hides):
            continue
        elif node.tag in BLOCK_TAGS:
            pieces.append(" ")
            pending += [None, *node.children[::-1]]
        else:
            pending += node.children[::-1]
    return tidy("".join(pieces))


def plain_text(node: Node) -> str:
    """Without its hidden descendants, whether or not it is hidden itself."""
    if node.parsed_text is not None:
        return node.parsed_text
    return text_of(node.children or [node], visible=True)


def attribute_of(node: Node, reading: Reading) -> str | None:
    return address_attribute(node.attributes, reading.lazy) if reading.lazy else reading.attribute


def has_value(node: Node, reading: Reading) -> bool:
    if reading.path:
        return bool(_in_json(node, reading.attribute, reading.path))
    if reading.attribute:
        return bool(node.attributes.get(attribute_of(node, reading) or "", "").strip(BLANKS))
    return bool(node.raw_text.strip(BLANKS))


def whole_texts(node: Node, reading: Reading, page: Page) -> list[str]:
    """What the node says before any cutting. Only a path into JSON gives other than one text."""
    if reading.path:
        return _in_json(node, reading.attribute, reading.path)
    if reading.attribute:
        value = node.attributes.get(name := attribute_of(node, reading) or "", "")
        if reading.lazy and name in SET_ATTRIBUTES:
            value = next(iter(srcset_urls(value)), "")
        return [tidy(page.absolute(value) if reading.absolute else value)]
    if node.tag == TEXT:
        return [tidy(node.raw_text)]
    if reading.visible and not reading.is_a_run:
        return [plain_text(node)]
    return [text_of(run_of(node, reading), visible=reading.visible)]


def _in_json(node: Node, attribute: str | None, path: JsonPath) -> list[str]:
    return follow(data_of(node, attribute, path.variable), path)


def cut(text: str, reading: Reading) -> list[str]:
    for marker in reading.after:
        text = text.partition(marker)[2]
    if reading.after_last:
        text = text.split(reading.after_last)[-1]
    if reading.before_last:
        text = reading.before_last.join(text.split(reading.before_last)[:-1] or [text])
    if reading.before:
        text = text.partition(reading.before)[0]
    parts = text.split(reading.split) if reading.split else [text]
    return [part.strip() for part in parts if part.strip()]


def read(node: Node, reading: Reading, page: Page) -> list[str]:
    texts = whole_texts(node, reading, page)
    return (
        [value for text in texts for value in cut(text, reading)]
        if reading.cuts
        else [*filter(None, texts)]
    )
