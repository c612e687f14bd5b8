"""Learning, extracting, storing, checking and moving wrappers, on both engines."""

import csv
import io
import json

import pytest

import logosdb
from tests.support import ROOT, Cli
from tests.wrappers import detail_sites, list_sites
from tests.wrappers.comparison import as_lists, xslt_records
from tests.wrappers.scenario import BASE, PRICES, TITLES

SHOP = detail_sites.pages_of_other_templates()
STORED = (
    "MATCH (p:Page)-[:HAS_RECORD]->(r:Record) "
    "RETURN p.path AS page, r.title AS title, r.price AS price ORDER BY page"
)


@pytest.fixture
def shop(cli, make_site, examples_file):
    cli("ingest", make_site(SHOP.pages))
    return cli("learn", "books", "--examples", examples_file(*SHOP.examples))


def test_learning_reports_rules_matches_a_preview_and_what_to_label(shop):
    assert "price   span.price" in shop.stdout
    assert "It matches 12 of 16 pages" in shop.stdout
    assert TITLES[1] in shop.stdout
    assert "Most worth labelling next:\n  p06.html: no price" in shop.stdout


def test_extract_gives_rows_and_counts_the_rest(shop, cli):
    result = cli("extract", "books", "--format", "jsonl")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert rows == [
        {"site": "site", **r, "page": BASE + r["page"], "record": 1} for r in SHOP.records
    ]
    assert list(rows[0]) == ["site", "page", "record", "title", "price"]
    assert "No match on 4 pages: about.html" in result.stderr
    assert "No price in 1 record, on p06.html" in result.stderr
    assert [
        row["title"] for row in cli.json("extract", "books", "p03.html", BASE + "p01.html")
    ] == [TITLES[3], TITLES[1]]


def test_the_library_learns_and_extracts(db, make_site):
    scenario = list_sites.many_values_in_a_record()
    site = db.ingest(make_site(scenario.pages))
    wrapper = site.learn("books", scenario.examples)
    assert (wrapper.report["matched"], wrapper.report["records"]) == (2, 12)
    records = site.extract("books", "list2.html")
    assert [(r["record"], r["genres"]) for r in records] == [
        (n, r["genres"]) for n, r in enumerate(scenario.records[6:], 1)
    ]
    assert records.report()["filled"] == {"title": 6, "genres": 5}
    assert db.wrappers() == [
        {
            "wrapper": "books",
            "method": "default",
            "many": True,
            "fields": ["title", "genres"],
            "examples": 3,
            "site": "site",
        }
    ]


def test_examples_on_the_command_line(cli, make_site):
    scenario = list_sites.cards_of_which_some_lack_a_field()
    cli("ingest", make_site(scenario.pages))
    cli(
        "learn",
        "w",
        "--page",
        "list1.html",
        "--example",
        "title=Emma",
        "--example",
        f"price={PRICES[0]}",
        "--many",
    )
    assert [(row["title"], row["price"]) for row in cli.json("extract", "w")] == list(
        zip(TITLES, PRICES, strict=True)
    )


def test_csv_joins_lists_and_keeps_formulas_as_text(cli, make_site):
    pages = {"index.html": "<div><h1>=2+3</h1><p>-5</p><i>a</i> <i>b</i></div>"}
    cli("ingest", make_site(pages))
    cli(
        "learn",
        "w",
        "--page",
        "index.html",
        *(f"--example={e}" for e in ("title==2+3", "n=-5", "tags=a", "tags=b")),
    )
    (row,) = csv.DictReader(io.StringIO(cli("extract", "w", "--format", "csv").stdout))
    assert (row["title"], row["n"], row["tags"]) == ("'=2+3", "-5", "a|b")
    assert cli.json("extract", "w")[0]["title"] == "=2+3"


def test_stored_records_are_tied_to_their_pages_and_replaced(shop, cli, db):
    cli("extract", "books", "--store")
    cli("extract", "books", "--store")
    cli("extract", "books", "p01.html", "--store")
    assert db.query(STORED) == SHOP.records
    assert len(db.query(cli("wrappers", "books", "--as", "cypher").stdout)) == 12
    cli("wrappers", "books", "--drop")
    with pytest.warns(logosdb.LogosWarning, match="No Record nodes"):
        assert db.query(STORED) == []
    assert cli.json("wrappers") == []


def test_a_wrapper_outlives_its_site_and_its_records_an_ingest(shop, cli, db, make_site):
    cli("extract", "books", "--store")
    cli("ingest", make_site(SHOP.pages))
    assert db.query(STORED) == SHOP.records
    cli("drop", "site")
    assert cli.json("query", "MATCH (r:Record) RETURN count(r) AS n") == [{"n": 0}]
    cli("ingest", make_site(SHOP.pages, "other"))
    assert len(cli.json("extract", "books")) == 12


