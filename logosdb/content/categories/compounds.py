"""Compound documents: subtrees of the kernel that serve one function (the paper's figure 2 B)."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from logosdb.store.graph.pages import StoredPage
from logosdb.store.graph.segments import Compound, Segment

_LONGEST_SIGNPOST = 400


def find_compounds(
    pages: Sequence[StoredPage], segments: Mapping[int, Sequence[Segment]]
) -> list[Compound]:
    """One inside another of the same category is left out. The root leads the site, and none."""
    ordered = sorted((page for page in pages if page.level), key=lambda page: page.kernel_pre or 0)
    # For the pages below each page: how many serve each category, and under None how many none.
    # One with none has no say above a page that has a category, since it only continues that.
    served: dict[int | None, Counter[str | None]] = defaultdict(Counter)
    voices: Counter[int | None] = Counter()
    below: Counter[int | None] = Counter()
    for page in reversed(ordered):
        own: list[str | None] = list(_lengths(segments.get(page.id, ())))
        silent = served[page.id][None] if own else 0
        served[page.parent_id] += served[page.id] + Counter(own or [None]) - Counter({None: silent})
        voices[page.parent_id] += voices[page.id] + 1 - silent
        below[page.parent_id] += below[page.id] + 1
    compounds = []
    covered: dict[str, int] = {}
    for place, page in enumerate(ordered):
        category = _function(segments.get(page.id, ()), served[page.id], voices[page.id])
        if category is None or covered.get(category, 0) > place:
            continue
        parts = ordered[place : place + below[page.id] + 1]
        if len(parts) > 2 or not _is_stray(page, parts[1], segments.get(parts[1].id, ())):
            covered[category] = place + len(parts)
            compounds.append(Compound(category, page.id, [part.id for part in parts]))
    return compounds


def _lengths(segments: Sequence[Segment]) -> Counter[str]:
    """How much of a page's text serves each category."""
    lengths: Counter[str] = Counter()
    for segment in segments:
        lengths.update(dict.fromkeys(segment.categories or (), len(segment.text) + 1))
    return lengths


def _function(leader: Sequence[Segment], served: Counter[str | None], voices: int) -> str | None:
    if not voices:
        return None
    own = _lengths(leader)
    main = min(own, key=lambda name: (-own[name], name), default=None)
    # What most pages below serve, unless the leader is about something else.
    for category in sorted(filter(None, served), key=lambda name: (-served[name], name)):
        agrees = category == main or (served[category] > 1 and (category in own or not own))
        if agrees and served[category] * 2 > voices:
            return category
    if main is None:
        return None
    # Else what the leader is mostly about, if it is a signpost or few pages below serve another.
    length = sum(len(segment.text) + 1 for segment in leader)
    is_signpost = len(own) == 1 and length <= _LONGEST_SIGNPOST and voices > 1
    is_continued = (served[main] + served[None]) * 2 > voices
    return main if own[main] * 2 > length and (is_signpost or is_continued) else None


def _is_stray(leader: StoredPage, part: StoredPage, segments: Sequence[Segment]) -> bool:
    """A page's only child may be anything, such as credits, unless its category or path tells."""
    return not _lengths(segments) and part.path.count("/") <= leader.path.count("/")
