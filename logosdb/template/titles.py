"""The part of a page's title that is its own, without the site's name at either end."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from logosdb.store.graph.pages import StoredPage

SEPARATOR = re.compile(r"\s+(?:[-|–—·•»/]|--|::)\s+|:\s+")


def own_titles(pages: Sequence[StoredPage]) -> dict[int, str]:
    """By id. A title that most pages have is the root's alone."""
    counts = Counter(page.title for page in pages if page.title)
    common = common_pieces(counts)
    return {
        page.id: without(page.title, common)
        for page in pages
        if page.title and (page.level == 0 or counts[page.title] <= max(2, len(pages) / 3))
    }


def common_pieces(titles: Collection[str]) -> set[str]:
    counts = Counter(piece for title in titles for piece in set(SEPARATOR.split(title)))
    return {piece for piece, count in counts.items() if count >= max(2, len(titles) / 3)}


def without(title: str, unwanted: set[str]) -> str:
    edges = [
        0,
        *(edge for found in SEPARATOR.finditer(title) for edge in found.span()),
        len(title),
    ]
    pieces = zip(edges[::2], edges[1::2], strict=True)
    own = [(start, end) for start, end in pieces if title[start:end] not in unwanted]
    return title[own[0][0] : own[-1][1]] if own else title
