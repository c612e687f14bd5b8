"""What a reader sees of a page: texts and images, in lines and blocks."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

UNSEEN = frozenset(["script", "style", "template", "iframe", "noembed", "noframes", "head"])
BLOCKS = frozenset(
    """address article aside blockquote body br caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu
    nav ol p pre section summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
_IMAGE_WEIGHT = 10
_WORD = re.compile(r"\w")
_STAMP = re.compile(r"update|modified|changed?|generated|built|created|revis|©|copyright|\(c\)")
_STAMP_LENGTH = 200
_BEFORE_DATE = ("update", "updated", "updated on", "modified", "modified on", "revised")
_DATE_PART = re.compile(
    r"\d+(?:st|nd|rd|th)?|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
    r"|mon|tue|wed|thu|fri|sat|sun|[ap]m\b)[a-z]*"
)


class Piece(NamedTuple):
    """Equal pieces on many pages are the template's."""

    text: str
    """In lower case; for an image, its file's name."""
    tag: str
    """The element that holds the text, or `img`. Menus vary it, so in a link it is `a`."""
    in_link: bool
    in_heading: bool

    @property
    def weight(self) -> int:
        return _IMAGE_WEIGHT if self.tag == "img" else len(self.text)


def plain(text: str) -> str:
    """In lower case, and without the separators that menus put around their items."""
    return " ".join(text.split()).lower().strip(" |·•»«›<>[]/:-–—")


def letters(text: str) -> int:
    """Its length without white space."""
    return sum(map(len, text.split()))


def pieces(nodes: Sequence[LexborNode]) -> Iterator[Piece]:
    """Those in and below `nodes`, in document order. Punctuation alone is none."""
    return (piece for piece, _, _ in placed_pieces(nodes))


def placed_pieces(
    nodes: Sequence[LexborNode],
) -> Iterator[tuple[Piece, LexborNode | None, LexborNode | None]]:
    """Each piece with the link and the innermost block that it is in, among or below `nodes`."""
    pending: list[tuple[Iterator[LexborNode], str, LexborNode | None, LexborNode | None, bool]]
    pending = [(iter(nodes), "", None, None, False)]
    last = ""
    while pending:
        siblings, holder, link, block, in_heading = pending[-1]
        in_link = link is not None
        for node in siblings:
            tag = node.tag or ""
            if tag == "-text":
                text = node.text_content or ""
                if _WORD.search(text):
                    holder = holder or (node.parent and node.parent.tag) or ""
                    read = _remembered if len(text) < _STAMP_LENGTH else _undated
                    last = read(text, last.endswith(_BEFORE_DATE))
                    yield Piece(last, "a" if in_link else holder, in_link, in_heading), link, block
            elif tag == "img":
                name = (node.attributes.get("src") or "")[-200:].rpartition("/")[2]
                yield Piece(name, tag, in_link, False), link, block
            elif tag not in UNSEEN:
                link = node if tag == "a" and "href" in node.attrs else link
                block = node if tag in BLOCKS else block
                below = node.iter(include_text=True)
                pending.append((below, tag, link, block, in_heading or tag in HEADINGS))
                break
        else:
            pending.pop()


def _undated(written: str, is_date_due: bool) -> str:
    """A line such as "Last modified: 3 May" is the template's, whatever date each page has."""
    text = plain(written)
    if len(text) < _STAMP_LENGTH and (is_date_due or _STAMP.search(text)):
        return re.sub(r"#[#\W]*", "#", _DATE_PART.sub("#", text))
    return text


_remembered = lru_cache(maxsize=4096)(_undated)


def lines_and_blocks(container: LexborNode) -> Iterator[list[LexborNode]]:
    """Its children in groups: a block alone, or the inline nodes that run on as one line."""
    line: list[LexborNode] = []
    for child in container.iter(include_text=True):
        tag = child.tag or ""
        if tag in UNSEEN or child.is_comment_node:
            continue
        if tag in BLOCKS or (tag != "-text" and _holds_block(child)):
            if line:
                yield line
            yield [child]
            line = []
        elif line or tag != "-text" or not child.is_empty_text_node:
            line.append(child)
    if line:
        yield line


def _holds_block(inline: LexborNode) -> bool:
    return any(node.tag in BLOCKS for node in inline.traverse())


def visible_text(node: LexborNode) -> str:
    """Takes scripts and styles out of `node`."""
    node.strip_tags(list(UNSEEN))
    return " ".join(node.text(separator=" ").split())
