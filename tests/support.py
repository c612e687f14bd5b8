"""What tests share, other than fixtures."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import neo4j
import pytest
from typer.testing import CliRunner

from logosdb_cli.main import app

ROOT = Path(__file__).parent.parent
LOGOSDB = [sys.executable, "-m", "logosdb_cli"]

# Counted by a separate implementation of the link model, with the base URL https://site.example/:
# pages, reached, then the links by type. The rest are the five types that are not the paper's.
_FIGURES = ("pages", "reached", "kernel", "up", "down", "across", "inside", "outside", "rest")
MANUAL_FIGURES = {
    "python": dict(
        zip(_FIGURES, (530, 526, 525, 1978, 1039, 90661, 59479, 9068, 1515), strict=True)
    ),
    "postgresql": dict(
        zip(_FIGURES, (1169, 1169, 1168, 2361, 2, 17225, 2657, 1716, 65), strict=True)
    ),
}


def figures(stats):
    """A site's stats in the form of MANUAL_FIGURES."""
    papers = {kind: stats["links"][kind] for kind in _FIGURES[2:-1]}
    rest = sum(stats["links"].values()) - sum(papers.values())
    return {"pages": stats["pages"], "reached": stats["reached"], **papers, "rest": rest}


def missing(reason):
    """Skip for want of something that CI must have."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def page(*hrefs, title="", body=""):
    links = "".join(f'<a href="{href}">link</a>' for href in hrefs)
    return f"<!doctype html><title>{title}</title>{links}{body}"


def write_files(folder, files):
    """Writes {path: text or bytes} into a folder that holds nothing else, and returns it."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def neo4j_driver(url):
    auth = (os.environ.get("NEO4J_USERNAME", "neo4j"), os.environ["NEO4J_PASSWORD"])
    return neo4j.GraphDatabase.driver(url, auth=auth)


@contextmanager
def neo4j_session(url):
    with neo4j_driver(url) as driver, driver.session() as session:
        yield session


def empty_neo4j(url):
    with neo4j_session(url) as session:
        session.run(
            "MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 20000 ROWS"
        ).consume()
        session.run("MATCH (n) CALL (n) { DELETE n } IN TRANSACTIONS OF 20000 ROWS").consume()


class Cli:
    def __init__(self, location):
        self.location = str(location)

    def __call__(self, *arguments, code=0, input=None):
        """Run a command in this process. The result has `stdout` and `stderr`."""
        result = CliRunner().invoke(
            app,
            list(map(str, arguments)),
            input=input,
            env={"LOGOSDB_DB": self.location},
            catch_exceptions=False,
        )
        assert result.exit_code == code, result.output
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--format", "json").stdout)

    def process(self, *arguments, **options):
        """Start a command as a process of its own."""
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        environment = os.environ | {"LOGOSDB_DB": self.location}
        return subprocess.Popen(
            [*LOGOSDB, *map(str, arguments)], **(streams | {"env": environment} | options)
        )


def is_pinned(manual):
    """Whether a manual's folder is of the version that MANUAL_FIGURES counts."""
    return any(manual.parents[4].glob(f"{manual.parent.name}*.pinned"))
