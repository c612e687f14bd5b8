"""The output folder: file names, building again, other people's files, and templates."""

import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logosdb.sitebuilder.names import MANIFEST, FileNames, folders_above, preferred_name
from logosdb.store.graph.pages import StoredPage
from logosdb.urls import Scope
from tests.sitebuilder.round_trip import parsed
from tests.support import Cli, page

FILES = {
    "index.html": page("a.html", "sub/b.html", title="Start", body="<p>The first page"),
    "a.html": "<title>Apples</title><p>They are round",
    "sub/b.html": "<title>Beans</title><p>They are long",
}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(tmp_path, make_site):
    """The command line on an embedded database that has FILES as `site`."""
    cli = Cli(tmp_path / "embedded.db")
    cli("ingest", make_site(FILES))
    return cli


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {str(f.relative_to(folder)): (f.read_bytes(), f.stat().st_mtime_ns) for f in files}


def wish(path):
    url = "https://example.org/" + ("" if path == "/" else path)
    stored = StoredPage(1, url, path, None, None, None, False, None, None)
    return preferred_name(stored, Scope("https://example.org/"))


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/", "index.html"),
        ("news/", "news/index.html"),
        ("OLD.HTM", "OLD.HTM"),
        ("about", "about.html"),
        ("list.php?page=2", "list.php-page=2.html"),
        ("?p=7", "index-p=7.html"),
        ("caf%C3%A9%20au.html", "café au.html"),
        ("..%2F..%2Fup.html", "_._.._up.html"),
        ("a//b%5Cc%00.html", "a/b_c_.html"),
        (".git/x.html", "_git/x.html"),
        ("aux.html", "_aux.html"),
    ],
)
def test_a_path_is_kept_as_far_as_it_is_safe(path, name):
    assert wish(path) == name


_BITS = [
    "a",
    "A",
    "a.html",
    "/",
    "/",
    "..",
    "%2F",
    "?",
    "\\",
    "é",
    "e\u0301",
    "x" * 300,
    "logosdb.css",
]


@given(st.sets(st.lists(st.sampled_from(_BITS), min_size=1, max_size=9).map("".join), max_size=12))
def test_names_are_distinct_and_stay_in_the_folder(paths):
    settings = {path: wish(path) for path in sorted(paths)}
    taken = FileNames(settings.values())
    names = [taken.take(name, path).casefold() for path, name in settings.items()]
    assert len(set(names)) == len(paths)
    for name in names:
        assert all(0 < len(step.encode()) < 256 and step[0] != "." for step in name.split("/"))
        assert len(name.encode()) < 1_000
        assert not {*names, "logosdb.css"} & set(folders_above(name))


def test_pages_whose_names_clash_each_get_a_file(run, make_site, out):
    paths = ("A.html", "a.html", "b.php", "b.php.html/c.html", "d?x=1.html")
    files = {path: f"<!doctype html><p>This is {path}" for path in paths}
    files["index.html"] = page(*(path.replace("?", "%3F") for path in paths))
    run("ingest", make_site(files))
    assert run.json("build", "site", "-o", out)["pages"] == 6
    hrefs = [node.attributes["href"] for node in parsed(out / "index.html").css("main a")]
    assert len({href.lower() for href in hrefs}) == 5
    texts = [parsed(out / href).css_first("main p").text() for href in hrefs]
    assert texts == [f"This is {path}" for path in paths]


def test_building_again_changes_only_what_changed(cli, make_site, out):
    cli("ingest", make_site(FILES))
    assert "4 written, 0 unchanged, 0 removed" in cli("build", "site", "-o", out).stdout
    (out / "CNAME").write_text("example.org")
    for file in out.rglob("*"):
        os.utime(file, ns=(1, 1))
    before = contents(out)
    cli("ingest", make_site(FILES))
    assert cli.json("build", "site", "-o", out)["unchanged"] == 4
    assert contents(out) == before

    cli("ingest", make_site(FILES | {"a.html": FILES["a.html"] + " and red"}))
    assert cli.json("build", "site", "-o", out)["written"] == ["a.html"]
    assert {name for name in before if contents(out)[name] != before[name]} == {"a.html", MANIFEST}

    cli("ingest", make_site({"index.html": FILES["index.html"]}))
    assert cli.json("build", "site", "-o", out)["removed"] == ["a.html", "sub/b.html"]
    assert {file.name for file in out.iterdir()} == {"CNAME", "index.html", "logosdb.css", MANIFEST}


def test_a_file_and_a_folder_can_trade_places(run, make_site, out):
    for files in ({"a.html": "One"}, {"a.html/b.html": "Two"}, {"a.html": "Three"}):
        run("ingest", make_site(files | {"index.html": page(*files)}))
        run("build", "site", "-o", out)
        assert set(contents(out)) == {*files, "index.html", "logosdb.css", MANIFEST}


