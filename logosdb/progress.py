"""How long work reports where it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with a stage's name, the units done, and their total where it is known."""


def no_progress(stage: str, done: int, total: int | None) -> None:
    """Ignore a report."""
