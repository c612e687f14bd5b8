"""The limits of a page, and a parse that stops where one is passed.

A page's size says little of its cost: the standard has each paragraph open all unclosed formatting
elements again, with their attributes. So the parser itself is watched.
"""

import time
from itertools import islice

from selectolax.lexbor import LexborNode

from logosdb.dom.lexbor import IncrementalParser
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

_PIECE = 2 * MAX_ATTRIBUTES
"""Too short for a tag with too many attributes."""
_TREE_BYTES_FOR_A_PIECE = 128 * _MIB
_SHORTEST_PARAGRAPH = len("<p>x")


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
    data = html.encode(errors="ignore")
    with IncrementalParser() as parser:
        _feed(parser, data)
        root = parser.finish()
    if data.count(b"<") > MAX_NESTING // _LEVELS_FOR_A_TAG:
        _check_depth(root)
    return root


def count_nodes(root: LexborNode) -> int:
    """Elements, texts and comments. Raises `PageLimitError` for too many."""
    count = sum(map(bool, islice(root.traverse(include_text=True), MAX_NODES + 1)))
    if count > MAX_NODES:
        raise PageLimitError(TOO_MANY_NODES)
    return count


def _feed(parser: IncrementalParser, data: bytes) -> None:
    """In pieces so short that none can take the tree far past its limit."""
    allowed = min(_TREE_BYTES_OF_ANY_PAGE + _TREE_BYTES_FOR_A_BYTE * len(data), MAX_TREE_BYTES)
    deadline = Deadline(len(data))
    start = ancestors = 0
    memory = parser.memory()
    size, costliest = _PIECE, 1
    while start < len(data):
        last = start + _PIECE
        end = data.rfind(b">", start, start + size) + 1 or data.find(b">", start, last) + 1 or last
        parser.feed(piece := data[start:end])
        start, before, memory = end, memory, parser.memory()
        if (depth := parser.open_elements()) > _USUAL_DEPTH:
            if depth > MAX_NESTING:
                raise PageLimitError(TOO_DEEP)
            if (ancestors := ancestors + depth * piece.count(b"<")) > _MAX_ANCESTORS:
                raise PageLimitError(TOO_SLOW)
        if memory > allowed:
            raise PageLimitError(_too_costly(allowed))
        if (attributes := parser.pending_attributes()) > MAX_ATTRIBUTES:
            raise PageLimitError(TOO_MANY_ATTRIBUTES)
        deadline.check()
        # No element took more than the piece that ended its tag, and a long tag ends its piece.
        costliest = max(costliest, memory - before)
        reopened = costliest * parser.formatting_elements() or 1
        paragraphs = 0 if attributes else _TREE_BYTES_FOR_A_PIECE // reopened
        size = min(paragraphs * _SHORTEST_PARAGRAPH, _PIECE)


def _too_costly(allowed: int) -> str:
    if allowed == MAX_TREE_BYTES:
        return f"a tree of more than {MAX_TREE_BYTES // _MIB} MiB"
    return "unclosed formatting elements that are opened again too often"


def _check_depth(root: LexborNode) -> None:
    """The parser's stack is not seen within a piece, and an element may leave it early."""
    if root.css_first(_UNUSUALLY_DEEP) is None:
        return
    level = [root]
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in node.iter() if child.is_element_node]
        if not level:
            return
    raise PageLimitError(TOO_DEEP)
