"""No command writes over its own input or a read-only file."""

import pytest

from tests.support import Cli, page

PAIRS = [
    "ingest IN -o OUT",
    "ingest site IN -o OUT",
    "ingest site --warc IN -o OUT",
    "ingest IN --warc OUT",
    "learn w --examples IN -o OUT",
    "train m --labels IN -o OUT",
    "train m --labels x --categories IN -o OUT",
    "classify --categories IN -o OUT",
    "audit --baseline IN -o OUT",
    "wrappers --load IN -o OUT",
    "build IN -o OUT",
    "export --db IN -o OUT",
    "diff a --old-db IN -o OUT",
    "copy IN new.db -o OUT",
]


@pytest.fixture
def run(tmp_path, monkeypatch, make_site):
    make_site({"index.html": page()})
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").write_text("mine")
    return Cli(tmp_path / "logos.db")


@pytest.mark.parametrize("command", PAIRS)
def test_an_input_is_not_overwritten_by_any_name(run, tmp_path, command):
    (tmp_path / "soft").symlink_to("mine")
    (tmp_path / "hard").hardlink_to(tmp_path / "mine")
    for name in ("mine", "site/../mine", "soft", "hard"):
        arguments = command.replace("IN", "mine").replace("OUT", name).split()
        assert "would overwrite" in run(*arguments, code=2).stderr
    assert (tmp_path / "mine").read_text() == "mine"


@pytest.mark.parametrize("output", ["site/index.html", "logos.db"])
def test_neither_a_folders_file_nor_the_new_database_is_overwritten(run, tmp_path, output):
    run("ingest", "site", "-o", output, code=2)
    assert (tmp_path / "site/index.html").read_text() == page()
    assert not (tmp_path / "logos.db").exists()


@pytest.mark.parametrize("command", ["ingest site -o", "export -o", "ingest site --warc"])
def test_a_read_only_file_is_refused_before_the_work(run, tmp_path, command):
    (tmp_path / "mine").chmod(0o444)
    assert "read-only" in run(*command.split(), "mine", code=1).stderr
    assert (tmp_path / "mine").read_text() == "mine"
    assert not (tmp_path / "logos.db").exists()


def test_a_site_may_be_built_into_a_folder_of_its_name(run, tmp_path):
    run("ingest", "site", "--site", "shop", "-o", "mine")
    for _ in range(2):
        run("build", "shop", "-o", "shop")
    (home := tmp_path / "shop/index.html").chmod(0o444)
    before = home.read_text()
    assert "read-only" in run("build", "shop", "-o", "shop", "--title", "New", code=1).stderr
    assert home.read_text() == before
