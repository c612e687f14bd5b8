"""Guessing the template of a page that has too few others to be compared with.

The guess follows the block that has most of the page's prose, and takes from around it what looks
like menus, a header or a footer. A page with little prose gives nothing to go by, and stays whole.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from logosdb.template.pieces import lines_and_blocks, placed_pieces
from logosdb.template.roles import role_of

if TYPE_CHECKING:
    from logosdb_schema.hypertext import Region

_WRAPPERS = frozenset(
    ["article", "center", "div", "font", "form", "main", "section", "table", "tbody", "td", "tr"]
)
_LEAST_PROSE = 200
_SENTENCE = 100
_LONGEST_FOOTER = 600
_DEEPEST = 40
_IMPRINT = re.compile(r"©|^copyright\b|all rights reserved|^(made with|powered by)\b")


@dataclass(slots=True)
class _Block:
    nodes: list[LexborNode]
    prose: int = 0
    longest: int = 0
    linked: int = 0
    links: int = 0
    has_imprint: bool = False
    is_section: bool = False


def guessed_template(body: LexborNode, to_heading: Set[int]) -> Iterator[tuple[LexborNode, Region]]:
    """`to_heading` has the `mem_id` of the page's main heading, and of all that it is in."""
    container = body
    for _ in range(_DEEPEST):
        blocks = list(map(_measured, lines_and_blocks(container)))
        prose = sum(block.prose for block in blocks)
        if prose < _LEAST_PROSE:
            return
        main = max(blocks, key=lambda block: block.prose)
        is_wrapper = main.nodes[0].tag in _WRAPPERS and main.prose * 2 > prose
        headed = next((it for it in blocks if it.nodes[0].mem_id in to_heading), None)
        start, end = sorted([blocks.index(headed or main), blocks.index(main)])
        is_frame = is_wrapper and headed in (None, main) and not _is_grid(container)
        for number, block in enumerate(blocks):
            if number < start and (is_frame or headed):
                region = _before(block, is_frame and headed is not None)
            else:
                region = _after(block, is_frame) if number > end else None
            if region:
                yield from ((node, region) for node in block.nodes)
        if not is_frame:
            return
        container = main.nodes[0]


def _is_grid(container: LexborNode) -> bool:
    return container.tag in ("table", "tbody", "tr") and container.css_first("th") is not None


def _measured(nodes: list[LexborNode]) -> _Block:
    block, links = _Block(nodes), set()
    for piece, link, holder in placed_pieces(nodes):
        if link is not None:
            links.add(link.mem_id)
            block.linked += piece.weight
        elif piece.tag != "img":
            block.prose += piece.weight
            block.longest = max(block.longest, piece.weight)
        block.has_imprint |= bool(_IMPRINT.search(piece.text))
        block.is_section |= holder is not None and holder.tag in ("h1", "h2", "pre")
    block.links = len(links)
    return block


def _role(block: _Block) -> Region | None:
    first, *others = block.nodes
    return role_of(first)[0] if first.is_element_node and not others else None


def _before(block: _Block, is_outside: bool) -> Region | None:
    """`is_outside` says that the block is not in the one that has the heading and the prose."""
    if block.longest >= _SENTENCE or not (block.prose or block.linked):
        return None
    if block.links > 1 and block.linked > block.prose:
        return _role(block) or "navigation"
    return _role(block) or ("header" if is_outside and block.prose < _LEAST_PROSE else None)


def _after(block: _Block, is_outside: bool) -> Region | None:
    role = _role(block)
    if block.prose > _LONGEST_FOOTER or (block.is_section and not role):
        return None
    if block.has_imprint or role == "footer":
        return "footer"
    if not is_outside:
        return None
    is_menu = block.links > 1 and block.longest < _SENTENCE and block.linked * 8 > block.prose
    return role or ("navigation" if is_menu and block.nodes[0].tag in _WRAPPERS else None)
