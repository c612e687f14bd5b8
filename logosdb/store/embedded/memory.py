"""Stopping a query before it takes all memory."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from logosdb.errors import QueryError

_TICK_SECONDS = 0.02
_BYTES_FOR_A_WORK_UNIT = 1_000
_ALWAYS_REASONABLE = 2 * 2**30
"""A larger graph allows more."""
_CONTAINER = Path("/sys/fs/cgroup")
TOO_LARGE = (
    "The query was stopped before it filled the memory."
    " Narrow it, and give each `*` in a pattern a maximum, as in `*1..3`."
)


def _allowance() -> int:
    """At most a third of what is free, since a growing list is copied to one twice its size."""
    import psutil

    process = psutil.Process()
    used = process.memory_info()
    free = [psutil.virtual_memory().available]
    with suppress(OSError, ValueError):  # it reads `max` where there is no limit
        free.append(int((_CONTAINER / "memory.max").read_text()) - used.rss)
    if hasattr(process, "rlimit"):
        for kind, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                free.append(limit - taken)
    return int(min(min(free) // 3, max(_ALWAYS_REASONABLE, 4 * used.rss)))


@contextmanager
def bounded_memory(*, write: bool) -> Iterator[int | None]:
    """Around a query. Gives the budget of work for kglite, where its memory cannot be watched.

    kglite aborts the process when it gets no memory, and only an interrupt stops it from outside.
    It heeds that only while it reads.
    """
    if write or os.name != "posix" or threading.current_thread() is not threading.main_thread():
        yield max(1, _allowance() // _BYTES_FOR_A_WORK_UNIT)
        return
    has_ended, is_too_large = threading.Event(), threading.Event()

    def watch() -> None:
        if has_ended.wait(_TICK_SECONDS):
            return
        import psutil

        process = psutil.Process()
        most = process.memory_info().rss + _allowance()
        while not has_ended.wait(_TICK_SECONDS):
            if process.memory_info().rss > most:
                is_too_large.set()
                signal.raise_signal(signal.SIGINT)
                return

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        try:
            yield None
        finally:
            has_ended.set()
            watcher.join()
    except KeyboardInterrupt:
        if is_too_large.is_set():
            raise QueryError(TOO_LARGE) from None
        raise
