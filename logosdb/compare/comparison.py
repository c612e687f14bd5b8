"""The distances between some sites, and what can be read from them."""

from collections.abc import Sequence

import numpy as np

from logosdb.compare import alignment
from logosdb.compare.clusters import labels_of, shared_by_groups
from logosdb.compare.profiles import Profile
from logosdb.errors import LogosError
from logosdb.progress import Progress
from logosdb_schema.comparison import AlignmentRow, Basis, ClusterRow, DistanceRow, NeighbourRow


class Comparison(list[DistanceRow]):
    """A row for each pair, the nearest first. `matrix` has the same, in the order of `names`."""

    def __init__(self, profiles: Sequence[Profile], on: Basis, progress: Progress) -> None:
        self._profiles, self._on = profiles, on
        parts = [alignment.structure_distances(profiles, progress)] if on != "function" else []
        parts += [alignment.function_distances(profiles)] if on != "structure" else []
        self.names = names = [profile.name for profile in profiles]
        self.matrix = np.mean(parts, axis=0).round(6)
        firsts, seconds = np.triu_indices(len(names), 1)
        distances = self.matrix[firsts, seconds]
        order = np.argsort(distances, kind="stable")
        pairs = zip(*(each[order].tolist() for each in (firsts, seconds, distances)), strict=True)
        super().__init__(DistanceRow(a=names[a], b=names[b], distance=d) for a, b, d in pairs)

    def nearest(self, count: int) -> list[NeighbourRow]:
        """For each as `a`, its `count` nearest as `b`, with their `rank` from 1."""
        if count < 1:
            raise LogosError(f"There cannot be {count} neighbours. Ask for at least 1.")
        rows = []
        for place, distances in enumerate(self.matrix):
            order = np.argsort(distances, kind="stable")
            rows += [
                NeighbourRow(
                    a=self.names[place],
                    b=self.names[other],
                    distance=float(distances[other]),
                    rank=rank,
                )
                for rank, other in enumerate(order[order != place][:count], 1)
            ]
        return rows

    def align(self) -> list[AlignmentRow]:
        """Of two: which page answers to which. `a` or `b` is None for what that one lacks."""
        if len(self.names) != 2:
            raise LogosError(f"An alignment is of two sites or subtrees, not of {len(self.names)}.")
        rows = [*alignment.align_structure(*self._profiles)] if self._on != "function" else []
        return [*rows, *alignment.align_functions(*self._profiles)]

    def clusters(self, groups: int | None = None) -> list[ClusterRow]:
        """Each with its group, and what that shares. Without `groups`, their number is chosen."""
        if groups is not None and not 1 <= groups <= len(self.names):
            raise LogosError(f"Ask for 1 to {len(self.names):,} groups, not for {groups:,}.")
        labels = labels_of(self.matrix, groups)
        shared = shared_by_groups(self._profiles, labels)
        rows = [
            ClusterRow(cluster=label, site=name, shares=shared[label])
            for name, label in zip(self.names, labels.tolist(), strict=True)
        ]
        return sorted(rows, key=lambda row: row["cluster"])

    def to_html(self, groups: int | None = None) -> str:
        """The clusters, their dendrogram and the matrix, as one page that fetches nothing."""
        from logosdb.compare.report import html_report

        return html_report(self.names, self.matrix, self.clusters(groups), self._on)
