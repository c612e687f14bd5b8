"""The maximum spanning arborescence, by Chu, Liu and Edmonds' method with Tarjan's heaps.

NetworkX has one too, but it copies the graph for each cycle, and sites are full of cycles.
"""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

_Edge = tuple[int, int]


@dataclass(slots=True, eq=False)
class _Group:
    """A page, or a contracted cycle of groups."""

    incoming: list[tuple[int, _Edge]]
    """A heap of costs, to each of which `offset` must be added."""
    offset: int = 0
    members: list["_Group"] = field(default_factory=list)
    within: "_Group | None" = None
    shortcut: "_Group | None" = None
    chosen: _Edge | None = None

    def outermost(self) -> "_Group":
        top = self
        while top.shortcut:
            top = top.shortcut
        group = self
        while group.shortcut:
            group.shortcut, group = top, group.shortcut
        return top


def best_parents(root: int, scores: Mapping[int, Sequence[tuple[int, int]]]) -> dict[int, int]:
    """`scores` has the (parent, score) pairs of each node but the root, which must reach all."""
    groups = {
        node: _Group(sorted((-score, (parent, node)) for parent, score in candidates))
        for node, candidates in scores.items()
    }
    groups[root] = _Group([])
    settled = {groups[root]}
    for node in scores:
        path: dict[_Group, None] = {}
        group = groups[node].outermost()
        while group not in settled:
            if group in path:
                group = _contract(path, group)
            path[group] = None
            group = _choose(group, groups)
        settled.update(path)
    return _expand([group for group in settled if group.chosen], groups)


def _choose(group: _Group, groups: Mapping[int, _Group]) -> _Group:
    """Take the group's cheapest edge from outside, and return where that starts."""
    while True:
        cost, edge = heapq.heappop(group.incoming)
        if (source := groups[edge[0]].outermost()) is not group:
            group.chosen, group.offset = edge, -cost
            return source


def _contract(path: dict[_Group, None], start: _Group) -> _Group:
    members = [path.popitem()[0]]
    while members[-1] is not start:
        members.append(path.popitem()[0])
    largest = max(members, key=lambda member: len(member.incoming))
    cycle = _Group(largest.incoming, largest.offset, members)
    for member in members:
        if member is not largest:
            for cost, edge in member.incoming:
                heapq.heappush(cycle.incoming, (cost + member.offset - cycle.offset, edge))
        member.incoming, member.within, member.shortcut = [], cycle, cycle
    return cycle


def _expand(pending: list[_Group], groups: Mapping[int, _Group]) -> dict[int, int]:
    """An edge into a cycle replaces the edge of the member that it enters. The others stay."""
    parents = {}
    while pending:
        top = pending.pop()
        assert top.chosen is not None
        parent, child = top.chosen
        parents[child] = parent
        entered = groups[child]
        while entered is not top:
            assert entered.within is not None
            pending.extend(member for member in entered.within.members if member is not entered)
            entered = entered.within
    return parents
