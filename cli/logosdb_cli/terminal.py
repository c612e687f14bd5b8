"""Standard error: messages and the progress bar. Text from pages is never let loose on it."""

from __future__ import annotations

import re
import sys
import time
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """One line, with control characters spelled out so that a terminal does not obey them."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def tell(message: str) -> None:
    """Print a message of ours, which may have several lines, to standard error."""
    progress_bar.clear()
    print("\n".join(map(harmless, message.split("\n"))), file=sys.stderr, flush=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class ProgressBar:
    """One line that follows the stage at hand. It shows only on a terminal, and leaves no trace."""

    def __init__(self) -> None:
        self._display: Progress | None = None
        self._stage: str | None = None
        self._last_update = 0.0

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if (stage == self._stage and now - self._last_update < 0.05) or not sys.stderr.isatty():
            return
        display = self._display or self._start()
        (task,) = display.task_ids
        if stage != self._stage:
            display.remove_task(task)
            task = display.add_task(harmless(stage), total=total)
        display.update(task, completed=done, total=total)
        self._stage, self._last_update = stage, now

    def _start(self) -> Progress:
        from rich import progress
        from rich.console import Console

        self._display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._display.add_task("", visible=False)
        self._display.start()
        return self._display

    def clear(self) -> None:
        if self._display:
            self._display.stop()
        self._display = self._stage = None


progress_bar = ProgressBar()


def tally(kinds: Iterable[str]) -> str:
    return ", ".join(f"{count:,} {kind}" for kind, count in Counter(kinds).most_common())


def summary(kinds: list[str], noun: str) -> str:
    return f"{counted(len(kinds), noun)}: {tally(kinds)}." if kinds else f"No {noun}s."
