"""Work on all cores, in processes that are safe to start from any program.

`multiprocessing` either forks, which a program with threads cannot do safely, or runs the caller's
main module again. Loky hangs if a worker is killed while it replies, and imports from the current
folder, which may be a stranger's site. These workers are fresh interpreters that import only what
a task names. Each ends when its input closes, so none outlives this process, however that ends.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import IO, Any, Self, TypeVar

T = TypeVar("T")
R = TypeVar("R")

MOST_WORKERS = 8
"""More would only wait for the one process that takes their results."""
WORTH_WORKERS_SECONDS = 0.3

_TASK_SECONDS = 0.02
_MOST_IN_A_TASK = 64
_PIPE_BYTES = 2**20
_MARK = b"\0logosdb\n"
# Or glibc gives each page's tree back to the system, and has the next one's zeroed anew.
_KEEP_FREED_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**26), "MALLOC_MMAP_THRESHOLD_": str(2**24)}
_START = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as worker; worker._serve()"


def cores() -> int:
    """How many processes may work at once: `LOGOSDB_WORKERS`, else one for each core."""
    if (wanted := os.environ.get("LOGOSDB_WORKERS", "")).isdecimal():
        return max(1, int(wanted))
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, MOST_WORKERS)


def ordered_map(
    function: Callable[[T], R], items: Iterable[T], *, is_large: bool = False
) -> Generator[R, None, None]:
    """Like `map`, but on all cores once the work has proved long, or at once if it `is_large`.

    `function` is a module's own function, or a `partial` of one, and changes nothing outside
    itself. Items and results must pickle. `items` is read in the caller's thread, a little ahead.
    """
    waiting = iter(items)
    done, spent, count = 0, 0.0, cores()
    while count == 1 or not (is_large or spent > WORTH_WORKERS_SECONDS):
        if not (task := list(islice(waiting, 1))):
            return
        began = time.thread_time()
        result = function(task[0])
        done, spent = done + 1, spent + time.thread_time() - began
        yield result
    timed = partial(_timed_map, function)
    with Workers(count) as workers:
        running: deque[Future[tuple[list[R], float]]] = deque()
        while True:
            size = min(int(_TASK_SECONDS * done / spent) + 1, _MOST_IN_A_TASK) if spent else 1
            while len(running) < count * 4 and (task := list(islice(waiting, size))):
                running.append(workers.submit(timed, task))
            if not running:
                return
            results, seconds = running.popleft().result()
            done, spent = done + len(results), spent + seconds
            yield from results


def _timed_map(function: Callable[[T], R], items: list[T]) -> tuple[list[R], float]:
    began = time.thread_time()
    return list(map(function, items)), time.thread_time() - began


class Workers:
    """Up to `count` processes, started as tasks come; none where `count` is 1.

    A task that fails in one is done here, so that its error is raised as it would be without them.
    """

    def __init__(self, count: int) -> None:
        self._is_alone = count == 1
        self._threads = ThreadPoolExecutor(count, "logosdb-worker")
        self._own = threading.local()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        for process in self._processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            with suppress(OSError), process:  # closes its pipes, and waits for it
                process.kill()

    def submit(self, function: Callable[..., R], *arguments: Any) -> Future[R]:
        return self._threads.submit(self._call, function, arguments)

    def _call(self, function: Callable[..., R], arguments: tuple[Any, ...]) -> Any:
        # A worker keeps its last function, which may hold as much as all of a site's titles.
        is_kept = vars(self._own).pop("function", None) is function
        task = pickle.dumps((None if is_kept else function, arguments))
        if not hasattr(self._own, "process"):
            self._own.process = self._start()
        if process := self._own.process:
            try:
                _send(process.stdin, task)
                if reply := _receive(process.stdout):
                    self._own.function = function
                    return pickle.loads(reply)
            except (OSError, EOFError):
                self._own.process = None
        return None if self._closed else function(*arguments)

    def _start(self) -> subprocess.Popen[bytes] | None:
        # In a frozen program or an application server, `executable` is not Python.
        is_python = "python" in _file_name(sys.executable) and not getattr(sys, "frozen", False)
        if self._is_alone or not is_python:
            return None
        try:
            process = subprocess.Popen(
                [sys.executable, "-c", _START, *map(str, sys.path)],
                env={**_KEEP_FREED_MEMORY, **os.environ},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for this process, which then ends them
            )
        except OSError:
            return None
        self._processes.append(process)
        _widen(process)
        return process


def _file_name(path: str | None) -> str:
    return os.path.basename(path or "").lower()  # noqa: PTH119  (workers start without pathlib)


def _widen(process: subprocess.Popen[bytes]) -> None:
    """Each piece of a message that is read from a narrow pipe waits for the interpreter's lock."""
    if sys.platform == "linux" and process.stdout:
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _send(pipe: IO[bytes] | None, message: bytes) -> None:
    assert pipe
    pipe.writelines([_MARK, len(message).to_bytes(8), message])
    pipe.flush()


def _receive(pipe: IO[bytes] | None) -> bytes:
    assert pipe
    # A `sitecustomize` may print before the first message.
    while not (line := pipe.readline()).endswith(_MARK):
        if not line:
            raise EOFError
    size = pipe.read(8)
    message = pipe.read(int.from_bytes(size))
    if len(size) < 8 or len(message) < int.from_bytes(size):
        raise EOFError
    return message


def _serve() -> None:
    """A worker's life. An empty reply says that the task failed."""
    gc.set_threshold(50_000)
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    function: Any = None
    with suppress(OSError, EOFError):
        while task := _receive(sys.stdin.buffer):
            try:
                sent, arguments = pickle.loads(task)
                function = sent or function
                reply = pickle.dumps(function(*arguments))
            except Exception:
                reply = b""
            _send(replies, reply)
