"""A page's own content as plain, structural HTML, with its links and anchors rewritten."""

import re
from collections.abc import Callable, Collection, Mapping
from html import escape
from typing import NamedTuple
from urllib.parse import unquote

from logosdb.dom.permalinks import is_sign
from logosdb.dom.tags import VOID_TAGS
from logosdb.dom.tree import Element, Node, Text
from logosdb.sitebuilder.addresses import Address
from logosdb.sitebuilder.images import image_source
from logosdb.sitebuilder.own_content import EMBEDDED, OwnContent, fragments_of
from logosdb.sitebuilder.plan import Part
from logosdb.sitebuilder.sanitiser import (
    ATTRIBUTES,
    HEADINGS,
    MATH_TAGS,
    MATH_TOKENS,
    TAGS,
    sanitised,
)
from logosdb.template.pieces import BLOCKS

_RENAMED = {"acronym": "abbr", "dir": "ul", "menu": "ul", "strike": "s", "tt": "code"}
_RENAMED |= dict.fromkeys(["listing", "plaintext", "textarea", "xmp"], "pre")
_RENAMED |= dict.fromkeys(["html", "map", "optgroup", "option"], "div")
_TABLE_PARTS = frozenset(["caption", "tbody", "td", "tfoot", "th", "thead", "tr"])
_BREAKS = frozenset(["br", "hr", "wbr"])
_REWRITTEN = frozenset(["href", "id", "src"])
_MEANINGFUL_STYLE = re.compile("font-style|font-weight|text-decoration", re.IGNORECASE)
_BLANK_LINES = re.compile(r"(?:<br>\s*+){3,}")
_BLOCK_TAG = r"</?(?:blockquote|div|dl|h\d|hr|ol|p|table|td|ul)\b[^>]*+>"
_BREAKS_AFTER_BLOCK = re.compile(rf"({_BLOCK_TAG}(?:\s|</?span>)*+)(?:<br>\s*+)++")
_NEEDLESS_GAP = re.compile(rf"({_BLOCK_TAG})(?:\s*+<div></div>)++")
_SHORT_CELL = 14
_DEEPEST = 200
"""Browsers flatten what nests much deeper."""


class Rewriting(NamedTuple):
    link: Callable[[str], Address | None]
    """From an `href` as the page has it."""
    file: Callable[[str], Address | None]
    """From a `src` as the page has it."""
    linked_fragments: Collection[str]


class _Visit(NamedTuple):
    node: Node
    depth: int
    in_grid: bool
    """Whether the nearest table stays a table."""


