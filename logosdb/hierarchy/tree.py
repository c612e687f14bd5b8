"""A kernel while it is being derived."""

from collections.abc import Mapping
from typing import NamedTuple


class Parent(NamedTuple):
    id: int
    order: int
    """Orders the parent's children."""
    link: int | None
    """The order of the kernel link. A frame's menu or a pager may name a parent that has none."""


Parents = Mapping[int, Parent]
"""By page id."""
