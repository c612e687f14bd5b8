"""How long work reports where it is."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[str, int, int | None], None]
"""Called with a stage's name, the units done, and their total where it is known."""


def no_progress(stage: str, done: int, total: int | None) -> None:
    """Ignore a report."""


def reported(progress: Progress, stage: str, items: Iterable[T], total: int | None) -> Iterator[T]:
    """The items, each reported once it has been used."""
    for done, item in enumerate(items, 1):
        yield item
        progress(stage, done, total)
