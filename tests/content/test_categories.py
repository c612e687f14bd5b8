"""Segments, categories and compound documents in the graph."""

import re
import shlex
from dataclasses import replace

import pytest

import logosdb
from logosdb.content.categories.compounds import find_compounds
from logosdb.content.categories.words import stems
from logosdb.store.graph.pages import StoredPage
from logosdb.store.graph.segments import Segment
from tests.support import ROOT


def count(db, label):
    return db.query(f"MATCH (n:{label}) RETURN count(n) AS n")[0]["n"]


def test_segments_leave_out_the_template_and_are_stored_once(db, conference):
    site = db.ingest(conference)
    named = site.segments("p1.html")
    assert [row["heading"] for row in named] == ["Call for Papers", "Important Dates", "Contact"]
    with pytest.warns(logosdb.LogosWarning, match="No Segment nodes"):
        assert count(db, "Segment") == 0
    rows = site.segments()
    assert [row for row in rows if row["path"] == "p1.html"] == named
    assert not any("Peat" in row["text"] or "Contribute" in row["text"] for row in rows)
    assert (db.segments(), count(db, "Segment")) == (rows, len(rows))


def test_classify_says_which_part_of_a_page_serves_which_function(db, conference):
    site = db.ingest(conference)
    assert {row["path"]: row["categories"] for row in site.classify()} == {
        "index.html": [],
        "p1.html": ["call-for-papers", "important-dates"],
        "p2.html": ["committees"],
        "p3.html": ["travel"],
        "p4.html": [],
        "p5.html": [],
        "t1.html": ["travel"],
        "t2.html": ["travel"],
    }
    stored = db.query(
        "MATCH (:Page {path: 'p1.html'})-[:HAS_SEGMENT]->(s:Segment)"
        " RETURN s.categories AS names ORDER BY s.order"
    )
    call = ["call-for-papers"]  # "Contact" is a part of it, with no function of its own
    assert [row["names"] for row in stored] == [call, ["important-dates"], call]
    pages = ["p3.html", "t1.html", "t2.html"]
    assert site.compounds() == [
        {"site": "moss", "category": "travel", "leader": "p3.html", "pages": pages}
    ]


def test_what_is_stored_follows_the_site(db, conference):
    site = db.ingest(conference)
    with pytest.raises(logosdb.LogosError, match="classify"):
        site.compounds()
    site.classify()
    site.derive(root="p3.html")
    assert "p3.html" not in [row["leader"] for row in site.compounds()]
    site.classify(categories={"pictures": "Photos, pictures."})
    found = db.query("MATCH (p:Page) WHERE size(p.categories) > 0 RETURN p.path AS path")
    assert (found, count(db, "Segment")) == ([{"path": "p5.html"}], len(site.segments()))
    segments = site.segments()
    db.ingest(conference)
    assert db.query("MATCH (p:Page) WHERE size(p.categories) > 0 RETURN p.path AS path") == found
    assert count(db, "Segment") == len(segments)


def test_own_categories_on_the_command_line(cli):
    cli("ingest", ROOT / "examples/hotels")
    rows = cli.json("classify", "--categories", ROOT / "examples/hotels-categories.csv")
    assert {row["path"]: row["categories"] for row in rows}["winter-offers.html"] == ["offers"]
    about = [(row["heading"], row["categories"]) for row in cli.json("segments", "about.html")]
    assert about == [("About this guide", []), ("Prices", ["prices"])]
    assert "highmoor/index.html" in cli("compounds").stdout
    assert "no model 'nope'" in cli("classify", "nope", code=1).stderr
    cli("classify", "nope", "--categories", "a.csv", code=2)


def test_sites_with_nothing_to_read(db, make_site):
    db.ingest(make_site({"index.html": "<frameset><frame src=a.html></frameset>", "a.html": ""}))
    assert db.segments() == []
    assert [row["categories"] for row in db.classify()] == [[], []]
    assert db.site().compounds() == []


def test_a_site_without_content_is_named_and_left_out(db, conference, tmp_path):
    db.ingest(conference).export(tmp_path / "moss.gxl")
    db.ingest(tmp_path / "moss.gxl", site="bare")
    with pytest.warns(logosdb.LogosWarning, match="'bare'"):
        assert {row["site"] for row in db.classify()} == {"moss"}
    with pytest.raises(logosdb.LogosError, match="--dom"):
        db.classify(sites="bare")


