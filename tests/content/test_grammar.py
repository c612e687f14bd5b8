"""`grammar`: what it counts, that its rules are a distribution, and that it fits unseen sites."""

import json
import math
import random
import statistics
from collections import Counter, defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import logosdb
from benchmarks import grammar as benchmark
from logosdb.content.grammar.outlines import Kind, Realization, Unit, outline_of, realizations
from logosdb.content.grammar.report import describe
from logosdb.content.grammar.rules import Rules
from logosdb.store.graph.pages import StoredPage
from logosdb.store.graph.segments import Compound, Segment, SiteContent
from tests.support import page

TEXTS = {
    "menu": "Menu: soup, salad, pasta, dessert and dishes of the day.",
    "hours": "Opening hours: open Monday to Friday, closed on Sunday.",
    "staff": "Staff: our chef, cooks, waiters and team.",
}


def section(name):
    return f"<h2>{name.title()}</h2><p>{TEXTS[name]}</p>"


def restaurant(on_home, on_pages):
    links = "".join(f'<a href="{name}.html">{name.title()}</a> ' for name in on_pages)
    home = page(title="Welcome", body=f"<nav>{links}</nav>" + "".join(map(section, on_home)))
    pages = {f"{name}.html": page(title=name, body=section(name)) for name in on_pages}
    return {"index.html": home, **pages}


def test_a_corpus_from_ingest_to_cypher(cli, db, make_site):
    usual = restaurant(["hours", "staff"], ["menu"])
    folders = [make_site(usual, name) for name in "abc"]
    folders.append(make_site(restaurant([], ["hours"]), "odd"))
    cli("ingest", *folders)
    assert "Run `logosdb classify` first" in cli("grammar", code=1).stderr
    db.classify(categories=TEXTS, sites=["a"])
    alone = cli("grammar")
    assert "Left out for want of categories: 'b', 'c', 'odd'" in alone.stderr
    assert "no others to be typical of" in alone.stdout
    assert "none yet in 'b'" in cli("grammar", "--site", "a", "--site", "b", code=1).stderr

    db.classify(categories=TEXTS)
    grammar = cli.json("grammar", "--store")
    assert grammar == db.grammar()
    assert [(r["functions"], r["pages"]) for r in grammar["polymorphism"]] == [
        (0, 1),
        (1, 4),
        (2, 3),
    ]
    hours = grammar["realizations"][0]
    assert list(hours.values()) == ["hours", 4, 3, 1, 0, approx(0.811, abs=0.001)]
    rules = {(row["left"], row["right"]): row for row in grammar["rules"]}
    assert rules["<menu>", "nothing"]["probability"] == approx(1.5 / 5)
    assert rules["<one hours>", "a segment of the home page"]["sites"] == 3
    odd = grammar["sites"][0]
    assert (odd["site"], odd["lacks"]) == ("odd", ["menu", "staff"])
    assert "lacks    menu, staff" in cli("grammar").stdout
    assert cli("grammar", "--format", "csv").stdout.startswith("left,right,probability,sites\n")
    lines = cli("grammar", "--show", "sites", "--format", "jsonl").stdout.splitlines()
    assert list(map(json.loads, lines)) == grammar["sites"]

    query = "MATCH (s:Site {name: 'odd'}) RETURN s.typicality AS typicality, s.lacks AS lacks"
    assert db.query(query) == [{"typicality": odd["typicality"], "lacks": odd["lacks"]}]
    rules_of_odd = "MATCH (r:Rule {site: 'odd'}) RETURN count(r) AS n"
    before = db.query(query), db.query(rules_of_odd)
    assert "stored again: grammar" in cli("ingest", folders[-1]).stdout
    assert (db.query(query), db.query(rules_of_odd)) == before
    assert before[1][0]["n"]


def test_stored_rules_derive_their_site(db, make_site):
    sites = {
        "a": (["hours", "staff"], ["menu", "hours"]),
        "b": (["hours"], []),
        "c": ([], ["menu"]),
    }
    db.ingest(*(make_site(restaurant(*parts), name) for name, parts in sites.items()))
    db.classify(categories=TEXTS)
    db.grammar(["a", "b"], store=True)
    grammar = db.grammar(store=True)

    rules = db.query(
        "MATCH (s:Site)-[:USES_RULE]->(r:Rule) WHERE s.name = r.site"
        " RETURN r.left AS left, r.right AS right, r.probability AS probability, count(*) AS sites"
    )
    assert sorted(map(sorted, map(dict.items, rules))) == sorted(
        sorted(rule.items()) for rule in grammar["rules"] if rule["sites"]
    )
    hours = db.query(
        "MATCH (r:Rule {site: 'a', category: 'hours'})"
        " RETURN r.left AS left, r.right AS right, r.form AS form, r.uses AS uses ORDER BY r.order"
    )
    assert [tuple(row.values()) for row in hours] == [
        ("<hours>", "<one hours> <more hours>", None, 1),
        ("<one hours>", "a page", "page", 1),
        ("<one hours>", "a segment of the home page", "segment", 1),
        ("<more hours>", "<one hours> <more hours>", None, 1),
        ("<more hours>", "nothing", None, 1),
    ]
    db.drop("a")
    assert db.query("MATCH (r:Rule) RETURN DISTINCT r.site AS site ORDER BY site") == [
        {"site": "b"},
        {"site": "c"},
    ]


