"""The quick part of `python -m tests.faults`."""

import os
import random
import resource
import subprocess
import sys
from pathlib import Path

import pytest

import logosdb
from tests.faults import trials
from tests.faults.scene import LARGE, Scene


def test_a_killed_writer_leaves_one_whole_version(scene):
    assert trials.kills(scene, 3, seed=1)["old"], "no kill came before the commit"


@pytest.mark.long
def test_a_killed_writer_of_a_large_site_leaves_one_whole_version(location, tmp_path):
    assert trials.kills(Scene(location, tmp_path, LARGE), 3, seed=1)["old"]


@pytest.mark.long
def test_an_edit_in_place_is_whole_for_readers_and_after_a_kill(location, tmp_path):
    scene = Scene(location, tmp_path, in_place=True)
    assert trials.kills(scene, 3, seed=1)["old"]
    assert trials.readers(scene, 1)["old"]


@pytest.mark.long
def test_a_save_that_was_killed_leaves_no_file_for_good(file_scene):
    folder = Path(file_scene.location).parent
    for _ in range(20):
        writer, before = file_scene.start_writer(), set(folder.iterdir())
        while writer.poll() is None and set(folder.iterdir()) <= before:
            pass
        writer.kill()
        writer.communicate()
        file_scene.check()
        if set(folder.iterdir()) - before:
            return file_scene.check_next_command()
    pytest.fail("no kill came during a save")


@pytest.mark.parametrize("share", [0.01, 0.3, 0.9])
def test_a_file_that_cannot_grow_leaves_the_old_version(file_scene, share):
    most = int(Path(file_scene.location).stat().st_size * share)
    writer = file_scene.start_writer(
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
    )
    assert trials.without_room(file_scene, writer) == "refused, old"


def test_readers_see_one_whole_version(scene):
    assert trials.readers(scene, 2)["old"]


def test_two_writers_of_one_site_leave_one_whole_version(scene):
    assert trials.rivals(scene)["stored, and stayed"] == 1


def test_what_a_killed_process_had_unpacked_is_removed(file_scene, make_site):
    noise = random.Random(0).randbytes(600_000).hex()  # only large columns are unpacked
    with logosdb.open(file_scene.location) as db:
        db.ingest(make_site({"index.html": f"<!-- {noise} -->"}))
    program = (
        "import logosdb, os, sys; db = logosdb.open(sys.argv[1]); db.query('RETURN 1'); os._exit(0)"
    )
    command = [sys.executable, "-c", program, file_scene.location]
    subprocess.run(command, env=os.environ | {"TMPDIR": str(file_scene.temporary)}, check=True)
    assert list(file_scene.temporary.iterdir())
    file_scene.writing_seconds()
    assert list(file_scene.temporary.iterdir()) == []
