"""How a selected node becomes values. `xslt.py` says the same in XSLT."""

from collections.abc import Iterable

from logosdb.wrappers.nodes import TEXT, Node
from logosdb.wrappers.pages import Page
from logosdb_schema.wrapper_rules import Reading

UNREAD = frozenset({"script", "style"})
_BLOCK_TAGS = (
    "address article aside blockquote br caption dd details div dl dt figcaption figure footer "
    "h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary table td th tr ul"
)
BLOCKS = frozenset(_BLOCK_TAGS.split())


def tidy(text: str) -> str:
    return " ".join(text.split())


def text_of(nodes: Iterable[Node]) -> str:
    """The text as it reads: no scripts, and a space where a line or a block ends."""
    pieces = []
    pending: list[Node | None] = [*reversed(list(nodes))]
    while pending:
        node = pending.pop()
        if node is None:
            pieces.append(" ")
        elif isinstance(node.source, str):
            pieces.append(node.source)
        elif node.tag in BLOCKS:
            pieces.append(" ")
            pending += [None, *node.children[::-1]]
        elif node.tag not in UNREAD:
            pending += node.children[::-1]
    return tidy("".join(pieces))


def whole_text(node: Node, reading: Reading, page: Page) -> str:
    """What the node says before any cutting."""
    if reading.attribute:
        value = node.attributes.get(reading.attribute, "")
        return tidy(page.absolute(value) if reading.absolute else value)
    if node.tag == TEXT:
        return text_of([node])
    children = node.children
    if reading.line:
        children = next(iter(lines_of(node)[reading.line - 1 :]), [])
    return text_of(child for child in children if child.tag not in reading.without)


def lines_of(node: Node) -> list[list[Node]]:
    """The node's children, parted at each `br`."""
    lines: list[list[Node]] = [[]]
    for child in node.children:
        if child.tag == "br":
            lines.append([])
        else:
            lines[-1].append(child)
    return lines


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
    return cut(whole_text(node, reading, page), reading)
