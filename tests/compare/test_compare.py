"""`compare`: distances, alignments and clusters."""

import tarfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import logosdb
from logosdb.compare.alignment import align_structure, structure_distances
from logosdb.compare.profiles import DEGREES, Level, Node, Profile
from logosdb.progress import no_progress
from tests.support import page

TREE = {"index": "a b c", "a": "a1 a2 a3", "b": "b1 b2", "b2": "deep"}
CALL = "<h2>Call for Papers</h2><p>We invite submissions of original contributions on mosses."
DATES = "<h2>Important Dates</h2><ul><li>Submission deadline: 3 March<li>Notification: 9 April</ul>"
COMMITTEE = "<h2>Program Committee</h2>A. Fern, North University<br>B. Lichen, South Institute"


def files(tree, suffix="", tag="p"):
    def path(name):
        return f"{name}{suffix * (name != 'index')}.html"

    names = {*tree, *" ".join(tree.values()).split()}
    return {
        path(name): page(*map(path, tree.get(name, "").split()), body=f"<{tag}>{path(name) * 3}")
        for name in names
    }


def star(leaves):
    return {"index": " ".join(f"p{number}" for number in range(leaves))}


def distances(rows):
    return {" ".join(sorted([row["a"], row["b"]])): row["distance"] for row in rows}


@pytest.fixture
def corpus(db, make_site):
    db.ingest(
        make_site(files(TREE), "tree"),
        make_site(files(TREE, "-x", "blockquote"), "copy"),
        make_site(files(TREE | {"a": "a1 a2", "c": "new"}), "near"),
        *(make_site(files(star(size)), f"star{size}") for size in (20, 21, 23)),
    )


def test_names_words_and_markup_play_no_part(cli, corpus):
    rows = cli.json("compare")
    assert rows[0] == {"a": "copy", "b": "tree", "distance": 0}
    found = distances(rows)
    assert len(found) == 15
    assert 0 < found["near tree"] == found["copy near"] < 0.3 < found["star20 tree"] < 1
    for pair in (("near", "tree"), ("tree", "near")):
        assert cli.json("compare", *pair) == [
            {"a": pair[0], "b": pair[1], "distance": found["near tree"]}
        ]
    nearest = [(row["a"], row["b"], row["rank"]) for row in cli.json("compare", "--nearest", "2")]
    assert nearest[:2] == [("copy", "tree", 1), ("copy", "near", 2)]
    assert len(nearest) == 12

    rows = cli.json("compare", "tree", "near", "--align")
    assert [(row["a"], row["b"]) for row in rows if row["a"] != row["b"]] == [
        ("a3.html", None),
        (None, "new.html"),
    ]

    groups = {}
    for row in cli.json("compare", "--clusters"):
        groups.setdefault(tuple(row["shares"][:2]), []).append(row["site"])
    assert groups == {
        ("10 pages", "4 levels"): ["copy", "near", "tree"],
        ("21 to 24 pages", "2 levels"): ["star20", "star21", "star23"],
    }
    for count in (1, 3, 6):
        assert len({row["cluster"] for row in cli.json("compare", "--groups", str(count))}) == count


def test_subtrees(cli, corpus):
    rows = cli.json("compare", "tree", "--level", "1")
    assert [(row["a"], row["b"]) for row in rows] == [("tree:a.html", "tree:b.html")]
    assert cli.json("compare", "tree", "--under", "a.html", "--under", "b.html") == rows
    assert distances(cli.json("compare", "tree", "near", "--under", "b.html")) == {
        "near:b.html tree:b.html": 0
    }
    for arguments, cause in (
        (["tree"], "needs two sites or subtrees, and has 1"),
        (["tree", "nope"], "no site"),
        (["--align"], "not of 6"),
        (["--groups", "7"], "1 to 6 groups"),
        (["--under", "a.html"], "has no page 'a.html'"),
        (["--on", "function"], "Run `logosdb classify` first"),
    ):
        assert cause in cli("compare", *arguments, code=1).stderr


def test_a_frameset_is_its_home_page(db, make_site):
    plain = files(TREE)
    framed = plain | {
        "index.html": '<frameset><frame src="main.html"></frameset>',
        "main.html": plain["index.html"],
    }
    db.ingest(make_site(plain, "plain"), make_site(framed, "framed"))
    found = db.compare()
    assert found[0]["distance"] < 0.05
    assert all(row["a"] == row["b"] for row in found.align())


