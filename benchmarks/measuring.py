"""Time and peak memory of a command."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LOGOSDB = [sys.executable, "-m", "logosdb_cli"]


def measure(command: list[str], folder: Path, fine: tuple[int, ...] = (0,)) -> tuple[float, float]:
    """Seconds, and peak memory in MiB, which never reads below that of this process."""
    with tempfile.TemporaryFile() as output:
        environment = os.environ | {"no_proxy": "127.0.0.1"}
        began = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in fine:
            output.seek(0)
            sys.exit(f"{command[0]} failed:\n{output.read().decode(errors='replace')}")
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
