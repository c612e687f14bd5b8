"""The rows of `diff`."""

from typing import Literal, TypedDict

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
