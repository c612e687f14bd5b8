"""Learning a site's template from what a sample of its pages repeat."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TypeVar

from logosdb.dom.tree import Source
from logosdb.store.engine import Run
from logosdb.store.graph.pages import StoredPage, read_sources
from logosdb.template.pieces import Piece, pieces, plain
from logosdb.template.template import Template
from logosdb.template.weights import Repeats

T = TypeVar("T")

SAMPLE_PAGES = 48
_PIECES_AT_EACH_END = 2_000
_GIANT_BYTES = 100_000
_ENOUGH_PAGES = 8
"""So many of the sample make a template, even if the site has several."""


def learn_template(run: Run, pages: Sequence[StoredPage]) -> Template:
    """`pages` are all of a site's, in the order of their paths."""
    sources = [source for _, source in read_sources(run, sample_of(pages))]
    return template_of(without_giants(sources), (page.title for page in pages if page.title))


def sample_of(pages: Sequence[T]) -> list[T]:
    count = min(len(pages), SAMPLE_PAGES)
    return [pages[number * len(pages) // count] for number in range(count)]


def without_giants(sources: list[Source]) -> list[Source]:
    """Long pages would take most of the time, and show no more of the template than short ones."""
    short = [source for source in sources if len(source.body) <= _GIANT_BYTES]
    return short if len(short) >= SAMPLE_PAGES / 2 else sources


def template_of(sample: Iterable[Source], titles: Iterable[str] = ()) -> Template:
    # Copies of a page count once, and pages that show nothing not at all.
    distinct = {shown for shown in map(_shown, sample) if shown}
    total = len(distinct)
    counts = Counter(piece for shown in distinct for piece in shown)
    least_for_links = max(2, min(total / 4, _ENOUGH_PAGES))
    least_for_text = max(2, min(total, 3), min(total * 0.4, _ENOUGH_PAGES))
    common = frozenset(
        piece
        for piece, count in counts.items()
        if count >= (least_for_links if piece.in_link else least_for_text)
    )
    return Template(
        Repeats(
            common=common,
            everywhere=frozenset(piece for piece in common if counts[piece] >= total * 0.75),
            menu_items=frozenset(piece.text for piece in common if piece.in_link),
            titles=frozenset(map(plain, titles)),
            pages=total,
        )
    )


def _shown(source: Source) -> frozenset[Piece]:
    body = source.parse().css_first("body")
    found = pieces([body] if body else [])
    return frozenset([*islice(found, _PIECES_AT_EACH_END), *list(found)[-_PIECES_AT_EACH_END:]])