@pytest.mark.parametrize(
    ("served", "expected"),
    [
        (["call", "topics", "dates"], [("call", [1, 2, 3])]),  # the paper's figure 2 B
        ([None, "travel", "travel"], [("travel", [1, 2, 3])]),
        (["papers", None, None], [("papers", [1, 2, 3])]),
        ([None, "travel", "dates"], []),
        (["call", "topics"], []),
        (["call", "call"], [("call", [1, 2])]),
        (["call dates", "dates"], []),
        (["call dates", "dates", "dates"], [("dates", [1, 2, 3])]),
        (["call", None], []),
    ],
)
def test_which_subtrees_are_compound_documents(served, expected):
    assert compounds_of([(served[0], 0), *((names, 1) for names in served[1:])]) == expected


def test_an_only_child_in_a_deeper_folder_continues_its_leader():
    assert compounds_of([("program", 0), (None, 1)], {2: "talks/a.html"}) == [("program", [1, 2])]


def test_pages_without_a_category_continue_only_the_page_above_them():
    pages = [("call", 0), ("program", 1), (None, 2), (None, 2), (None, 2)]
    assert compounds_of(pages, text="long " * 100) == [("program", [2, 3, 4, 5])]
    under_a_menu = [(None, 0), *pages[1:], ("dates", 1)]
    assert compounds_of(under_a_menu) == [("program", [2, 3, 4, 5])]


def compounds_of(described, paths=None, text="text"):
    """Each page below the root has its categories and its parent, and comes in pre-order."""
    pages, segments = [StoredPage(0, "", "", None, 0, 0, False, 0, None)], {}
    for number, (names, parent) in enumerate(described, 1):
        level = pages[parent].level + 1
        page = StoredPage(number, "", "", None, level, level, False, number, parent)
        pages.append(replace(page, path=(paths or {}).get(number, "")))
        segments[number] = [Segment(None, text, [], 0, 0, (names or "").split())]
    return [(it.category, it.page_ids) for it in find_compounds(pages, segments)]


def test_stems():
    assert stems("The Organisers’ cafés") == stems("organising CAFE")
    assert stems("May 3rd, 9:30, €20 or 5 EUR; 2 June") == [
        *("#date", "#time", "#money", "#money", "#date")
    ]
    assert stems("会议地点") == ["会议", "议地", "地点"]


def test_the_manuals_example(cli, monkeypatch):
    manual = (ROOT / "docs/categories.md").read_text("utf-8")
    commands, query = re.findall(r"```(?:sh|cypher)\n(.*?)```", manual, re.DOTALL)
    monkeypatch.chdir(ROOT)
    for command in commands.splitlines():
        cli(*shlex.split(command, comments=True)[1:])
    assert {"path": "about.html", "heading": "Prices"} in cli.json("query", query)


def test_compounds_go_past_a_site_that_is_not_classified(cli, conference, make_site):
    cli("ingest", conference, make_site({"index.html": "<p>Nothing yet"}, "later"))
    assert "Run `logosdb classify` first" in cli("compounds", code=1).stderr
    cli("classify", "--site", "moss")
    result = cli("compounds")
    assert "p3.html" in result.stdout
    assert "want of categories: 'later'" in result.stderr
    cli("compounds", "--site", "moss", "--site", "later", code=1)


def test_descriptions_for_the_papers_method_are_wrong_usage(cli):
    cli("train", "m", "--labels", "l.csv", "--method", "paper", "--categories", "c.csv", code=2)


def test_scores_choose_a_sites_best_page_for_a_category(cli, conference):
    cli("ingest", conference)
    rows = cli.json("classify")
    for row in rows:
        assert (
            sorted(name for name, score in row["scores"].items() if score > 0) == row["categories"]
        )
        assert [*row["scores"].values()] == sorted(row["scores"].values(), reverse=True)
    best = {row["category"]: row for row in cli.json("classify", "--best")}
    assert best.keys() == {name for row in rows for name in row["categories"]}
    assert best["committees"]["path"] == "p2.html"
    assert best["travel"]["score"] == max(row["scores"]["travel"] for row in rows)
