"""Running coroutines: from plain code, in an event loop or not, and a few at a time."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
Item = TypeVar("Item")

_POLL_SECONDS = 0.1


def run_in_background(coroutine: Coroutine[Any, Any, T]) -> T:
    """Wait for `coroutine` to run on a thread of its own. Ctrl-C cancels it, and is raised."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(coroutine)
    ended = threading.Event()

    def run() -> None:
        try:
            # A KeyboardInterrupt from a callback leaves the loop at once, with work to unwind.
            while not task.done():
                with suppress(BaseException):
                    loop.run_until_complete(task)
            loop.run_until_complete(loop.shutdown_asyncgens())
        finally:
            loop.close()
            ended.set()

    threading.Thread(target=run, name="logosdb-crawl", daemon=True).start()
    try:
        # Not every system lets Ctrl-C into a wait that has no end.
        while not ended.wait(_POLL_SECONDS):
            pass
    except BaseException:
        with suppress(RuntimeError):  # the loop has just closed
            loop.call_soon_threadsafe(task.cancel)
        ended.wait()
        raise
    return task.result()


async def for_each(
    items: Sequence[Item], task: Callable[[Item], Awaitable[T]], at_once: int
) -> list[T]:
    """Results in the order of `items`. The first error ends all."""
    waiting = iter(enumerate(items))
    results: dict[int, T] = {}

    async def work() -> None:
        for number, item in waiting:
            results[number] = await task(item)

    workers = [asyncio.create_task(work()) for _ in items[:at_once]]
    try:
        await asyncio.gather(*workers)
    finally:
        for worker in workers:
            worker.cancel()
        await asyncio.gather(*workers, return_exceptions=True)
    return [results[number] for number in range(len(items))]
