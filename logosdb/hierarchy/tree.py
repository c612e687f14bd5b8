"""A kernel while it is being derived."""

from collections.abc import Mapping

Parents = Mapping[int, tuple[int, int]]
"""By page id, its parent's id and the order of its kernel link."""
