"""Faults to put a scene through. Each returns how often it ended in which way."""

import random
import subprocess
import time
from collections import Counter
from contextlib import suppress

import logosdb
from tests.faults.scene import content, size, steps, write_site
from tests.support import Cli


def kills(scene, count, seed):
    """SIGKILL at moments spread over the writing. Some kills follow another at once."""
    chance, outcomes = random.Random(seed), Counter()
    seconds = scene.writing_seconds()
    for share in chance.sample([(n + chance.random()) / count for n in range(count)], count):
        while not _killed(scene, share * seconds):
            assert scene.check() == "new"
            seconds *= 0.8
        outcomes[outcome := scene.check()] += 1
        if outcome == "old" and share > 0.9:
            seconds *= 1.2  # the machine has slowed down, and the end is out of reach
        if chance.random() < 0.7:
            scene.check_next_command()
    scene.check_next_command()
    return outcomes


def _killed(scene, seconds):
    writer = scene.start_writer()
    with suppress(subprocess.TimeoutExpired):
        writer.wait(seconds)
    writer.kill()
    errors = writer.communicate(timeout=60)[1]
    assert writer.returncode in (0, -9), errors
    return writer.returncode == -9


def without_room(scene, writer):
    """Judges a writer that may have run out of room. Call it once there is room again."""
    errors = writer.communicate()[1]
    outcome = scene.check()
    if writer.returncode:
        assert (writer.returncode, "Traceback" in errors) == (1, False), errors
        assert any(word in errors for word in ("room", "disk")), errors
    else:
        assert outcome == "new"
    scene.check_next_command()
    return f"{'refused' if writer.returncode else 'stored'}, {outcome}"


def readers(scene, count):
    """Reads all the while that `count` writers replace the site, one after another."""
    query = (
        "MATCH (p:Page) WHERE p.site = 's' MATCH (p)-[l:LINKS_TO]->()"
        " RETURN p.title AS version, count(l) AS links, count(p.note) AS noted"
    )
    whole = []
    for folder in scene.versions:
        each = len(steps(pages := len(list(folder.iterdir())))) + 1
        whole.append([{"version": folder.name, "links": pages * each, "noted": each}])
    outcomes = Counter()
    with logosdb.open(scene.location) as db:
        for _ in range(count):
            writer = scene.start_writer()
            while writer.poll() is None:
                rows = db.query(query)
                assert rows in whole
                outcomes["old" if rows == whole[scene.version] else "new"] += 1
                time.sleep(0.005)
            assert (writer.returncode, scene.check()) == (0, "new"), writer.communicate()[1]
    return outcomes


def workers(location, folder, count=4, sites_each=3):
    """Processes ingest different sites at once. The graph is the one that a single one makes."""
    folders = [write_site(folder / f"site{n}", 8 + n) for n in range(count * sites_each)]
    with logosdb.open(folder / "alone.db") as alone:
        alone.ingest(*folders)
        expected = [content(alone, each.name) for each in folders], size(alone)
    for _ in ("into an empty server", "replacing"):
        for process in [Cli(location).process("ingest", *folders[n::count]) for n in range(count)]:
            errors = process.communicate()[1]
            assert process.returncode == 0, errors
        with logosdb.open(location) as db:
            assert ([content(db, each.name) for each in folders], size(db)) == expected
    return Counter(right=2 * len(folders))


def rivals(scene):
    """Two processes replace one site at once. One may be turned away, with a message."""
    cli, outcomes = Cli(scene.location), Counter()
    flags = ("--site", "s", "--replace", "--dom", scene.dom)
    processes = [cli.process("ingest", version, *flags) for version in scene.versions]
    errors = [process.communicate()[1] for process in processes]
    scene.check()
    for version, process in enumerate(processes):
        if process.returncode:
            assert "Another process is writing" in errors[version], errors[version]
            outcomes["turned away"] += 1
        else:
            outcomes["stored, and stayed" if version == scene.version else "replaced"] += 1
    assert outcomes["stored, and stayed"], "the site is that of a writer that was turned away"
    scene.check_no_litter()
    return outcomes
