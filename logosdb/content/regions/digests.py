"""What is compared of a page: the start of its own text, or an outline of its markup."""

import re
from itertools import islice

from logosdb.content.categories.words import stems
from logosdb.dom.tree import Source
from logosdb.template.template import Template

_TEXT_CHARACTERS = 8_000
_OUTLINE_BYTES = 16_000
_OUTLINE_ELEMENTS = 5_000
_VALUE_CHARACTERS = 80
# The values of other attributes, such as `href`, `alt` and `id`, tell of a page's content.
_LAYOUT_ATTRIBUTES = frozenset(
    [
        "class",
        "role",
        "rel",
        "type",
        "itemprop",
        "property",
        "align",
        "valign",
        "bgcolor",
        "border",
        "color",
        "face",
    ]
)
_DIGITS = re.compile(r"\d+")


def text_digest(template: Template, source: Source) -> bytes:
    start = " ".join(template.own_text(source).split())[:_TEXT_CHARACTERS]
    return " ".join(stems(start)).encode(errors="replace")


def markup_digest(source: Source) -> bytes:
    """A line for each kind of element under each kind of parent.

    A line is written once, so that a list of three items and one of three hundred look alike.
    """
    lines: dict[str, None] = {}
    elements = (node for node in source.parse().traverse() if node.is_element_node)
    for element in islice(elements, _OUTLINE_ELEMENTS):
        parent = element.parent
        line = f"{parent and parent.tag}>{element.tag}"
        for name, value in element.attributes.items():
            shown = value[:_VALUE_CHARACTERS] if value and name in _LAYOUT_ATTRIBUTES else ""
            line += f" {name}={shown}"
        lines[line] = None
    distinct = dict.fromkeys(_DIGITS.sub("0", line) for line in lines)
    return "\n".join(distinct).encode(errors="replace")[:_OUTLINE_BYTES]