class Markup:
    def __init__(self, content: OwnContent, part: Part, rewriting: Rewriting) -> None:
        self._content, self._part, self._rewriting = content, part, rewriting
        self._named: set[str] = set()
        self._formulas: set[Element] = set()
        """The elements written so far whose children are MathML."""
        headings, opening = content.headings(), content.opening_heading()
        is_outranked = opening and any(other.tag < opening.tag for other in headings)
        if opening and is_outranked and part.label.lower() not in content.text_of(opening).lower():
            opening = None
        self.has_heading = opening is not None
        self._levels = _heading_levels(headings, opening, part.level + 1)

    def html(self) -> str:
        written: list[str] = []
        pending: list[_Visit | str] = [_Visit(self._content.tree, 0, False)]
        while pending:
            visit = pending.pop()
            if isinstance(visit, str):
                written.append(visit)
            elif isinstance(node := visit.node, Text):
                written.append(escape(node.text, quote=False) if self._is_own(node) else " ")
            elif not self._is_written(node, visit.in_grid):
                written.append(self._remains(node))
            else:
                in_grid = self._content.is_data(node) if node.tag == "table" else visit.in_grid
                start, end = self._tags(node, visit.depth, in_grid)
                written.append(start)
                pending.append(end)
                if node.tag != "iframe":
                    below = filter(self._is_in_part, reversed(node.children))
                    pending.extend(_Visit(child, visit.depth + 1, in_grid) for child in below)
        return sanitised(_tidy("".join(written))).strip()

    def _is_in_part(self, node: Node) -> bool:
        return node in self._content.inside or node in self._content.around

    def _is_own(self, node: Node) -> bool:
        return node in self._content.own

    def _is_written(self, element: Element, in_grid: bool) -> bool:
        if element in self._content.sizes:
            return True
        holds_place = (
            element.tag in _BREAKS
            or (in_grid and element.tag in _TABLE_PARTS)
            or (element.tag == "li" and element.parent is not None and element.parent.tag == "ol")
            or element.parent in self._formulas
        )
        return holds_place and self._is_own(element) and element in self._content.inside

    def _remains(self, element: Element) -> str:
        """Of what is left out: anchors that links may lead to, and the gap between two words."""
        names, gap = [], ""
        is_break = element.tag in BLOCKS and element in self._content.inside
        for node in element.walk():
            if isinstance(node, Text):
                is_space = self._is_own(node) and node.text.isspace()
                gap = gap + node.text if is_space else gap or " "
            elif self._is_own(node):
                names += self._new_ids(node)
                if node.tag == "br" and node in self._content.inside:
                    gap += "<br>"
                elif node.tag in BLOCKS and node in self._content.inside:
                    is_break = True
            else:
                names += self._new_ids(node, self._rewriting.linked_fragments)
        return _anchors(names) + ("<div></div>" if is_break else gap)

    def _new_ids(self, element: Element, among: Collection[str] | None = None) -> list[str]:
        if element not in self._content.inside:
            return []
        names = [name for name in fragments_of(element) if among is None or name in among]
        names = [name for name in names if name not in self._named]
        self._named.update(names)
        return list(map(self._part.anchor, names))

    def _tags(self, element: Element, depth: int, in_grid: bool) -> tuple[str, str]:
        if element.tag == "span" and element.attributes.keys() <= {"class"} and depth <= _DEEPEST:
            return "<span>", "</span>"  # most elements of highlighted code
        ids = self._new_ids(element)
        tag = self._name(element, in_grid)
        if depth > _DEEPEST and tag not in ("a", "br", "img") and element.tag not in EMBEDDED:
            gap = " " * (element.tag in BLOCKS)
            return _anchors(ids) + gap, gap
        if tag in MATH_TAGS and tag not in MATH_TOKENS:
            self._formulas.add(element)
        attributes = _kept_attributes(element, tag) | ({"id": ids[0]} if ids else {})
        before, label, after = _anchors(ids[1:]), "", ""
        if tag == "img":
            attributes = self._image(element, attributes)
        elif tag == "a":
            if address := "href" in element.attributes and self._link(element):
                attributes["href"] = address.href
                label = "" if self._content.shown_children(element) else _label(element, address)
                if address.href.startswith("#") and is_sign(element.text):
                    attributes["class"] = "permalink"
        elif element.tag in EMBEDDED:
            label = self._embedded(element)
        elif tag == "table":
            before, after = before + '<div class="table">', "</div>"
        elif element.tag == "tr" and not in_grid and len(self._content.filled_cells(element)) > 1:
            attributes["class"] = "row"
        elif tag == "td" and 0 < self._content.sizes.get(element, 0) <= _SHORT_CELL:
            attributes["class"] = "short"
        end = "" if tag in VOID_TAGS else f"</{tag}>"
        gap = " " if element.tag == "area" else ""
        return before + _start_tag(tag, attributes) + label, end + after + gap

    def _name(self, element: Element, in_grid: bool) -> str:
        if element.tag == "math" or element.parent in self._formulas:
            # An HTML tag would end the formula, and the sanitiser drop the rest with its text.
            return element.tag if element.tag in MATH_TAGS else "mrow"
        tag = _RENAMED.get(element.tag, element.tag)
        if tag in HEADINGS:
            return f"h{self._levels[element]}" if element in self._levels else "div"
        if tag == "table" or tag in _TABLE_PARTS:
            return tag if in_grid else "div"
        if tag == "area":
            return "a"
        return tag if tag in TAGS else "div" if tag in BLOCKS else "span"

    def _link(self, element: Element) -> Address | None:
        return self._rewriting.link(element.attributes["href"])

    def _image(self, image: Element, kept: dict[str, str]) -> dict[str, str]:
        source = image_source(image)
        address = self._rewriting.file(source) if source else None
        kept.setdefault("alt", "")
        if address is None or address.is_missing:
            kept = {name: value for name, value in kept.items() if name not in ("width", "height")}
        parent = image.parent
        if (
            parent
            and parent.tag == "a"
            and address
            and self._content.shown_children(parent) == [image]
        ):
            kept["alt"] = kept["alt"].strip() or _last_step(address.href)
        return kept | ({"src": address.href} if address else {})

    def _embedded(self, element: Element) -> str:
        source = element.attributes.get(EMBEDDED[element.tag])
        rewrite = self._rewriting.link if element.tag == "iframe" else self._rewriting.file
        if not (address := source and rewrite(source)):
            return ""
        if element.tag != "iframe" and element.attributes.get("type", "").startswith("image/"):
            return f'<img alt="{_label(element, address)}" src="{escape(address.href)}">'
        return f" {_start_tag('a', {'href': address.href})}{_label(element, address)}</a> "


def _tidy(html: str) -> str:
    """Without the line breaks and empty blocks that old pages used as margins."""
    html = _BLANK_LINES.sub("<br><br>", html)
    html = _BREAKS_AFTER_BLOCK.sub(r"\1", html)
    return _NEEDLESS_GAP.sub(r"\1", html)


def _heading_levels(
    headings: list[Element], opening: Element | None, top: int
) -> Mapping[Element, int]:
    """The opening heading gets the level `top`, and the others those below it, without gaps."""
    ranks = sorted({heading.tag for heading in headings if heading is not opening})
    return {
        heading: min(6, top if heading is opening else top + 1 + ranks.index(heading.tag))
        for heading in headings
    }


def _kept_attributes(element: Element, tag: str) -> dict[str, str]:
    if not element.attributes:
        return {}
    allowed = (ATTRIBUTES["*"] | ATTRIBUTES.get(tag, set())) - _REWRITTEN
    return {
        name: value
        for name, value in element.attributes.items()
        if name in allowed and (name != "style" or _MEANINGFUL_STYLE.search(value))
    }


def _start_tag(tag: str, attributes: Mapping[str, str]) -> str:
    pairs = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    # A parser drops the line break that opens a `pre`.
    return f"<{tag}{pairs}>" + "\n" * (tag == "pre")


def _anchors(ids: list[str]) -> str:
    return "".join(f'<span id="{escape(name)}"></span>' for name in ids)


def _label(element: Element, address: Address) -> str:
    """For a link that showed an icon or a frame, and has no text."""
    names = (element.attributes.get(name, "").strip() for name in ("alt", "aria-label", "title"))
    return escape(next(filter(None, names), None) or address.label or plain_address(address.href))


def plain_address(href: str) -> str:
    text = unquote(re.sub(r"^(\w+:(//)?(www\.)?|(\.\./)+)|\?.*", "", href)).rstrip("/")
    return text[:60] or href[:60]


def _last_step(href: str) -> str:
    return "Image" if href.startswith("data:") else unquote(href.rpartition("/")[2])[:60]
