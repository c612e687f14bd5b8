"""The rows of `diff`."""

from typing import Literal, TypedDict

ChangeKind = Literal["added", "removed", "changed", "moved", "broken"]


class Change(TypedDict):
    site: str
    change: ChangeKind
    path: str
    old: str | None
    new: str | None
