"""What markup says of how text looks, and whether a table holds data or lays out a page."""

import re
from itertools import islice
from typing import NamedTuple

from logosdb.dom.tree import Element, Text

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BOLD = frozenset(["b", "strong", "u", "th", "caption", "legend", "summary"])
_CHANGING_LOOKS = frozenset([*_HEADINGS, *_BOLD, "big"])
_HEADING_CLASS = re.compile(r"(?:title|heading|headline|head|header)\d?(?![a-z])", re.IGNORECASE)
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE)
_LARGE_STYLE = re.compile(
    r"font-size\s*:\s*(?:x*-?large|(?:1[4-9]|[2-9]\d)[.\d]*pt|(?:1[89]|[2-9]\d)[.\d]*px"
    r"|(?:1\.[2-9]|[2-9])[.\d]*r?em|(?:1[2-9]|[2-9]\d)\d%)",
    re.IGNORECASE,
)
_LARGE_SIZE = re.compile(r"\s*(?:\+[1-7]|[4-7])")
_LAYOUT_INSIDE = frozenset(["table", "h1", "h2", "h3", "hr"])
_LONGEST_CELL = 700
_NODES_LOOKED_AT = 2_000


class Looks(NamedTuple):
    level: int = 0
    """Of the `h1` to `h6` around it."""
    large: bool = False
    bold: bool = False
    linked: bool = False


PLAIN = Looks()


def looks_inside(element: Element, around: Looks) -> Looks:
    tag, attributes = element.tag, element.attributes
    if not attributes and tag not in _CHANGING_LOOKS:
        return around
    style = attributes.get("style", "")
    is_large = bool(
        tag == "big"
        or (tag == "font" and _LARGE_SIZE.match(attributes.get("size", "")))
        or _LARGE_STYLE.search(style)
        or _HEADING_CLASS.search(attributes.get("class", ""))
    )
    # What a wrapper of many blocks says is the page's ordinary type, and marks nothing out.
    if len(element.children) > 8 and tag not in _HEADINGS and tag not in _BOLD:
        is_large, style = False, ""
    return Looks(
        _HEADINGS.get(tag) or (2 if attributes.get("role") == "heading" else around.level),
        around.large or is_large,
        around.bold or tag in _BOLD or bool(_BOLD_STYLE.search(style)),
        around.linked or (tag == "a" and "href" in attributes),
    )


def is_data_table(table: Element) -> bool:
    """Several rows of several short cells, with no table or section inside."""
    lengths: list[list[int]] = []
    for node in islice(table.walk(), 1, _NODES_LOOKED_AT):
        if isinstance(node, Text):
            if lengths and lengths[-1]:
                lengths[-1][-1] += len(" ".join(node.text.split()))
        elif node.tag in _LAYOUT_INSIDE:
            return False
        elif node.tag == "tr":
            lengths.append([])
        elif node.tag in ("td", "th") and lengths:
            lengths[-1].append(0)
    full_rows = sum(sum(map(bool, row)) > 1 for row in lengths)
    long_cells = sum(length > _LONGEST_CELL for row in lengths for length in row)
    return full_rows > 1 and long_cells * 4 < full_rows
