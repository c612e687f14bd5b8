import os
import signal
import subprocess
import sys
import time
from functools import partial
from itertools import count, islice
from operator import call
from pathlib import Path

import pytest

from logosdb.parallel import ordered_map

# No main guard: a worker that ran this again would print twice.
SCRIPT = """
import itertools, operator, os, time
from logosdb.parallel import ordered_map
print("began", flush=True)
workers = set()
try:
    for worker in ordered_map(operator.call, itertools.repeat(os.getpid), is_large=True):
        workers.add(worker)
        if len(workers) == 2:
            print(*workers, flush=True)
            time.sleep(60)
except KeyboardInterrupt:
    pass
"""


@pytest.fixture(autouse=True)
def two_workers(monkeypatch):
    monkeypatch.setenv("LOGOSDB_WORKERS", "2")


def processes_used(tasks=50, **options):
    return set(ordered_map(call, [os.getpid] * tasks, **options))


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def test_results_keep_their_order():
    numbers = range(2_000)
    assert list(ordered_map(partial(pow, 2), numbers, is_large=True)) == [2**n for n in numbers]


def test_the_function_is_sent_to_each_worker_once():
    counting = partial(next, iter(range(2_000)))  # a new copy of it would begin at 0 again
    assert list(ordered_map(counting, range(2_000), is_large=True)).count(0) in (1, 2)


def test_small_work_starts_no_process():
    assert processes_used() == {os.getpid()}


def test_work_that_proves_long_moves_to_workers(monkeypatch):
    monkeypatch.setattr("logosdb.parallel.WORTH_WORKERS_SECONDS", 0.001)
    first, _, last = ordered_map(call, [os.getpid, partial(sum, range(2_000_000)), os.getpid])
    assert first == os.getpid() != last


def test_one_worker_means_this_process(monkeypatch):
    monkeypatch.setenv("LOGOSDB_WORKERS", "1")
    assert processes_used(is_large=True) == {os.getpid()}


@pytest.mark.parametrize("executable", ["", "/missing/python", "/bin/false"])
def test_the_work_is_done_here_where_python_cannot_be_started(monkeypatch, executable):
    monkeypatch.setattr(sys, "executable", executable)
    assert processes_used(is_large=True) == {os.getpid()}


def test_endless_items_are_read_only_a_little_ahead():
    numbers = count()
    assert list(islice(ordered_map(abs, numbers, is_large=True), 3)) == [0, 1, 2]
    assert next(numbers) < 1_000


def test_a_task_raises_its_own_error():
    with pytest.raises(ValueError, match="'x'"):
        list(ordered_map(int, ["1", "x"], is_large=True))


def test_a_killed_worker_loses_no_result():
    results = ordered_map(call, [os.getpid] * 2_000, is_large=True)
    worker = next(results)
    assert worker != os.getpid()
    os.kill(worker, signal.SIGKILL)
    assert len(list(results)) == 1_999


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_no_worker_outlives_a_script(tmp_path, ending):
    (tmp_path / "script.py").write_text(
        f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler){SCRIPT}"
    )
    with subprocess.Popen([sys.executable, tmp_path / "script.py"], stdout=subprocess.PIPE) as run:
        assert run.stdout.readline() == b"began\n"
        workers = list(map(int, run.stdout.readline().split()))
        assert len(workers) == 2
        assert all(map(is_running, workers))
        run.send_signal(ending)
        assert run.stdout.read() == b""
    deadline = time.monotonic() + 20
    while any(map(is_running, workers)) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not any(map(is_running, workers))


def test_workers_killed_while_they_reply_lose_no_result():
    results = ordered_map(call, [os.getpid, partial(bytes, 3_000_000)] * 20, is_large=True)
    os.kill(next(results), signal.SIGKILL)
    assert sum(len(result) for result in results if isinstance(result, bytes)) == 60_000_000


def test_workers_import_nothing_from_the_current_folder(tmp_path, monkeypatch):
    for module in ("signal", "pickle"):
        (tmp_path / f"{module}.py").write_text("open('imported', 'w')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if os.path.isabs(folder)])  # noqa: PTH117
    assert os.getpid() not in processes_used(is_large=True)
    assert not (tmp_path / "imported").exists()
