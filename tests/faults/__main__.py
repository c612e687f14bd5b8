"""The long run of faults: python -m tests.faults TRIAL... It prints how each trial ended.

With --neo4j it starts a server of its own, as scripts/neo4j_server.py does. `disk` mounts a small
tmpfs, so run it under `unshare --map-root-user --mount`.
"""

import argparse
import os
import random
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.faults import trials
from tests.faults.scene import Scene
from tests.support import ROOT, empty_neo4j


class Server:
    def __init__(self, home, log_size):
        self.home, self.log_size, self.url = home, log_size, ":0"

    def start(self):
        port = self.url.rpartition(":")[2]
        self.url = self._script("start", "--port", port, "--log-size", self.log_size)

    def stop(self):
        self._script("stop")

    def send(self, signal_number):
        os.kill(int((self.home / "pid").read_text()), signal_number)

    def _script(self, *arguments):
        script = [sys.executable, ROOT / "scripts/neo4j_server.py", "--home", self.home]
        return subprocess.check_output([*script, *arguments], text=True).strip()


@contextmanager
def small_disk(folder, megabytes):
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "none", folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def restarts(scene, server, count, seed):
    """The server stops or crashes in mid-ingest, and starts again. The ingest goes on."""
    chance, outcomes = random.Random(seed), Counter()
    for number in range(count):
        ending = (signal.SIGTERM, signal.SIGKILL)[number % 2]
        seconds = min(scene.writing_seconds(), scene.writing_seconds())
        writer = scene.start_writer()
        time.sleep(seconds * (number + chance.random()) / count * 0.8)
        server.send(ending)
        server.stop()
        was_writing = writer.poll() is None
        server.start()
        errors = writer.communicate()[1]
        assert (writer.returncode, scene.check()) == (0, "new"), errors
        scene.check_no_litter()
        outcomes[f"{ending.name}, {'went on' if was_writing else 'had finished'}"] += 1
    return outcomes


def full_disk(scene, disk, rooms, server=None):
    """`disk` has only so many bytes free. A server that runs out is restarted."""
    assert disk.is_mount()
    outcomes = Counter()
    for room in rooms:
        with (disk / "ballast").open("wb") as ballast:
            os.posix_fallocate(ballast.fileno(), 0, shutil.disk_usage(disk).free - room)
        writer = scene.start_writer()
        writer.wait()
        needs_restart = server and writer.returncode
        if needs_restart:
            server.send(signal.SIGKILL)  # before it has room: see docs/engines.md
            server.stop()
        (disk / "ballast").unlink()
        if needs_restart:
            server.start()
        outcomes[trials.without_room(scene, writer)] += 1
    return outcomes


def run(trial, arguments, folder, location, server):
    count, seed = arguments.count, arguments.seed
    if trial == "workers":
        return trials.workers(location, folder)
    if trial == "disk":
        return run_on_small_disks(arguments, folder, location, server)
    scene = Scene(location, folder, arguments.pages, in_place=arguments.in_place)
    if trial == "kills":
        return trials.kills(scene, count or 50, seed)
    if trial == "readers":
        return trials.readers(scene, count or 20)
    if trial == "rivals":
        return sum((trials.rivals(scene) for _ in range(count or 10)), Counter())
    return restarts(scene, server, count or 6, seed)


def run_on_small_disks(arguments, folder, location, server):
    with small_disk(folder / "disk", 64) as disk, small_disk(folder / "tmp", 64) as temporary:
        scene = Scene(location if server else disk / "s.db", folder, arguments.pages, temporary)
        rooms = [0, *(4096 * 2**power for power in range(arguments.count or 8))]
        outcomes = {"TMPDIR": full_disk(scene, temporary, rooms)}
        if server:
            return outcomes | {"home": full_disk(scene, server.home, [0, 2**18], server)}
        return outcomes | {"database": full_disk(scene, disk, rooms)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    choices = ["kills", "readers", "rivals", "disk", "workers", "restarts"]
    parser.add_argument("trials", nargs="+", choices=choices)
    parser.add_argument("--neo4j", action="store_true", help="and not the embedded engine")
    parser.add_argument("--count", type=int, help="how many faults of each kind")
    parser.add_argument("--pages", type=int, default=40, help="200 or more is a large site")
    parser.add_argument("--in-place", action="store_true", help="small edits, and no new copy")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if {"workers", "restarts"} & set(arguments.trials) and not arguments.neo4j:
        parser.error("workers and restarts need --neo4j")
    os.environ.update(NEO4J_USERNAME="neo4j", NEO4J_PASSWORD=secrets.token_hex())
    os.environ.pop("NEO4J_DATABASE", None)
    with ExitStack() as stack:
        top, server = Path(stack.enter_context(tempfile.TemporaryDirectory())), None
        if arguments.neo4j:
            if "disk" in arguments.trials:
                stack.enter_context(small_disk(top / "neo4j", 512))
            # With small logs, each ingest needs room for a new one.
            server = Server(top / "neo4j", "128k" if "disk" in arguments.trials else "64m")
            stack.callback(server.stop)
            server.start()
        for trial in dict.fromkeys(arguments.trials):
            (top / trial).mkdir()
            if server:
                empty_neo4j(server.url)
            location = server.url if server else top / trial / "s.db"
            print(trial, dict(run(trial, arguments, top / trial, location, server)), flush=True)


main()
