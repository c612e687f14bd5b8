"""How two versions of one page differ."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from logosdb.diff.passages import Passage, Shown, Zone

_OUTERMOST = 3
_TEMPLATE_FIRST: dict[Zone, int] = {"chrome": 0, "edge": 1, "own": 2}


class Edit(NamedTuple):
    """A passage that one version of a page shows more often than the other."""

    passage: Passage
    zone: Zone
    place: int
    is_added: bool
    times: int
    is_outermost: bool
    """Among the first or last texts of its page."""


class Difference(NamedTuple):
    edits: list[Edit]
    swapped: tuple[str, str] | None
    """Where the page's own passages first stand in another order."""
    kept: set[Passage]
    """What stands at the page's edge in both versions."""


def difference(old: list[Shown], new: list[Shown]) -> Difference:
    """Whole pages are compared, so it is no change when two templates cut one page differently."""
    if old == new:
        return Difference([], None, at_edge(old))
    edits = [*_surplus(old, new, is_added=False), *_surplus(new, old, is_added=True)]
    edited = {edit.passage for edit in edits}
    own = [[each.passage for each in shown if each.zone == "own"] for shown in (old, new)]
    before, after = map(Counter, own)
    orders = ([p.text for p in each if before[p] == after[p] and p not in edited] for each in own)
    swapped = next(((a, b) for a, b in zip(*orders, strict=True) if a != b), None)
    return Difference(edits, swapped, at_edge(old) - edited)


def at_edge(shown: list[Shown]) -> set[Passage]:
    return {each.passage for each in shown if each.zone == "edge"}


def _surplus(here: list[Shown], there: list[Shown], *, is_added: bool) -> Iterator[Edit]:
    texts = [each.passage for each in here if each.passage.kind == "text"]
    outermost = {*texts[:_OUTERMOST], *texts[-_OUTERMOST:]}
    more = Counter(each.passage for each in here) - Counter(each.passage for each in there)
    here, there = ([each for each in shown if each.passage in more] for shown in (here, there))
    in_zone = Counter(each[:2] for each in here)
    in_zone.subtract(each[:2] for each in there)
    spots = defaultdict(list)
    for each, times in (Counter(here) - Counter(there)).items():
        spots[each.passage].append((each, times))
    for passage, left in more.items():
        for each, times in sorted(spots[passage], key=lambda spot: _TEMPLATE_FIRST[spot[0].zone]):
            if (times := min(times, left, in_zone[each[:2]])) > 0:
                left -= times
                in_zone[each[:2]] -= times
                yield Edit(*each, is_added, times, passage in outermost)