def test_a_function_matches_as_a_section_a_page_or_a_subtree(db, make_site):
    sections = {"index.html": page(body=CALL + DATES + COMMITTEE)}
    pages = {"index.html": page("1.html", "2.html", "3.html"), "1.html": CALL, "2.html": DATES}
    subtree = {"3.html": page("4.html", "5.html"), "4.html": COMMITTEE, "5.html": COMMITTEE + "."}
    db.ingest(
        make_site(sections, "sections"),
        make_site(pages | {"3.html": COMMITTEE}, "pages"),
        make_site(pages | subtree, "subtree"),
        make_site({"index.html": page(body=DATES + CALL)}, "fewer"),
    )
    db.classify()
    structure, function, both = (
        distances(db.compare(on=on)) for on in ("structure", "function", "both")
    )
    assert function["pages sections"] == function["sections subtree"] == 0
    assert function["fewer pages"] == pytest.approx(1 - (2 + 1) / 5)
    assert structure["fewer sections"] == 0 < structure["pages sections"]
    assert both == pytest.approx({k: (structure[k] + function[k]) / 2 for k in both}, abs=1e-5)
    rows = db.compare(["subtree", "fewer"], on="function").align()
    assert [(row["category"], row["a"], row["b"]) for row in rows] == [
        ("call-for-papers", "1.html", "index.html"),
        ("important-dates", "2.html", "index.html"),
        ("committees", "3.html", None),
    ]


def test_the_report_draws_every_site_and_keeps_names_as_text(tmp_path, make_site, browser_page):
    names = ["<b>one", "two", "three"]
    with logosdb.open(tmp_path / "a.db") as db:
        for size, name in enumerate(names, 2):
            db.ingest(make_site(files(star(size))), site=name)
        browser_page.set_content(db.compare().to_html())
    assert sorted(browser_page.locator("svg text").all_text_contents()) == sorted(names * 2)
    assert browser_page.locator("svg rect").count() == 9
    assert browser_page.locator("svg path").get_attribute("d").count("M") == 2


def profile(levels):
    return Profile(
        "",
        [
            Level(
                [Node(f"{n}", -2) for n in range(len(level))], np.outer(level, [1] * len(DEGREES))
            )
            for level in levels
        ],
        [],
    )


@settings(max_examples=60)
@given(
    st.lists(
        st.lists(st.lists(st.integers(0, 4), min_size=1, max_size=12), min_size=1, max_size=3),
        min_size=2,
        max_size=4,
    )
)
def test_a_distance_is_that_of_the_pair_alone_and_of_its_alignment(trees):
    profiles = list(map(profile, trees))
    matrix = structure_distances([*profiles, profiles[0]], no_progress)
    assert matrix[0, -1] == 0 <= matrix.min() <= matrix.max() <= 1
    a, b = profiles[-2:]
    assert structure_distances([b, a], no_progress)[0, 1] == matrix[-3, -2]
    rows = list(align_structure(a, b))
    for side, own in (("a", a), ("b", b)):
        listed = [row[side] for row in rows if row[side]]
        assert listed == [node.name for level in own.levels for node in level.nodes]
    gain = sum(1 - row["distance"] for row in rows if row["distance"] is not None)
    assert 1 - 2 * gain / (a.size + b.size) == pytest.approx(matrix[-3, -2], abs=1e-5)


@pytest.mark.long
def test_the_builds_of_one_manual_are_each_others_nearest(shared, tmp_path):
    with tarfile.open(shared / "data/generators/sites.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    builds = {"mkdocs", "mkdocs-plain", "mkdocs-renamed", "sphinx", "mdbook"}
    with logosdb.open(tmp_path / "a.db") as db:
        conferences = (shared / "data/conferences/sites").iterdir()
        db.ingest(*conferences, *(tmp_path / name for name in builds), dom="none")
        found = db.compare()
    assert {row["b"] for row in found.nearest(len(builds) - 1) if row["a"] in builds} == builds
    groups = {row["site"]: row["cluster"] for row in found.clusters()}
    assert {site for site in groups if groups[site] == groups["sphinx"]} == builds
