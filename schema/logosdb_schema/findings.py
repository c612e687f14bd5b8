"""The rows of `audit`."""

from typing import Literal, TypedDict, get_args

Severity = Literal["error", "warning", "note"]
Check = Literal[
    "not-rendered",
    "broken-link",
    "missing-fragment",
    "missing-resource",
    "broken-outside-link",
    "mixed-content",
    "broken-canonical",
    "invalid-json-ld",
    "redirect-chain",
    "orphan",
    "dead-end",
    "duplicate-page",
    "duplicate-title",
    "missing-title",
    "redirected-canonical",
    "hreflang-no-return",
    "noindex-in-sitemap",
    "sitemap-mismatch",
    "deep-page",
    "near-duplicate",
    "missing-description",
    "duplicate-description",
    "missing-h1",
    "multiple-h1",
    "missing-alt",
    "not-in-sitemap",
    "not-captured",
    "not-judged",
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
    severity: Severity
    file: str | None
    line: int | None
    suggestion: str | None
