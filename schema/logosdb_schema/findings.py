"""The rows of `audit`."""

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
