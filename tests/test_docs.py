"""The docs' examples run, and what the product offers is in the docs."""

import re
import runpy
import shutil

import pytest

from logosdb.urls import IGNORED_PARAMETERS
from tests.support import ROOT
from tests.transcripts import replayed

DOCS = {page.name: page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md")}
README = (ROOT / "README.md").read_text("utf-8")
CHANGELOG = (ROOT / "CHANGELOG.md").read_text("utf-8")
PAGES = DOCS | {"README.md": README}


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_cookbook_prints_what_it_shows(cli):
    cli("ingest", ROOT / "examples/hotels")
    queries, results = blocks(DOCS["cookbook.md"], "cypher"), blocks(DOCS["cookbook.md"], "text")
    assert len(queries) >= 12
    for query, result in zip(queries, results, strict=True):
        assert len(result.splitlines()) > 2
        assert cli("query", "-", input=query).output == result


def test_the_cookbook_keeps_pages_of_two_sites_apart(db):
    queries = [query for query in blocks(DOCS["cookbook.md"], "cypher") if ".path AS" in query]
    db.ingest(ROOT / "examples/hotels")
    alone = [db.query(query) for query in queries]
    db.ingest(ROOT / "examples/hotels", site="twin")
    assert len(queries) >= 6
    for query, rows in zip(queries, alone, strict=True):
        assert rows[0] in db.query(query)


def test_the_librarys_example_runs(location, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    (example,) = blocks(DOCS["usage.md"], "python")
    names = {}
    exec(example.replace('"logos.db"', repr(location)), names)
    assert names["broken"] == ["https://example.org/prices-2025.html"]
    assert (len(names["rows"]), names["graph"].number_of_edges()) == (3, 44)
    assert "128 EUR" in [record["price"] for record in names["records"]]
    assert (tmp_path / "site.gxl").read_text().endswith("</gxl>\n")


@pytest.mark.parametrize("name", sorted(name for name in PAGES if "```console" in PAGES[name]))
def test_commands_print_what_the_page_shows(name, cli, tmp_path):
    assert replayed(PAGES[name], cli, tmp_path) == PAGES[name], "see tests/transcripts.py"


def test_the_generated_pages_are_current():
    generated = runpy.run_path(str(ROOT / "scripts/reference.py"))["pages"]()
    for name in ("reference.md", "graph.md"):
        assert DOCS[name] == generated[name], "run `make docs`"


def test_the_ignored_parameters_are_listed():
    assert [name for name in IGNORED_PARAMETERS if f"`{name}`" not in DOCS["link-model.md"]] == []


def test_links_between_the_docs_name_real_headings():
    def anchors(text):
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    for name, text in [*DOCS.items(), ("README.md", README), ("CHANGELOG.md", CHANGELOG)]:
        for page, anchor in re.findall(r"\]\((?:docs/)?([\w-]+\.md)?#([\w-]+)\)", text):
            assert anchor in anchors(DOCS[page] if page else text), f"{name}: {page}#{anchor}"


def test_links_between_the_docs_lead_somewhere():
    for folder, text in [
        (ROOT, README + CHANGELOG),
        *((ROOT / "docs", text) for text in DOCS.values()),
    ]:
        for target in re.findall(r"\]\((?!http)([\w./-]+)(?:#[\w-]+)?\)", text):
            assert (folder / target).exists(), target
    assert [name for name in DOCS if f"(docs/{name})" not in README] == []