def test_any_field_name_can_be_stored(db, make_site):
    site = db.ingest(make_site({"index.html": "<h1>A</h1><h2>B</h2><p>C</p><i>D</i> <i>E</i>"}))
    values = {"name": "A", "title": "B", "id": "C", "a` b'}": ["D", "E"]}
    site.extract(site.learn("first", [{"page": "index.html", "other": "A"}]), store=True)
    wrapper = site.learn("it's", [{"page": "index.html", **values}])
    with pytest.warns(logosdb.LogosWarning, match="stored as 'id_'"):
        site.extract(wrapper, store=True)
    assert db.query(wrapper.to_cypher()) == [
        {"site": "site", "page": BASE + "index.html", "record": 1, **values}
    ]


def redesigned(*changes):
    pages = SHOP.pages
    for old, new in changes:
        pages = {path: html.replace(old, new) for path, html in pages.items()}
    return pages


@pytest.mark.parametrize(
    ("changes", "broken"),
    [
        ([('span class="price"', 'b class="cost"'), ("</span>", "</b>")], ["price"]),
        ([("h1>", "h2>")], ["title"]),
        ([(price, "In stock") for price in PRICES], ["price"]),
        ([('class="book"', 'class="item"'), ('class="blurb"', "")], ["title"]),
        ([("div", "section"), ("h1", "b"), ("span", "i")], ["title", "price"]),
    ],
)
def test_check_names_the_field_that_a_redesign_broke(shop, cli, make_site, changes, broken):
    cli("ingest", make_site(redesigned(*changes)))
    said = cli("extract", "books", "--check", code=3).stderr.partition("has drifted")[2]
    assert [field for field in ("title", "price") if f"  {field}: " in said] == broken
    assert "may have drifted" in cli("extract", "books").stderr


def test_check_passes_new_content_and_other_sites(shop, cli, make_site):
    pages = redesigned(
        ("$", "$1"),
        ("A novel.", "<b>New</b> edition"),
        (f'<span class="price">$1{PRICES[2][1:]}</span>', ""),
    )
    del pages["p03.html"]
    cli("ingest", make_site(pages))
    cli("ingest", make_site({"index.html": "<h1>A blog</h1>"}, "blog"))
    assert "No drift" in cli("extract", "books", "--check").stderr
    cli("extract", "books", "--check", "--site", "blog", code=3)


def test_check_notices_a_list_that_is_gone(cli, make_site, examples_file):
    scenario = list_sites.cards_of_which_some_lack_a_field()
    cli("ingest", make_site(scenario.pages))
    cli("learn", "w", "--examples", examples_file(*scenario.examples))
    cli(
        "ingest",
        make_site({p: html.replace('"card"', '"tile"') for p, html in scenario.pages.items()}),
    )
    assert "title: not found: 2 of the pages" in cli("extract", "w", "--check", code=3).stderr


def test_another_database_loads_the_json(shop, cli, make_site, tmp_path):
    cli("wrappers", "books", "--as", "json", "-o", tmp_path / "books.json")
    other = Cli(tmp_path / "other.db")
    other("ingest", make_site(SHOP.pages))
    other("wrappers", "--load", tmp_path / "books.json")
    assert other.json("extract", "books", "--check") == cli.json("extract", "books")
    cli("wrappers", "copy", "--load", tmp_path / "books.json")
    assert cli.json("extract", "copy") == cli.json("extract", "books")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"logosdb_wrapper": 2', '"logosdb_wrapper": 3', "Upgrade logosdb"),
        ('"logosdb_wrapper"', '"other"', "is no wrapper in JSON"),
        ('"site": "', r'"site": "\ud800', "is no wrapper in JSON"),
        ('"test": "class"', '"test": "attribute", "name": "a] | //*[b"', "is wrong at"),
        ('"test": "class"', '"test": "record"', "is wrong at"),
    ],
)
def test_a_bad_wrapper_file_is_refused(shop, cli, tmp_path, old, new, message):
    before = cli("wrappers", "books", "--as", "json").stdout
    (tmp_path / "bad.json").write_text(before.replace(old, new))
    assert message in cli("wrappers", "--load", tmp_path / "bad.json", code=1).stderr
    assert cli("wrappers", "books", "--as", "json").stdout == before


