"""The one mapping of a page's tree to XML.

The tree keeps its shape, so that an XPath selects the same nodes here as in a browser: elements are
in no namespace, and an empty comment parts two texts that are two nodes. Only what XML forbids is
changed: such a character becomes a space or U+FFFD in text, and `_` in a name.
"""

import re
from collections.abc import Callable, Iterator, Mapping

from logosdb.dom.tags import VOID_TAGS
from logosdb.dom.tree import Element, Node, Text
from logosdb.dom.xml_text import in_attribute, in_text, without_forbidden

_NOT_IN_NAME = re.compile(r"[^A-Za-z0-9_.-]")
_FORBIDDEN_SPACE = re.compile("[\x0b\x0c\x1c-\x1f]")


def xml_name(name: str) -> str:
    name = _NOT_IN_NAME.sub("_", name)
    return name if name[:1].isalpha() and name != "xmlns" else "_" + name.removeprefix("_")


def xml_text(text: str) -> str:
    return without_forbidden(_FORBIDDEN_SPACE.sub(" ", text))


def to_xhtml(root: Element, more: Callable[[Element], Mapping[str, str]] | None = None) -> str:
    """The tree as an XML document. `more` gives further attributes for an element."""
    return "".join(_pieces(root, more))


def _pieces(root: Element, more: Callable[[Element], Mapping[str, str]] | None) -> Iterator[str]:
    pending: list[Node | str] = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            yield node
        elif isinstance(node, Text):
            if (
                node.index
                and node.parent
                and isinstance(node.parent.children[node.index - 1], Text)
            ):
                yield "<!---->"
            yield in_text(xml_text(node.text))
        else:
            name = xml_name(node.tag)
            attributes = _attributes({**node.attributes, **more(node)} if more else node.attributes)
            if name in VOID_TAGS and not node.children:
                yield f"<{name}{attributes}/>"
            else:
                yield f"<{name}{attributes}>"
                pending.append(f"</{name}>")
                pending.extend(reversed(node.children))


def _attributes(attributes: Mapping[str, str]) -> str:
    written: dict[str, str] = {}
    for name, value in attributes.items():
        allowed = xml_name(name)
        while allowed in written or (allowed != name and allowed in attributes):
            allowed += "_"
        written[allowed] = in_attribute(xml_text(value))
    return "".join(f' {name}="{value}"' for name, value in written.items())
