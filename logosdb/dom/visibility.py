"""What a reader sees of a page, as far as its markup tells. Style sheets are not read."""

import re
from collections.abc import Mapping

from selectolax.lexbor import LexborNode

UNREAD_TAGS = frozenset({"script", "style"})
_BLOCK_TAGS = (
    "address article aside blockquote br caption dd details div dl dt figcaption figure footer "
    "h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary table td th tr ul"
)
BLOCK_TAGS = frozenset(_BLOCK_TAGS.split())
"""Those whose edges part words."""
HIDING_STYLES = ("display:none", "visibility:hidden")
MAY_BE_HIDDEN = "[hidden], [style*=none i], [style*=hidden i]"
"""A selector for all that `hides` holds for, and a little more."""

_SPACE = re.compile(r"[ \t\r\n]+")


def hides(attributes: Mapping[str, str | None]) -> bool:
    """Whether these attributes hide their element. `until-found` only folds it."""
    if "hidden" in attributes and (attributes["hidden"] or "").lower() != "until-found":
        return True
    if not (style := attributes.get("style")):
        return False
    declarations = ";" + _SPACE.sub("", style).lower()
    return any(f";{hiding}" in declarations for hiding in HIDING_STYLES)


def visible_text(element: LexborNode) -> str:
    """Its text without scripts and hidden descendants, with a space where a line or block ends."""
    pieces = []
    pending: list[LexborNode | None] = [*reversed([*element.iter(include_text=True)])]
    while pending:
        node = pending.pop()
        if node is None:
            pieces.append(" ")
        elif node.is_text_node:
            pieces.append(node.text_content or "")
        elif node.is_element_node and node.tag not in UNREAD_TAGS and not hides(node.attributes):
            if node.tag in BLOCK_TAGS:
                pieces.append(" ")
                pending.append(None)
            pending += [*node.iter(include_text=True)][::-1]
    return " ".join("".join(pieces).split())
