"""The rows of `audit` and `diff`."""

from typing import Literal, TypedDict, get_args

Check = Literal[
    "not-rendered",
    "broken-link",
    "missing-fragment",
    "redirect-chain",
    "orphan",
    "dead-end",
    "deep-page",
    "duplicate-page",
    "duplicate-title",
    "not-captured",
]
CHECKS: tuple[Check, ...] = get_args(Check)
ChangeKind = Literal["added", "removed", "changed", "moved", "broken"]


class Finding(TypedDict):
    """`page` is the first of `pages`, and `path` is its path."""

    site: str
    check: Check
    page: str
    target: str | None
    count: int
    detail: str
    path: str
    pages: list[str]


class Change(TypedDict):
    site: str
    change: ChangeKind
    path: str
    old: str | None
    new: str | None
