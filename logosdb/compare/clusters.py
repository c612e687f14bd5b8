"""Groups of sites that are alike, and what each group shares."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform

from logosdb.compare.profiles import DEGREES, Floats, Profile

Labels = NDArray[np.int64]

_MOST_CHOSEN = 30
_MOST_TRAITS = 4
_SHARED_BY = 0.75
_RARER_ELSEWHERE = 0.25
_LINK_TRAITS = {
    ("all", "across"): "links across",
    ("all", "up"): "links up",
    ("own", "outside"): "own links to other sites",
    ("own", "resource"): "own links to files",
    ("own", "inside"): "own links within the page",
}


def merges_of(distances: Floats) -> Floats:
    """Ward's method, as average linkage only peels one odd site after another off a corpus."""
    merges: Floats = linkage(squareform(distances, checks=False), "ward")
    return merges


def labels_of(distances: Floats, groups: int | None) -> Labels:
    """From 1, the largest group first. Without `groups`, their number has the best silhouette."""
    from sklearn.metrics import silhouette_score

    most = min(len(distances) - 1, _MOST_CHOSEN, len(np.unique(distances, axis=0)))
    counts = [groups] if groups else list(range(2, most + 1)) or [1]
    cuts = list(cut_tree(merges_of(distances), counts).T) if counts != [len(distances)] else []
    if len(cuts) > 1:
        cuts.sort(key=lambda cut: -silhouette_score(distances, cut, metric="precomputed"))
    labels = cuts[0].tolist() if cuts else list(range(len(distances)))
    numbers = {label: number for number, (label, _) in enumerate(Counter(labels).most_common(), 1)}
    return np.array([numbers[label] for label in labels])


def shared_by_groups(profiles: Sequence[Profile], labels: Labels) -> dict[int, list[str]]:
    """Each group's range of sizes, then what most of it has and fewer of the others."""
    categories = sorted({it.category for profile in profiles for it in profile.functions})
    traits = [list(_traits(profile, categories)) for profile in profiles]
    everywhere = Counter(trait for own in traits for trait in own)
    shared = {}
    for label in np.unique(labels).tolist():
        members = np.flatnonzero(labels == label).tolist()
        here = Counter(trait for member in members for trait in traits[member])
        others = max(1, len(profiles) - len(members))
        lead = {
            trait: count / len(members) - (everywhere[trait] - count) / others
            for trait, count in here.items()
            if count >= _SHARED_BY * len(members)
        }
        marked = sorted((t for t in lead if lead[t] >= _RARER_ELSEWHERE), key=lambda t: -lead[t])
        shared[label] = [
            _range([profiles[member].size for member in members], "page"),
            _range([len(profiles[member].levels) for member in members], "level"),
            *marked[:_MOST_TRAITS],
        ]
    return shared


def _range(numbers: list[int], noun: str) -> str:
    least, most = min(numbers), max(numbers)
    return f"{least:,} to " * (least < most) + f"{most:,} {noun}" + "s" * (most > 1)


def _traits(profile: Profile, categories: Sequence[str]) -> Iterator[str]:
    served = dict(profile.functions)
    yield from (name if name in served else f"no {name}" for name in categories)
    degrees = np.vstack([level.degrees for level in profile.levels])
    shares = dict(zip(DEGREES, (degrees > 0).mean(axis=0), strict=True))
    for degree, name in _LINK_TRAITS.items():
        yield f"{name} on {'most' if shares[degree] > 0.5 else 'few'} pages"
