"""The limits of a page, and a parse that keeps within them.

A page's size says little of its cost: the standard has each paragraph open all unclosed formatting
elements again, with their attributes. And a parse cannot be stopped. So a page that a scan does not
show to be cheap is first parsed in pieces that are, each inside the elements open before it.
"""

import re
import time
from collections import Counter
from html import escape
from itertools import islice

from selectolax.lexbor import LexborNode

from logosdb.dom.tree import parse_html
from logosdb.errors import PageLimitError

_MIB = 2**20
MAX_PAGE_BYTES = 64 * _MIB
MAX_NESTING = 5_000
MAX_NODES = 2_000_000
MAX_ATTRIBUTES = 2_000
MAX_TREE_BYTES = 400 * _MIB
TOO_LARGE = f"larger than {MAX_PAGE_BYTES // _MIB} MiB"
TOO_DEEP = f"nested deeper than {MAX_NESTING:,} elements"
TOO_MANY_NODES = f"more than {MAX_NODES:,} nodes"
TOO_MANY_ATTRIBUTES = f"a tag with more than {MAX_ATTRIBUTES:,} attributes"
TOO_SLOW = "markup that takes too long to read"

_TREE_BYTES_OF_ANY_PAGE = 64 * _MIB
_TREE_BYTES_FOR_A_BYTE = 100
"""More than the densest markup takes, where no element is opened again."""
_SECONDS_OF_ANY_PAGE = 3
_BYTES_IN_A_SECOND = 4 * _MIB
"""A tenth of the usual speed."""
_MAX_ANCESTORS = 100_000_000
"""Summed over all tags. A selector may visit each element's ancestors."""
_USUAL_DEPTH = 64
_UNUSUALLY_DEEP = "*" + ">*" * (_USUAL_DEPTH - 1)
_LEVELS_FOR_A_TAG = 5  # table > tbody > tr > td > p

_TREE_BYTES_FOR_A_NODE = 150

_CHEAP_TAGS = 40_000
"""Each may search all open elements."""
_CHEAP_CHARACTERS = 2 * _MIB
_PIECE = 2**17

_ATTRIBUTE = r"""(?:[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?+)"""
_PLAIN_END = (
    r"""(?:\s++[-\w:]{1,50}+(?:=(?:"[^"<]{0,500}+"|'[^'<]{0,500}+'|[^\s"'<>]{1,500}+))?+){0,12}+"""
    r"\s*+/?>"
)
"""The rest of a tag with few and short attributes."""
_INLINE_TAG = rf"</?(?!\1\b)(?:span|code|a|b|i|u|em|strong|font|br|img|sub|sup){_PLAIN_END}"
# A link closes the one before it. `html` and `body` gather the attributes of all their tags.
_UNCLOSED = re.compile(
    r"<(?![/p]|span)(a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u|html|body)(?=[\s/>])"
    rf"(?!(?<=<a){_PLAIN_END}|{_PLAIN_END}(?:[^<]*+{_INLINE_TAG}){{0,40}}+[^<]*+</\1>){_ATTRIBUTE}*+",
    re.ASCII | re.IGNORECASE,
)
_QUOTED_TAG_END = re.compile(r"""=\s*+(?:"[^">]*+>|'[^'>]*+>)""")
_UNUSUAL_TAG = re.compile(
    rf"<(?!/|\w++{_PLAIN_END})[a-zA-Z][^\s/>]*+{_ATTRIBUTE}{{0,{MAX_ATTRIBUTES}}}+({_ATTRIBUTE})?",
    re.ASCII,
)

_END = "\uffff"
_PROBE = f"<template>{_END}</template>"
"""The parser puts it into the current element, even in a table."""
_HIDES_PROBE = re.compile("<(/?)(?:template|frameset)", re.ASCII | re.IGNORECASE)
_SCOPES = ("table", "object", "applet", "marquee")
"""Formatting elements that were left open before one of these wait for its end."""


class Deadline:
    """For what no count foresees. It goes by processor time, so a busy machine does not matter."""

    def __init__(self, page_bytes: int) -> None:
        self._end = time.thread_time() + _SECONDS_OF_ANY_PAGE + page_bytes / _BYTES_IN_A_SECOND
        self._next_look = time.monotonic() + _SECONDS_OF_ANY_PAGE

    def check(self) -> None:
        # The wall clock is much cheaper to read.
        if time.monotonic() > self._next_look:
            if (left := self._end - time.thread_time()) < 0:
                raise PageLimitError(TOO_SLOW)
            self._next_look = time.monotonic() + left


def parse_within_limit(html: str) -> LexborNode:
    """The tree that `parse_html` gives. Raises `PageLimitError` for a page past a limit."""
    tags = html.count("<")
    if tags * _TREE_BYTES_FOR_A_NODE > MAX_TREE_BYTES:
        raise PageLimitError(_too_costly(MAX_TREE_BYTES))
    crowded = _crowded_tags(html)
    if crowded or len(html) > _CHEAP_CHARACTERS or not _is_cheap(html, tags):
        _parse_in_pieces(html, crowded)
    root = parse_html(html)
    if tags > MAX_NESTING // _LEVELS_FOR_A_TAG:
        _check_depth(root)
    return root


def count_nodes(root: LexborNode) -> int:
    """Elements, texts and comments. Raises `PageLimitError` for too many."""
    count = sum(map(bool, islice(root.traverse(include_text=True), MAX_NODES + 1)))
    if count > MAX_NODES:
        raise PageLimitError(TOO_MANY_NODES)
    return count


