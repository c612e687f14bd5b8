"""Processes that hold the database for the server.

A `Database` is for one thread, its warnings are the whole process's, and only a process can be
stopped in the middle of a query that fills the memory. So each job runs in a worker process.
"""

import asyncio
import multiprocessing
import os
import signal
import threading
import time
import traceback
import warnings
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import psutil

import logosdb
from logosdb.errors import LogosError, QueryError, StoreError

T = TypeVar("T")
Job = Callable[[logosdb.Database], T]
"""A module's function, or a `partial` of one, since it is pickled."""
Lane = Literal["browsing", "reports", "studying", "console", "search", "files"]
"""The jobs of one lane take turns, and never wait for those of another."""
Abandoned = Callable[[], Awaitable[bool]]

_TICK_SECONDS = 0.05
_GRACE_SECONDS = 2.0
_STOP_SECONDS = 15.0
_IDLE_SECONDS = 300.0
_MIB = 2**20


@dataclass(frozen=True)
class Outcome(Generic[T]):
    value: T
    warnings: list[str]


@dataclass(frozen=True)
class Limits:
    """What one query of the console may take."""

    seconds: float = 30.0
    rows: int = 10_000
    mebibytes: int = 1_024


class Step(NamedTuple):
    """Where a job is."""

    stage: str
    done: int
    total: int | None


class StoppedError(LogosError):
    """The job was told to stop, and did."""


class AbandonedError(LogosError):
    """Nobody waits for the answer any more."""


class WorkerError(LogosError):
    """A fault of logosdb's own."""


