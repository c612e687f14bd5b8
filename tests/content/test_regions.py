"""`regions`: groups by text and by markup."""

import csv
import random
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import logosdb
from logosdb.content.regions import groups as grouping
from logosdb.content.regions.compression import Texts
from logosdb.content.regions.digests import markup_digest
from logosdb.content.regions.groups import find_groups
from logosdb.dom.tree import Source
from logosdb.progress import no_progress

LAYOUTS = {
    "blog": '<header class="masthead"><nav class="menu"><ul><li><a href="/">Home</a></ul></nav>'
    '</header><main role="main"><article class="post entry">{}</article></main>'
    '<footer class="colophon"><small class="rights">A blog</small></footer>',
    "table": '<center><table border="0" bgcolor="silver" cellpadding="4"><tr valign="top">'
    '<td align="left"><font face="Arial" color="navy"><b>Welcome</b></font><td width="80%">{}'
    "</table><hr noshade></center>",
}


def words(topic, seed, count=150):
    vocabulary = random.Random(topic)
    known = ["".join(vocabulary.choices("abcdefghijklmnopqrstuvwxyz", k=8)) for _ in range(120)]
    return " ".join(random.Random(f"{topic} {seed}").choices(known, k=count))


def mixed_pages():
    """Three topics in each of two layouts, as topic-layout-number.html."""
    return {
        f"{topic}-{name}-{number}.html": layout.format(
            f"<p>{words(topic, (name, number))}</p>" + ["", "<br>", "<img>"][number]
        )
        for topic in ("birds", "stars", "trains")
        for name, layout in LAYOUTS.items()
        for number in range(3)
    }


def agreement(rows, part):
    return adjusted_rand_score(
        [row["path"].split("-")[part] for row in rows], [row["group"] for row in rows]
    )


def test_text_finds_the_topics_and_markup_the_layouts(cli, make_site):
    cli("ingest", make_site(mixed_pages()))
    assert agreement(cli.json("regions"), 0) == 1
    rows = cli.json("regions", "--on", "markup")
    assert agreement(rows, 1) == 1
    assert list(rows[0]) == ["site", "url", "path", "title", "group", "distance"]
    assert (rows[0]["group"], rows[0]["distance"], rows[-1]["group"]) == (1, 0, 2)
    assert {row["group"] for row in cli.json("regions", "--groups", "5")} == {1, 2, 3, 4, 5}
    assert "at most 18" in cli("regions", "--groups", "19", code=1).stderr


def test_groups_span_sites_and_are_stored_for_cypher(cli, db, make_site):
    pages = mixed_pages()
    by_layout = [make_site({p: t for p, t in pages.items() if n in p}, n) for n in LAYOUTS]
    cli("ingest", *by_layout)
    query = "MATCH (p:Page) RETURN p.path AS path, p.{}_group AS group"
    cli("regions")
    assert {row["group"] for row in db.query(query.format("text"))} == {None}
    cli("regions", "--store")
    cli("regions", "--store", "--on", "markup")
    assert agreement(db.query(query.format("text")), 0) == 1
    assert agreement(db.query(query.format("markup")), 1) == 1
    assert {(row["site"], row["group"]) for row in db.regions("blog", on="markup")} == {("blog", 1)}


def test_pages_without_text_are_in_no_group(cli, db, make_site):
    files = {"index.html": '<frameset><frame src="a.html"></frameset>', "empty.html": ""}
    cli("ingest", make_site(files | {"a.html": "<div>" * 3000 + "Deep down"}))
    assert [(row["path"], row["group"]) for row in db.regions(store=True)] == [
        ("a.html", 1),
        ("empty.html", None),
        ("index.html", None),
    ]
    assert "for want of own text: 2 pages" in cli("regions").stderr
    assert all(row["group"] for row in db.regions(on="markup"))
    cli("ingest", make_site(files))
    assert "0 pages in 0 groups" in cli("regions").stderr
    for wrong in ({"on": "links"}, {"groups": 0}):
        with pytest.raises(logosdb.LogosError, match="cannot be"):
            db.regions(**wrong)


