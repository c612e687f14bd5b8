"""Menus that pages show in an `iframe`. Such a menu is that of each page that shows it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from logosdb.hierarchy.logical.signs import Mention, Signs


def framed_entries(
    signs: Mapping[int, Signs], nearest_first: Sequence[int]
) -> Iterator[tuple[int, Mention]]:
    """Each entry of such a menu, after the page that it stands below.

    The top level stands below the nearest page that shows the menu, and so does the menu.
    """
    shown_by = defaultdict(list)
    for page in nearest_first:
        for frame in {mention.target for mention in signs[page].mentions if mention.loads}:
            shown_by[frame].append(page)
    for frame, pages in shown_by.items():
        entries = [mention for mention in signs[frame].mentions if not mention.loads]
        listed = {entry.target for entry in entries}
        # An advertisement has links too, but not mostly to the pages that show it.
        if len(listed) > 1 and len(listed.intersection(pages)) * 2 > len(listed):
            for entry in entries:
                if (parent := entry.under or pages[0]) != entry.target:
                    yield parent, entry
            own = next(mention for mention in signs[pages[0]].mentions if mention.target == frame)
            yield pages[0], own._replace(order=entries[-1].order + 1, under=None, headings=())
