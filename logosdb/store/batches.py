"""Cutting work into statements of a good size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

ROWS = 5_000
PAGES = 100


def batches(
    items: Iterable[T], size: int = ROWS, weight: Callable[[T], int] = lambda item: 1
) -> Iterator[list[T]]:
    """Lists that each end with the item that brings their weight to `size`."""
    batch: list[T] = []
    total = 0
    for item in items:
        batch.append(item)
        total += weight(item)
        if total >= size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
