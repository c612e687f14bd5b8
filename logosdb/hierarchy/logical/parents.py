"""From a stored site to each page's parent, with the evidence and the links' regions stored."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from logosdb.hierarchy.logical.arborescence import best_parents
from logosdb.hierarchy.logical.evidence import ParentEvidence
from logosdb.hierarchy.logical.signs import Signs
from logosdb.hierarchy.logical.site_signs import read_stored
from logosdb.hierarchy.tree import Parent, Parents
from logosdb.progress import Progress
from logosdb.store.engine import Run
from logosdb.store.graph.details import Reasons
from logosdb.store.graph.pages import PageFinder
from logosdb.store.graph.sites import site_with_id
from logosdb_schema.evidence import EVIDENCE, Evidence

_PRECISION = 1_000
_MOST_PARENTS = 1_000
"""The best that are kept for a page, since every page links to those of a menu."""


@dataclass(frozen=True, slots=True)
class Choice:
    parent: Parent
    reasons: Reasons


def choose_parents(
    run: Run, site_id: int, found: Parents, progress: Progress, signs: Mapping[int, Signs] | None
) -> dict[int, Choice]:
    """`found` is the breadth-first kernel, in the order of the search.

    Without `signs`, the stored pages are read for them.
    """
    finder = PageFinder(run, site_with_id(run, site_id))
    signs = signs or read_stored(run, finder.pages, progress)
    return choose(finder, {page.id: signs[page.id] for page in finder.pages}, found)


def choose(finder: PageFinder, signs: Mapping[int, Signs], found: Parents) -> dict[int, Choice]:
    evidence = ParentEvidence(finder, signs, found)
    # Ties go to the page that a search finds first, so that ids play no part.
    ids = [finder.root.id, *found]
    ranks = {page: rank for rank, page in enumerate(ids)}
    scores: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for parent in ids:
        for child in evidence.candidates[parent].keys() & found.keys():
            score = round(evidence.score(parent, child) * _PRECISION)
            (own := scores[ranks[child]]).append((ranks[parent], score))
            if len(own) == 2 * _MOST_PARENTS:
                # The search's parent stays, so that the root reaches the page whatever is chosen.
                nearest = ranks[found[child].id]
                own.sort(key=lambda it: (it[0] != nearest, -it[1]))
                del own[_MOST_PARENTS:]
    best = best_parents(0, dict(sorted(scores.items())))
    children = defaultdict(list)
    for child, above in best.items():
        children[ids[above]].append(ids[child])
    return {
        child: Choice(
            parent,
            Reasons(_in_favour(evidence, above, child), [*evidence.headings(above, child)] or None),
        )
        for above, below in children.items()
        for child, parent in evidence.parents(above, below).items()
    }


def _in_favour(evidence: ParentEvidence, parent: int, child: int) -> list[Evidence]:
    weights = {kind: EVIDENCE[kind].weight * share for kind, share in evidence.weigh(parent, child)}
    strongest_first = sorted(weights, key=lambda kind: -weights[kind])
    return [kind for kind in strongest_first if weights[kind] > 0]
