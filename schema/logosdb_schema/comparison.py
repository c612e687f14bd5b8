"""The rows of a comparison. `a`, `b` and `site` name a site, or a subtree as `site:path`."""

from typing import Literal, TypedDict

Basis = Literal["structure", "function", "both"]


class DistanceRow(TypedDict):
    a: str
    b: str
    distance: float


class NeighbourRow(DistanceRow):
    rank: int


class ClusterRow(TypedDict):
    cluster: int
    site: str
    shares: list[str]


class AlignmentRow(TypedDict):
    """Two pages of one `level`, or the first pages that serve one `category`."""

    level: int | None
    category: str | None
    a: str | None
    b: str | None
    distance: float | None
