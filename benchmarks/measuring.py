"""Time and peak memory of commands, and the table that compares them."""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

LOGOSDB = [sys.executable, "-m", "logosdb_cli"]

_SAMPLE_SECONDS = 0.2


class Result(NamedTuple):
    seconds: float
    mebibytes: float
    output: str = ""
    processor_seconds: float = 0
    """Of the command and its workers."""

    def on_processor(self) -> "Result":
        return self._replace(seconds=self.processor_seconds)

    def __str__(self) -> str:
        return f"{self.seconds:.{2 if self.seconds < 1 else 1}f} s, {self.mebibytes:,.0f} MiB"


def measure(command: Sequence[object], folder: Path, fine: tuple[int, ...] = (0,)) -> Result:
    """Memory is the most that the command and its workers held together.

    It never reads below that of this process, which therefore holds no data.
    """
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        began = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, env=environment, stdout=output, stderr=errors
        )
        ended, samples = threading.Event(), [0]
        threading.Thread(target=_sample, args=(process.pid, ended, samples), daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        ended.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in fine:
            errors.seek(0)
            sys.exit(f"{command} failed:\n{errors.read().decode(errors='replace')}")
        largest = usage.ru_maxrss * (1 if sys.platform == "darwin" else 2**10)
        output.seek(0)
        printed = output.read(10**5).decode("latin-1")
        return Result(
            seconds, max(largest, *samples) / 2**20, printed, usage.ru_utime + usage.ru_stime
        )


def _sample(process_id: int, ended: threading.Event, samples: list[int]) -> None:
    while not ended.wait(_SAMPLE_SECONDS):
        with suppress(psutil.Error):
            process = psutil.Process(process_id)
            family = [process, *process.children(recursive=True)]
            samples.append(sum(member.memory_info().rss for member in family))


def in_turns(runs: int, works: dict[str, Callable[[], Result]]) -> dict[str, Result]:
    """Each one's median time and highest peak. They take turns, so a busy spell hits them all."""
    rounds = [{name: work() for name, work in works.items()} for _ in range(runs)]
    return {
        name: Result(
            statistics.median(each[name].seconds for each in rounds),
            max(each[name].mebibytes for each in rounds),
            rounds[-1][name].output,
            statistics.median(each[name].processor_seconds for each in rounds),
        )
        for name in works
    }


def heading(title: str, *columns: str) -> None:
    columns = columns or ("work", "logosdb", "compared with", "which takes", "ratio")
    print(f"\n## {title}\n")
    cells(*columns)
    cells(*["---"] * len(columns))


def cells(*values: object) -> None:
    print("|", " | ".join(map(str, values)), "|", flush=True)


def row(
    work: str, ours: Result, peer: str = "", theirs: Result | None = None, per: float = 1
) -> None:
    """The ratio is our time over the other's, after dividing ours by `per`."""
    ratio = f"{ours.seconds / per / theirs.seconds:.2f}" if theirs else ""
    cells(work, ours, peer, theirs or "", ratio)


def expect_same(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        sys.exit(f"The comparison is void, as the {what} differ: {ours} against {theirs}.")


def left_out(what: str, remedy: str) -> None:
    print(f"{what} is left out: {remedy}.", file=sys.stderr)
