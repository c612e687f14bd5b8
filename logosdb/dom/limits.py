"""The limits of a page's size and nesting."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser

from logosdb.errors import PageLimitError

MAX_PAGE_BYTES = 64 * 1024 * 1024
MAX_NESTING = 5_000
TOO_LARGE = f"larger than {MAX_PAGE_BYTES // 2**20} MiB"
TOO_DEEP = f"nested deeper than {MAX_NESTING:,} elements"

# Elements that are empty, or that the next of their kind closes, do not pile up by themselves.
_FLAT = (
    "area|base|br|col|dd|dt|embed|hr|img|input|li|link|meta|option|p|param|source|tbody|td|th|tr"
    "|track|wbr"
)
_TAG = re.compile(rf"<(/?)(?!(?:{_FLAT})[\s/>])([a-z][^\s/><]*)", re.ASCII | re.IGNORECASE)
_LEVELS_FOR_A_TAG = 5  # table > tbody > tr > td > p


def check_nesting(html: str) -> None:
    """Refuse a page that nests too deep, without paying the parser's quadratic time for it.

    Unclosed tags only suggest nesting, so each time that their number doubles, the text up to
    there is parsed and measured.
    """
    suspicious = MAX_NESTING // _LEVELS_FOR_A_TAG
    if html.count("<") < suspicious * 3:
        return
    unclosed: Counter[str] = Counter()
    total = peak = 0
    next_check = MAX_NESTING * 2
    for tag in _TAG.finditer(html):
        slash, name = tag.groups()
        if not slash:
            unclosed[name] += 1
            total += 1
            if total > peak:
                peak = total
                if peak >= next_check:
                    _measure(html[: tag.start()])
                    next_check *= 2
        elif unclosed[name]:
            unclosed[name] -= 1
            total -= 1
    if peak >= suspicious:
        _measure(html)


def _measure(html: str) -> None:
    root = LexborHTMLParser(html).root
    level = [root] if root else []
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in node.iter() if child.is_element_node]
        if not level:
            return
    raise PageLimitError(TOO_DEEP)