def test_the_distance_grows_with_what_is_not_shared():
    own, other = random.Random(1).randbytes(4000), random.Random(2).randbytes(4000)
    texts = Texts([own, own[:3000] + other[:1000], own[:2000], other])
    assert texts.distances(0, range(4)) == pytest.approx([0, 0.25, 0.5, 1], abs=0.02)
    assert texts.distances(2, [0]) == pytest.approx([0.5], abs=0.02)


def test_the_outline_leaves_out_text_addresses_and_repeats():
    def outline(items):
        rows = (f'<li id="x{n}" class="row-{n}"><a href="{n}.html">{words(n, 0)}' for n in items)
        return markup_digest(Source(f"<ul>{''.join(rows)}</ul>".encode(), "utf-8"))

    assert outline(range(3)) == outline(range(100, 300)) != outline([])


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(0, 60))), st.data())
def test_groups_do_not_depend_on_the_order_of_the_pages(recipes, data):
    digests = [words(*recipe).encode() for recipe in recipes]
    different = len(set(digests) - {b""})
    groups = data.draw(st.none() | st.integers(1, different)) if different else None
    shuffled = data.draw(st.permutations(digests))
    on = data.draw(st.sampled_from(["text", "markup"]))
    found = find_groups(digests, groups, no_progress, on=on)
    again = dict(zip(shuffled, find_groups(shuffled, groups, no_progress, on=on), strict=True))
    assert found == [again[digest] for digest in digests]
    assert [member is None for member in found] == [not digest for digest in digests]
    sizes = np.bincount([member.group for member in found if member], minlength=1)[1:].tolist()
    assert sizes == sorted(sizes, reverse=True)
    assert len(sizes) == (groups or len(sizes))


@pytest.mark.parametrize("on", ["text", "markup"])
def test_past_the_limit_the_matrix_stays_small_and_rare_kinds_are_found(monkeypatch, on):
    kinds = [0] * 300 + [1] * 150 + [2] * 2 + [3] * 2 + [4]
    digests = [(words(kind, 0) + words(kind, n, 5)).encode() for n, kind in enumerate(kinds, 1)]
    shapes, cluster = [], grouping.cluster
    monkeypatch.setattr(grouping, "cluster", lambda m, k: shapes.append(m.shape) or cluster(m, k))
    with pytest.warns(logosdb.LogosWarning, match="Of 455 different pages, 40 were clustered"):
        found = find_groups(digests, None, no_progress, limit=40, on=on)
    assert shapes == [(40, 40)]
    assert adjusted_rand_score(kinds, [member.group for member in found]) == 1


@pytest.mark.long
def test_real_pages_come_apart_by_site(shared, tmp_path):
    pages = sorted((shared / "data/wrappers").glob("*/*/pages/*"))
    random.Random(0).shuffle(pages)
    (tmp_path / "mixed").mkdir()
    for number, page in enumerate(pages):
        shutil.copyfile(page, tmp_path / f"mixed/{number:04}.html")
    truth = [str(page.parent) for page in pages]
    with logosdb.open(tmp_path / "mixed.db") as db:
        db.ingest(tmp_path / "mixed", dom="none")
        for groups in (len(set(truth)), None):
            rows = sorted(db.regions(on="markup", groups=groups), key=lambda row: row["path"])
            assert adjusted_rand_score(truth, [row["group"] for row in rows]) >= 0.95


@pytest.mark.long
def test_prose_is_grouped_by_its_subject(shared, tmp_path):
    folder = shared / "data/conferences"
    with (folder / "labels.csv").open() as file:
        labels = {(row["site"], row["path"]): row["labels"] for row in csv.DictReader(file)}
    single = {page: label for page, label in labels.items() if label and "|" not in label}
    with logosdb.open(tmp_path / "corpus.db") as db:
        db.ingest(*(folder / "sites").iterdir(), dom="none")
        for groups in (13, None):
            found = {(row["site"], row["path"]): row["group"] for row in db.regions(groups=groups)}
            assert [*found.values()].count(1) < len(found) / 3
            assert adjusted_rand_score([*single.values()], [found[p] or 0 for p in single]) > 0.5