def test_the_printed_stylesheet_reads_the_printed_page(shop, cli, tmp_path):
    stylesheet = cli("wrappers", "books", "--as", "xslt").stdout
    expected = as_lists({"title": TITLES[4], "price": PRICES[4]})
    assert xslt_records(stylesheet, cli("xhtml", "p04.html").stdout) == [expected]
    cli("wrappers", "books", "-o", tmp_path / "books.XSL")
    assert (tmp_path / "books.XSL").read_text("utf-8") == stylesheet


def test_xpath_lists_cutting_as_a_later_step(cli, make_site, examples_file):
    scenario = detail_sites.a_part_of_a_text()
    cli("ingest", make_site(scenario.pages))
    cli("learn", "w", "--examples", examples_file(*scenario.examples))
    then = ["keep what follows 'no. '", "keep what precedes ' '"]
    assert cli.json("wrappers", "w", "--as", "xpath")["fields"]["item"]["then"] == then
    assert f"  then {then[0]}\n" in cli("wrappers", "w", "--as", "xpath").stdout


def test_a_failure_to_learn_keeps_the_old_wrapper(shop, cli):
    failed = cli("learn", "books", "--page", "p00.html", "--example", "title=Emmma", code=1)
    assert "The nearest text there is 'Emma'" in failed.stderr
    assert len(cli.json("extract", "books")) == 12


def test_mistakes_get_one_message(shop, cli, tmp_path):
    for code, message, *arguments in [
        (1, "Did you mean 'books'?", "extract", "boks"),
        (1, "has no page 'p99.html'", "extract", "books", "p99.html"),
        (1, "has no page 'x.html'", "learn", "w", "--page", "x.html", "--example", "a=b"),
        (1, "Cannot read", "learn", "w", "--examples", tmp_path / "none.csv"),
        (2, "--examples FILE", "learn", "w"),
        (2, "FIELD=VALUE", "learn", "w", "--page", "p00.html", "--example", "Emma"),
        (2, "--method paper", "learn", "w", "--page", "p00.html", "--example", "a=Emma", "-H", 2),
        (2, "need a wrapper's name", "wrappers", "--drop"),
    ]:
        assert message in cli(*arguments, code=code).stderr


def test_terminal_escapes_stay_text(cli, make_site):
    cli("ingest", make_site({"index.html": "<p><b>\x1b[2J:</b> <i>Emma\x1b[31m</i></p>"}))
    said = cli("learn", "w", "--page", "index.html", "--example", "x=Emma\x1b[31m").stdout
    assert "\x1b" not in said + cli("wrappers", "w").stdout + cli("extract", "w").stdout
    assert cli.json("extract", "w")[0]["x"] == "Emma\x1b[31m"


def test_extract_goes_past_a_site_without_content(cli, tmp_path):
    cli("ingest", ROOT / "examples/hotels")
    cli("learn", "hotels", "--examples", ROOT / "examples/hotels.jsonl")
    cli("export", "-o", tmp_path / "bare.gxl")
    cli("ingest", tmp_path / "bare.gxl", "--site", "bare")
    result = cli("extract", "hotels", "--check", "--format", "jsonl")
    assert len(result.stdout.splitlines()) == 6
    assert "want of content: 'bare'" in result.stderr
    assert "no content" in cli("extract", "hotels", "--site", "bare", code=1).stderr


def test_drift_leaves_the_file_and_the_stored_records(shop, cli, make_site, tmp_path):
    file, count = tmp_path / "books.csv", "MATCH (r:Record) RETURN count(r) AS n"
    cli("extract", "books", "--check", "-o", file)
    good = file.read_text()
    assert good == cli("extract", "books", "--format", "csv").stdout
    closed = {"index.html": "<p>Closed"} | dict.fromkeys(redesigned(), "<p>Shut")
    cli("ingest", make_site(closed), "--replace")
    before = cli.json("query", count)
    for flags in ((), ("--store",)):
        assert (
            "Nothing was" in cli("extract", "books", "--check", "-o", file, *flags, code=3).stderr
        )
    assert (file.read_text(), cli.json("query", count)) == (good, before)


def test_under_keeps_to_a_subtree(cli, make_site):
    pages = {"index.html": "<a href=a/>A</a> <a href=b/>B</a>"}
    for folder in "ab":
        pages[f"{folder}/index.html"] = "<a href=x.html>More</a>"
        pages[f"{folder}/x.html"] = f"<h1>Item</h1><p class=name>In {folder}</p>"
    cli("ingest", make_site(pages))
    cli("learn", "w", "--page", "a/x.html", "--example", "name=In a")
    assert [row["name"] for row in cli.json("extract", "w")] == ["In a", "In b"]
    assert [row["name"] for row in cli.json("extract", "w", "--under", "b/", "--store")] == ["In b"]