def _work(location: str | None, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    threading.Thread(target=_end_with_server, daemon=True).start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a job stops as for Ctrl-C
    sending, told = threading.Lock(), (0.0, "")

    def progress(stage: str, done: int, total: int | None) -> None:
        nonlocal told
        if time.monotonic() > told[0] + _TICK_SECONDS or stage != told[1]:
            told = time.monotonic(), stage
            with sending:  # a crawl reports from a thread of its own
                pipe.send(Step(stage, done, total))

    with (
        suppress(EOFError, ConnectionError, KeyboardInterrupt),
        logosdb.open(location, progress=progress) as db,
    ):
        while True:
            answer = _attempt(pipe.recv(), db)
            with sending:
                pipe.send(answer)


def _end_with_server() -> None:
    """A server that was killed cannot stop a query any more."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)


def _attempt(job: Job[T], db: logosdb.Database) -> Outcome[T] | LogosError:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", logosdb.LogosWarning)
        try:
            value = job(db)
        except LogosError as error:
            return error
        except Exception as error:
            traceback.print_exc()
            return WorkerError(f"logosdb failed: {error!r}. The server's terminal has the details.")
    told = (str(each.message) for each in caught if each.category is logosdb.LogosWarning)
    return Outcome(value, list(dict.fromkeys(told)))


class _Worker:
    def __init__(self, location: str | None) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_work, args=(location, far_end), daemon=True)
        self._process.start()
        far_end.close()
        self.last_used = time.monotonic()
        self.step: Step | None = None

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def mebibytes(self) -> float:
        with suppress(psutil.Error):
            return psutil.Process(self._process.pid).memory_info().rss / _MIB
        return 0.0

    def stop(self) -> None:
        self._process.kill()

    def interrupt(self) -> None:
        self._process.terminate()

    async def run(
        self, job: Job[T], watch: Callable[[], Awaitable[None]] | None = None
    ) -> Outcome[T]:
        """`watch` is called while the job runs. If it raises, the worker is stopped."""
        try:
            self._pipe.send(job)
            answer: Outcome[T] | LogosError | Step | None = None
            while answer is None or isinstance(answer, Step):
                self.step = answer or self.step
                answer = await asyncio.to_thread(self._receive)
                if watch and (answer is None or isinstance(answer, Step)):
                    await watch()
        except BaseException as error:
            self.stop()
            self._process.join()
            if isinstance(error, EOFError | ConnectionError):
                raise StoreError(
                    "The process that read the database ended, perhaps for want of memory."
                    " Try again."
                ) from error
            raise
        self.last_used = time.monotonic()
        if isinstance(answer, LogosError):
            raise answer
        return answer

    def _receive(self) -> Any:
        return self._pipe.recv() if self._pipe.poll(_TICK_SECONDS) else None


class Workers:
    """One worker is kept for browsing. The others are shared, and end when they are idle."""

    def __init__(self, location: str | None) -> None:
        self._location = location
        self._turns: dict[Lane, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._browsing: list[_Worker] = []
        self._spare: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._is_closed = False

    async def run(self, lane: Lane, job: Job[T], abandoned: Abandoned | None = None) -> Outcome[T]:
        async with self._turn(lane, abandoned) as worker:
            worth_stopping = time.monotonic() + _GRACE_SECONDS

            async def watch() -> None:
                if abandoned and time.monotonic() > worth_stopping and await abandoned():
                    raise AbandonedError("The request was withdrawn.")

            # A report only reads, and may take minutes that the next one would wait.
            return await worker.run(job, watch if lane == "reports" else None)

    async def run_limited(self, job: Job[T], limits: Limits, abandoned: Abandoned) -> Outcome[T]:
        """Run a query, and stop it where the engine does not hold it to the limits."""
        async with self._turn("console", abandoned) as worker:
            await worker.run(logosdb.Database.exists)  # loading it is not the query's doing
            deadline = time.monotonic() + limits.seconds + _GRACE_SECONDS
            memory_before = worker.mebibytes()

            async def watch() -> None:
                if await abandoned():
                    raise AbandonedError("The query was stopped.")
                if time.monotonic() > deadline:
                    raise QueryError(
                        f"The query was stopped after {limits.seconds:g} s."
                        " Narrow it, or raise --timeout."
                    )
                if worker.mebibytes() - memory_before > limits.mebibytes:
                    raise QueryError(
                        f"The query was stopped when it took {limits.mebibytes:,} MiB of memory."
                        " Narrow it, and give each `*` in a pattern a maximum, as in `*1..3`."
                    )

            try:
                return await worker.run(job, watch)
            finally:
                if worker.mebibytes() - memory_before > limits.mebibytes / 4:
                    self._busy.discard(worker)  # or it would keep that memory
                    worker.stop()

    async def run_stoppable(
        self, job: Job[T], on_step: Callable[[Step | None], None], must_stop: Callable[[], bool]
    ) -> Outcome[T]:
        """In a process of its own, which may clean up when it is stopped, and then ends."""
        worker, deadline = _Worker(self._location), None
        self._busy.add(worker)

        async def watch() -> None:
            nonlocal deadline
            on_step(worker.step)
            if must_stop() and deadline is None:
                deadline = time.monotonic() + _STOP_SECONDS
                worker.interrupt()
            if deadline and time.monotonic() > deadline:
                raise StoppedError

        try:
            return await worker.run(job, watch)
        except LogosError as error:
            raise StoppedError if deadline else error from None
        finally:
            self._busy.discard(worker)
            worker.stop()

    @asynccontextmanager
    async def _turn(self, lane: Lane, abandoned: Abandoned | None) -> AsyncIterator[_Worker]:
        async with self._turns[lane]:
            if self._is_closed or (abandoned and await abandoned()):
                raise AbandonedError("The request was withdrawn.")
            idle = self._browsing if lane == "browsing" else self._spare
            idle[:] = filter(_Worker.is_alive, idle)
            worker = idle.pop() if idle else _Worker(self._location)
            self._busy.add(worker)
            try:
                yield worker
            finally:
                if worker in self._busy:
                    self._busy.remove(worker)
                    idle.append(worker)
                    if idle is self._spare:
                        asyncio.get_running_loop().call_later(_IDLE_SECONDS + 1, self._retire_idle)

    def _retire_idle(self) -> None:
        while self._spare and time.monotonic() - self._spare[0].last_used > _IDLE_SECONDS:
            self._spare.pop(0).stop()

    def close(self) -> None:
        self._is_closed = True
        for worker in (*self._browsing, *self._spare, *self._busy):
            worker.stop()
