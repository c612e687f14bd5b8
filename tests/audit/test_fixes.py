"""From a finding to its fix: the place, the suggestion, and what CI services read."""

import json
from xml.etree import ElementTree

import pytest

import logosdb
from tests.audit.sites import edited, layout, shop, with_link
from tests.support import Cli

BASE = "http://site.localhost/"


@pytest.mark.parametrize(
    ("href", "meant"),
    [
        ("kettel.html", "kettle.html"),
        ("Kettle.html", "kettle.html"),
        ("kettle.md", "kettle.html"),
        ("old/teapot/", "teapot.html"),
        ("prices.pdf", "price.pdf"),
        ("about.html#Histroy", "about.html#history"),
        ("about.html#note-2", None),
        ("jobs.html", None),
    ],
)
def test_did_you_mean(make_site, href, meant):
    files = edited(shop(), "about.html", "<p>", '<p id="history"><p id="note-1">')
    (finding,) = logosdb.audit_source(
        make_site(with_link(files, "tray.html", href) | {"price.pdf": b"%PDF"})
    )
    assert finding["suggestion"] == (meant and BASE + meant)
    assert ("did you mean" in finding["detail"]) == bool(meant)


def test_the_line_is_that_of_the_link_and_not_of_a_mention(make_site):
    lines = [
        '<!-- <a href="x?a&b"> -->',
        '<code>&lt;a href="x?a&amp;b"></code> x?a&b',
        '<a href="x?a&amp;bc"></a><a',
        "href='x?a&amp;b'>x</a>",
    ]
    files = edited(shop(), "tray.html", "</h1>", "</h1>" + "\r\n".join(lines))
    assert [finding["line"] for finding in logosdb.audit_source(make_site(files))] == [4, 3]


def test_the_page_to_mend_is_not_the_print_version(make_site):
    links = '<p><a href="gone.html">Care</a> and <a href="{}#use">use</a> of a brush.</p>'
    files = with_link(with_link(shop(), "index.html", "print.html"), "whisk.html", "zen.html")
    files["zen.html"] = layout("Brush", links.format("tray.html"))
    files["print.html"] = layout("All", "<p>All in one.</p>" + links.format(""))
    assert [(f["path"], f["target"]) for f in logosdb.audit_source(make_site(files))] == [
        ("zen.html", f"{BASE}gone.html"),
        ("zen.html", f"{BASE}tray.html#use"),
    ]


@pytest.fixture
def one_step(make_site, tmp_path, monkeypatch):
    text = '\n<a href="gone.html">100%\x07 &lt;/a></a>'
    files = with_link(shop(), "tray.html", "a, b.html") | {"a, b.html": layout("A", text)}
    monkeypatch.chdir(make_site(files | {"lost.html": layout("Lost", "Lost.")}).parent)
    return lambda *flags, code=0: Cli(tmp_path / "logos.db")("audit", "site", *flags, code=code)


def test_one_step_leaves_nothing_and_fails_by_severity(one_step, tmp_path):
    before = set(tmp_path.rglob("*"))
    assert "Failed on 1 broken-link." in one_step("--fail-on", "error", code=3).stderr
    assert "1 broken-link, 1 orphan." in one_step("--fail-on", "all", code=3).stderr
    assert "missing-description" not in one_step().stdout
    assert "missing-description" in one_step("--fail-on", "missing-description", code=3).stdout
    assert "deep-page" in one_step("--max-depth", 1).stdout
    one_step("--db", "a.db", code=2)
    assert set(tmp_path.rglob("*")) == before


def test_sarif(one_step):
    (run,) = json.loads(one_step("--format", "sarif").stdout)["runs"]
    assert [(it["ruleId"], it["level"], it["locations"][0]) for it in run["results"]] == [
        (check, level, {"physicalLocation": {"artifactLocation": {"uri": uri}, **region}})
        for check, level, uri, region in [
            ("broken-link", "error", "site/a%2C%20b.html", {"region": {"startLine": 2}}),
            ("orphan", "warning", "site/lost.html", {}),
        ]
    ]
    assert {"broken-link", "orphan"} < {rule["id"] for rule in run["tool"]["driver"]["rules"]}


def test_junit(one_step):
    top = ElementTree.fromstring(one_step("--format", "junit", "--check", "broken,deep").stdout)
    assert (top.get("tests"), top.get("failures")) == ("2", "1")
    assert "100%\ufffd </a>" in top.find(".//testcase[@line='2']/failure").text


def test_github(one_step):
    error, warning = one_step("--format", "github").stdout.splitlines()
    assert error.startswith("::error file=site/a%2C b.html,line=2,title=broken-link::http")
    assert "100%25" in error
    assert warning.startswith("::warning file=site/lost.html,title=orphan::nothing links to it")