def test_the_home_page_is_what_the_root_refreshes_to_and_its_frames(db, make_site):
    files = {
        "index.html": '<meta http-equiv="refresh" content="0; url=frames.html">',
        "frames.html": '<frameset><frame src="main.html"></frameset>',
        "main.html": page("menu.html", body=section("hours")),
        "menu.html": page(body=section("menu")),
    }
    db.ingest(make_site(files)).classify(categories=TEXTS)
    used = {(row["left"], row["right"]) for row in db.grammar()["rules"] if row["sites"]}
    assert {("<one hours>", "the home page"), ("<one menu>", "a page")} <= used


def test_categories_that_fit_nothing(cli, make_site):
    cli("ingest", make_site({"index.html": ""}, "a"), make_site({"index.html": ""}, "b"))
    cli("classify")
    assert "none has a category" in cli("grammar").stdout


def test_segments_pages_and_compound_documents_are_told_apart():
    layout = [  # parent, then the lengths of text by category
        (None, {"dates": 10, None: 90}),
        (0, {"program": 50}),
        (1, {"program": 50, "speakers": 5}),
        (1, {}),
        (3, {"papers": 50}),
        (0, {"topics": 20, "call": 80}),
        (None, {"call": 60, None: 40}),
    ]
    levels = [0, 1, 2, 2, 3, 1, None]
    pages = [
        StoredPage(n, "", "", None, level, level, False, None if level is None else n, parent)
        for n, ((parent, _), level) in enumerate(zip(layout, levels, strict=True))
    ]
    content = SiteContent(
        {
            n: [Segment(None, "x" * size, [], 0, 0, [k] if k else []) for k, size in sizes.items()]
            for n, (_, sizes) in enumerate(layout)
        },
        {n: list(filter(None, sizes)) for n, (_, sizes) in enumerate(layout)},
        [Compound("program", 1, [1, 2, 3, 4])],
    )
    assert realizations(outline_of(pages, content, {0})) == {
        "dates": [Realization(Kind.SEGMENT, on_home=True)],
        "program": [Realization(Kind.COMPOUND)],
        "speakers": [Realization(Kind.SEGMENT, host="program")],
        "papers": [Realization(Kind.PAGE, host="program")],
        "call": [Realization(Kind.SEGMENT), Realization(Kind.PAGE)],
        "topics": [Realization(Kind.SEGMENT, host="call")],
    }


@st.composite
def outlines(draw):
    units = []
    for place in range(draw(st.integers(1, 6))):
        functions = tuple(draw(st.lists(st.sampled_from("abcd"), unique=True)))
        parent = draw(st.integers(0, place - 1)) if place else None
        units.append(
            Unit(
                functions,
                draw(st.sampled_from(Kind if place else [Kind.SEGMENT, Kind.PAGE])),
                parent,
                not place,
            )
        )
    return units


@settings(max_examples=50)
@given(st.lists(outlines(), min_size=2, max_size=5))
def test_rules_sum_to_one_and_a_site_is_judged_by_the_others(corpus):
    grammar = describe({str(n): outline for n, outline in enumerate(corpus)}, Counter())
    totals = defaultdict(float)
    for row in grammar["rules"]:
        assert row["probability"] > 0
        totals[row["left"]] += row["probability"]
    assert list(totals.values()) == approx([1] * len(totals))
    derivations = list(map(realizations, corpus))
    for row in grammar["sites"]:
        others = derivations.copy()
        own = others.pop(int(row["site"]))
        rules = Rules(set().union(*derivations), others)
        assert row["log_likelihood"] == approx(rules.log_likelihood(own))


def test_the_likelihoods_of_all_sites_sum_to_one_and_their_typicalities_to_nothing():
    rules = Rules("f", [{"f": [Realization(Kind.PAGE)]}] * 40 + [{}] * 9)
    ways = list(rules.ways("f"))
    sites = [{}] + [{"f": [a]} for a in ways] + [{"f": [a, b]} for a in ways for b in ways]
    likelihoods = [2 ** rules.log_likelihood(site) for site in sites]
    longer = rules.present("f") * rules.repeated("f") ** 2
    assert math.fsum(likelihoods) + longer == approx(1)
    mean = math.fsum(p * rules.typicality(s) for p, s in zip(likelihoods, sites, strict=True))
    assert mean == approx(0, abs=1e-3)


@given(outlines(), st.sampled_from([benchmark.shuffle_categories, benchmark.shuffle_pages]))
def test_a_shuffle_keeps_the_tree_and_how_often_each_category_occurs(outline, shuffle):
    def kept(units):
        return (
            [(unit.parent, unit.is_home) for unit in units],
            Counter((unit.kind, len(set(unit.functions))) for unit in units),
            Counter(name for unit in units for name in unit.functions),
        )

    assert kept(shuffle(outline, random.Random(0))) == kept(outline)


@pytest.mark.long
def test_unseen_real_sites_are_likelier_than_their_shuffles(shared, tmp_path):
    folder = shared / "data/conferences"
    series, labels = benchmark.read_series_and_labels(folder)
    with logosdb.open(tmp_path / "corpus.db") as db:
        db.ingest(*sorted({folder / "sites" / site for site, _ in labels}), dom="none")
        db.classify()
        corpora = [benchmark.read_outlines(db), benchmark.read_outlines(db, labels)]
    for corpus in corpora:
        gains = benchmark.advantages(
            corpus, series, benchmark.shuffle_categories, random.Random(0), 10
        )
        assert sum(gain > 0 for gain in gains) >= 0.75 * len(gains)
        moved = benchmark.advantages(corpus, series, benchmark.shuffle_pages, random.Random(0), 10)
        assert statistics.mean(gains) > statistics.mean(moved) > 1
    assert abs(statistics.mean(benchmark.control(corpus, series, corpora=4))) < 2
