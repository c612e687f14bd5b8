"""The rows of `diff` and of `extract --changes`."""

from typing import Any, Literal, TypedDict

ChangeKind = Literal[
    "added", "removed", "renamed", "unsure", "changed", "template", "moved", "broken"
]
RedirectFormat = Literal["netlify", "nginx", "apache", "csv"]


class Change(TypedDict):
    site: str
    change: ChangeKind
    path: str
    old: str | None
    new: str | None


RecordChangeKind = Literal["changed", "added", "removed"]


class RecordChange(TypedDict):
    """One field of a changed record; or with no `field`, a whole record as `old` or `new`."""

    site: str
    change: RecordChangeKind
    key: Any
    field: str | None
    old: Any
    new: Any
    page: str