def _crowded_tags(html: str) -> list[int]:
    """Where each tag, or text that looks like one, has had too many attributes; the last first."""
    blocks = range(MAX_ATTRIBUTES, len(html), MAX_ATTRIBUTES)
    if all(
        ">" in html[end - MAX_ATTRIBUTES : end] for end in blocks
    ) and not _QUOTED_TAG_END.search(html):
        return []  # no tag is long enough
    return [tag.end() for tag in _UNUSUAL_TAG.finditer(html) if tag[1]][::-1]


def _is_cheap(html: str, tags: int) -> bool:
    """Even if `tags` of its tags each open again all that may be unclosed."""
    if tags > _CHEAP_TAGS:
        return False
    unclosed = Counter(found[0] for found in _UNCLOSED.finditer(html))
    # The parser keeps three of a kind, and each mark in a tag may begin an attribute.
    each = sum(
        min(count, 3) * (len(tag) + _TREE_BYTES_FOR_A_NODE * sum(map(tag.count, "<= \t\n\f\r/")))
        for tag, count in unclosed.items()
    )
    return tags * each <= _TREE_BYTES_OF_ANY_PAGE


def _parse_in_pieces(html: str, crowded: list[int]) -> None:
    """Add up what the page would cost, and raise `PageLimitError` as soon as it is too much."""
    allowed = min(_TREE_BYTES_OF_ANY_PAGE + _TREE_BYTES_FOR_A_BYTE * len(html), MAX_TREE_BYTES)
    before, start, size = "", 0, _PIECE
    memory = ancestors = depth = 0
    deadline = Deadline(len(html))
    while start < len(html):
        deadline.check()
        end = min(html.find("<", start + size) % (len(html) + 1), *crowded[-1:], len(html))
        piece = _HIDES_PROBE.sub(r"<\1object", html[start:end]).replace(_END, "x")
        tags = piece.count("<")
        if tags > 1 and not _is_cheap(before + piece, tags):
            size //= 2
            continue
        start, size = end, min(2 * size + 1, _PIECE)
        is_crowded = end in crowded[-1:] and crowded.pop()
        root = parse_html(before + piece + _PROBE)
        markup = (root.parent and root.parent.html) or ""
        if _END not in markup:  # the piece ends within a tag
            if is_crowded:
                raise PageLimitError(TOO_MANY_ATTRIBUTES)
            before += piece
            continue
        if (memory := memory + _tree_bytes(markup) - _tree_bytes(before)) > allowed:
            raise PageLimitError(_too_costly(allowed))
        path = _open_elements(root)
        if len(path) > MAX_NESTING:
            raise PageLimitError(TOO_DEEP)
        if (ancestors := ancestors + min(depth, len(path)) * tags) > _MAX_ANCESTORS:
            raise PageLimitError(TOO_SLOW)
        depth, before = len(path), _reopening(before + piece, path)
        if f"{_PROBE}-->" in markup:
            before += "<!--"


def _tree_bytes(markup: str) -> int:
    """An end tag stands for a text."""
    return len(markup) + _TREE_BYTES_FOR_A_NODE * (markup.count("<") + markup.count('="'))


def _open_elements(root: LexborNode) -> list[LexborNode]:
    nodes = root.traverse(include_text=True)  # in a script or a comment, the probe is text
    texts = (node for node in nodes if _END in (node.text_content or node.comment_content or ""))
    node = root.css_first("template") or next(texts, root)
    return _ancestors(node, set())


def _ancestors(node: LexborNode, known: set[int]) -> list[LexborNode]:
    """From the top down, without the `known` ones, which they join."""
    found = []
    while (parent := node.parent) and parent.is_element_node and parent.mem_id not in known:
        known.add(parent.mem_id)
        found.append(node := parent)
    return found[::-1]


def _reopening(html: str, path: list[LexborNode]) -> str:
    """Tags that leave the parser as `html` does: with `path` open, and formatting to open again."""
    tags = [*map(_start_tag, path), ""]
    if _UNCLOSED.search(html):
        scopes = [place for place, node in enumerate(path) if node.tag in _SCOPES][::-1]
        ends = ["", "x", *(f"</{path[place].tag}>x" for place in scopes)]
        html += "".join(f"{end}<template id={n}></template>" for n, end in enumerate(ends))
        known: set[int] = set()
        probes = sorted(parse_html(html).css("template"), key=lambda probe: int(probe.id or 0))
        found = [_ancestors(probe, known) for probe in probes]
        for place, waiting in zip([len(path), *scopes], found[1:], strict=False):
            if waiting:
                tags[place] = f"<span>{''.join(map(_start_tag, waiting))}</span>{tags[place]}"
    return "".join(tags)


def _start_tag(node: LexborNode) -> str:
    if len(attributes := node.attributes) > MAX_ATTRIBUTES:
        raise PageLimitError(TOO_MANY_ATTRIBUTES)
    pairs = "".join(f' {name}="{escape(value or "")}"' for name, value in attributes.items())
    return f"<{node.tag}{pairs}>"


def _too_costly(allowed: int) -> str:
    if allowed == MAX_TREE_BYTES:
        return f"a tree of more than {MAX_TREE_BYTES // _MIB} MiB"
    return "unclosed formatting elements that are opened again too often"


def _check_depth(root: LexborNode) -> None:
    if root.css_first(_UNUSUALLY_DEEP) is None:
        return
    level = [root]
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in node.iter() if child.is_element_node]
        if not level:
            return
    raise PageLimitError(TOO_DEEP)
