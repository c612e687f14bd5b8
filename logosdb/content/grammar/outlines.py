"""A site as a tree of units, which are pages and compound documents, with their functions."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from logosdb.store.graph.pages import StoredPage
from logosdb.store.graph.segments import Segment, SiteContent


class Kind(Enum):
    SEGMENT = "segment"
    PAGE = "page"
    COMPOUND = "compound"


@dataclass(frozen=True)
class Unit:
    functions: tuple[str, ...]
    """The main one first."""
    kind: Kind
    """How the main function is realized. Any other is a segment."""
    parent: int | None
    """The place in the outline of the unit above it, which comes earlier."""
    is_home: bool = False


Outline = Sequence[Unit]


class Realization(NamedTuple):
    kind: Kind
    on_home: bool = False
    host: str | None = None
    """For a segment the main function of its unit, if that is another; else the function above."""


def outline_of(pages: Sequence[StoredPage], content: SiteContent, home: Set[int]) -> Outline:
    """In the kernel's order, and then the pages that the root does not reach.

    `home` has the ids of the pages that make the home page. They lead the site, and no compound.
    """
    led = {it.leader_id: it.category for it in content.compounds if it.leader_id not in home}
    inside = {(part, it.category) for it in content.compounds for part in it.page_ids}
    members: list[list[StoredPage]] = []
    places: dict[int | None, int] = {}
    for page in sorted(pages, key=lambda page: (page.level is None, page.kernel_pre or 0)):
        above = places.get(page.parent_id)
        function = "" if above is None else led.get(members[above][0].id, "")
        own = content.categories.get(page.id) or [function]
        continues = page.id not in led and function in own and (page.id, function) in inside
        if above is not None and continues:
            members[above].append(page)
            places[page.id] = above
        else:
            places[page.id] = len(members)
            members.append([page])
    return [
        Unit(
            *_served(parts, content, led.get(parts[0].id)),
            places.get(parts[0].parent_id),
            parts[0].id in home,
        )
        for parts in members
    ]


def _served(
    pages: list[StoredPage], content: SiteContent, compound: str | None
) -> tuple[tuple[str, ...], Kind]:
    segments = [segment for page in pages for segment in content.segments.get(page.id, ())]
    lengths = _lengths(segments)
    served = {name for page in pages for name in content.categories.get(page.id, ())}
    functions = sorted(served - {compound}, key=lambda name: (-lengths[name], name))
    if compound is not None:
        return (compound, *functions), Kind.COMPOUND
    # Where only the page was classified, nothing says that its function is just a part of it.
    is_filled = not lengths or 2 * max(lengths.values()) >= sum(len(it.text) for it in segments)
    kind = Kind.PAGE if len(functions) == 1 and is_filled else Kind.SEGMENT
    return tuple(functions), kind


def _lengths(segments: Sequence[Segment]) -> Counter[str]:
    lengths: Counter[str] = Counter()
    for segment in segments:
        lengths.update(dict.fromkeys(segment.categories or (), len(segment.text)))
    return lengths


def realizations(outline: Outline) -> Mapping[str, list[Realization]]:
    """For each function that a site has, every place where it is served."""
    found: dict[str, list[Realization]] = {}
    for function, realization in _each_realization(outline):
        found.setdefault(function, []).append(realization)
    return found


def _each_realization(outline: Outline) -> Iterator[tuple[str, Realization]]:
    # Everything is below the home page, and a menu or a frameset is no function to be below.
    passed_down: list[str | None] = []
    for unit in outline:
        above = None if unit.parent is None else passed_down[unit.parent]
        main = unit.functions[0] if unit.functions else None
        passed_down.append(above if unit.is_home or main is None else main)
        for function in unit.functions:
            kind = unit.kind if function == main else Kind.SEGMENT
            if unit.is_home:
                yield function, Realization(kind, on_home=True)
            elif kind is Kind.SEGMENT:
                yield function, Realization(kind, host=None if function == main else main)
            else:
                yield function, Realization(kind, host=above)