def test_a_folder_with_other_files_is_not_overwritten_unasked(run, make_site, out):
    make_site({"index.html": "mine", "notes.txt": "mine too"}, "out")
    before = contents(out)
    assert "--force" in run("build", "site", "-o", out, code=1).stderr
    assert contents(out) == before
    run("build", "site", "-o", out, "--force")
    assert "The first page" in (out / "index.html").read_text()
    assert contents(out)["notes.txt"] == before["notes.txt"]
    run("ingest", make_site(FILES, "other"))
    assert "another site, 'site'" in run("build", "other", "-o", out, code=1).stderr
    assert "is not a folder" in run("build", "site", "-o", out / "notes.txt", code=1).stderr


def test_edits_are_not_lost_unasked(run, make_site, out):
    run("build", "site", "-o", out)
    (out / "a.html").write_text("edited")
    assert "a.html that was edited" in run("build", "site", "-o", out, code=1).stderr
    run("ingest", make_site({"index.html": "Alone"}))
    assert "was edited, so it stays" in run("build", "site", "-o", out).stderr
    assert (out / "a.html").read_text() == "edited"


def test_nothing_outside_the_folder_is_written_or_removed(run, make_site, out):
    run("build", "site", "-o", out)
    elsewhere = (out / "sub").rename(out.parent / "elsewhere")
    (out / "sub").symlink_to(elsewhere)
    (out / "a.html").unlink()
    (out / "a.html").symlink_to(elsewhere / "new.html")
    manifest = json.loads((out / MANIFEST).read_text())
    manifest["files"]["../elsewhere/b.html"] = manifest["files"]["sub/b.html"]
    (out / MANIFEST).write_text(json.dumps(manifest))
    before = contents(elsewhere)
    assert "symbolic link" in run("build", "site", "-o", out, code=1).stderr
    run("build", "site", "-o", out, "--force", "--title", "Changed")
    assert contents(elsewhere) == before
    assert "They are long" in (out / "sub/b.html").read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_templates_are_replaced_one_by_one(run, make_site, out, encoding):
    files = {
        "footer.html": "<footer>© {{ site.title }}, {{ page.label }}</footer>".encode(encoding),
        "page.html": '{% extends "default/page.html" %}{% block head %}<meta id=own>{% endblock %}',
        "style.css": '{% include "default/style.css" %}\n:root { --band: teal }',
    }
    run("build", "site", "-o", out, "--templates", make_site(files, "design"), "--title", "<b>Us")
    tree = parsed(out / "a.html")
    assert tree.css_first("footer").text() == "© <b>Us, Apples"
    assert tree.css("head #own") and tree.css(".menu a")
    assert (out / "logosdb.css").read_text().count("--band:") == 2


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{% if %}", "Expected an expression"),
        ("{{ page.tilte }}", "no attribute 'tilte'"),
        ("{{ 1 // 0 }}", "by zero"),
        ("{{ page.__class__.__mro__ }}", "unsafe"),
        ('{% include "../site/a.html" %}', "no template '../site/a.html'"),
        ('{% include "footer.html" %}', "without end"),
    ],
)
def test_a_broken_template_is_named_and_harms_nothing(run, make_site, out, template, cause):
    run("build", "site", "-o", out)
    before, design = contents(out), make_site({"footer.html": "\n" + template}, "design")
    error = run("build", "site", "-o", out, "--templates", design, code=1).stderr
    assert f"{design / 'footer.html'}, line 2" in error
    assert cause in error
    assert contents(out) == before


def test_a_gxl_file_gives_the_same_site(run, out, tmp_path):
    run("export", "--dom", "-o", tmp_path / "site.gxl")
    run("build", "site", "-o", out)
    elsewhere = Cli(tmp_path / "none.db")
    assert elsewhere.json("build", tmp_path / "site.gxl", "-o", out)["written"] == []
    assert not (tmp_path / "none.db").exists()


def test_sources_that_cannot_be_built_get_a_message(run, out, tmp_path):
    run("export", "-o", tmp_path / "bare.gxl")
    for source, advice in {
        tmp_path / "bare.gxl": "--dom",
        tmp_path / "missing.gxl": "There is no file",
        tmp_path / "site": "logosdb ingest",
        tmp_path / "site/a.html": "neither a GXL file",
        "stie": "Did you mean 'site'",
    }.items():
        assert advice in run("build", source, "-o", out, code=1).stderr
    assert not out.exists()


def test_a_home_page_that_is_no_index_file_is_pointed_out(run, out):
    run("derive", "--root", "a.html")
    assert "--root a.html" in run("build", "site", "-o", out).stderr


def test_wishes_that_cannot_be_met_write_nothing(run, out, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("build", "site", "-o", "-", code=2)
    run("build", "site", "-o", out, "--layout", "sections", "--layout", "leader", code=2)
    assert not (out.exists() or (tmp_path / "-").exists())


def test_a_file_with_several_sites_names_them(run, make_site, out, tmp_path):
    run("ingest", make_site(FILES, "second"))
    run("export", "--dom", "-o", file := tmp_path / "both.gxl")
    choice = "Choose with --site: 'second', 'site'."
    assert f"both.gxl has 2 sites. {choice}" in run("build", file, "-o", out, code=1).stderr
    lacking = run("build", file, "-o", out, "--site", "third", code=1).stderr
    assert f"both.gxl has no site named 'third'. {choice}" in lacking
    assert run.json("build", file, "-o", out, "--site", "second")["site"] == "second"
