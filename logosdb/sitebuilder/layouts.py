"""The layout of each page, and where a leader is cut."""

from collections.abc import Mapping, Sequence

from logosdb.dom.tree import Element
from logosdb.errors import LogosError, warn
from logosdb.sitebuilder.labels import heading_label
from logosdb.sitebuilder.own_content import fragments_of
from logosdb.sitebuilder.plan import Choice, Piece
from logosdb.store.graph.pages import StoredPage
from logosdb.store.graph.segments import Segment
from logosdb.template.template import PageParts
from logosdb_schema.sitebuilder import LAYOUTS, Layout

Outline = Sequence[tuple[Segment, int | None]]
"""A page's segments, each with the place of the one whose heading it is under."""


def check_layouts(*layouts: str) -> None:
    for layout in layouts:
        if layout not in LAYOUTS:
            raise LogosError(f"There is no layout {layout!r}. Use {', '.join(LAYOUTS)}.")


def choose(
    pages: Sequence[StoredPage],
    categories: Mapping[int, Sequence[str]],
    layout: Layout,
    by_category: Mapping[str, Layout],
) -> dict[int, Choice]:
    """A page takes the layout of the first of `by_category` that it has, else the site's."""
    if by_category and not categories:
        raise LogosError(
            "A layout for a category needs categories, and the site has none yet."
            " Run `logosdb classify` first."
        )
    known = sorted({name for names in categories.values() for name in names})
    for name in by_category:
        if name not in known:
            warn(f"No page has the category {name!r}. The site has: {', '.join(known) or 'none'}.")
    choices = {}
    for page in pages:
        found = (name for name in by_category if name in categories.get(page.id, ()))
        category = next(found, None)
        choices[page.id] = Choice(layout if category is None else by_category[category], category)
    return choices


def pieces_of(parts: PageParts, outline: Outline, label: str) -> list[Piece]:
    """One for each of the page's main sections, and none unless there are two."""
    headed = [(place, *entry) for place, entry in enumerate(outline) if entry[0].heading]
    main = [(place, segment) for place, segment, above in headed if above is None]
    while len(main) == 1:  # a title over all the rest
        main = [(place, segment) for place, segment, above in headed if above == main[0][0]]
    segments = [segment for _, segment in main]
    if segments and label.lower() in (segments[0].heading or "").lower():
        del segments[0]  # the page's title, though it looks like the other headings
    if len(segments) < 2:
        return []
    nodes = list(parts.tree.walk())
    ends = [segment.first_node for segment in segments[1:]] + [len(nodes)]
    pieces = []
    for segment, end in zip(segments, ends, strict=True):
        elements = (node for node in nodes[segment.first_node : end] if isinstance(node, Element))
        fragments = frozenset(name for element in elements for name in fragments_of(element))
        heading = heading_label(segment.heading or "")
        pieces.append(Piece(heading, range(segment.first_node, end), fragments))
    return pieces
