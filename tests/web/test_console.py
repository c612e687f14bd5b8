"""The console, and its limits."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from urllib.parse import quote

from playwright.sync_api import expect

from tests.support import ROOT

SLOW = "UNWIND range(1, 3000) AS a RETURN sum(reduce(s = 0, b IN range(1, 900000) | s + a % b))"


def run(tab, query):
    tab.get_by_label("Query").fill(query)
    tab.keyboard.press("Control+Enter")


def test_the_cookbook_is_there_and_runs(server, tab):
    cookbook = (ROOT / "docs/cookbook.md").read_text("utf-8")
    recipes = server.ask("/api/private/console").json["recipes"]
    assert [r["query"] for r in recipes] == re.findall("```cypher\n(.*?)\n```", cookbook, re.DOTALL)
    for query in (recipe["query"] for recipe in recipes):
        assert server.query(query).json["rows"] == server.cli.json("query", query)
    tab.goto(f"{server.url}/cypher")
    tab.get_by_role("link", name="Orphans").click()
    tab.reload()
    expect(tab.locator("td")).to_have_text(["hotels", "winter-offers.html", "0"])
    tab.get_by_role("link", name="Links between sections").click()
    tab.get_by_role("columnheader", name="source").wait_for()
    tab.get_by_role("button", name="Graph").click()
    expect(tab.locator(".graph text").first).to_be_attached()


def test_a_result_is_a_table_a_graph_and_a_file(server, tab):
    tab.goto(f"{server.url}/cypher")
    query = (
        "RETURN '=2+3' AS formula, -5 AS n, '<b>é</b>' AS tag, 9007199254740993 AS big, null AS no"
    )
    run(tab, query)
    expect(tab.locator("td")).to_have_text(["=2+3", "-5", "<b>é</b>", "9007199254740993", "null"])
    with tab.expect_download() as download:
        tab.get_by_text("Download CSV").click()
    printed = server.cli("query", query, "--format", "csv").stdout
    assert download.value.path().read_text("utf-8") == printed and "'=2+3" in printed
    tab.get_by_role("button", name="Graph").click()
    expect(tab.locator("main")).to_contain_text("This result has no nodes")

    run(tab, "MATCH way = (:Page {site: 'hotels'})-[:PARENT_OF]->() RETURN way")
    expect(tab.locator(".legend")).to_contain_text("10 nodes, 9 arrows")
    tab.reload()
    tab.locator(".graph a", has_text="About this guide").locator("circle").click()
    expect(tab).to_have_url(f"{server.url}/page?site=hotels&page=about.html")


def test_errors_show_in_place_and_nothing_is_written(server, tab):
    tab.goto(f"{server.url}/cypher")
    run(tab, "MATCH (p:Page)\nRETURN p.path ORDER p")
    expect(tab.get_by_role("alert")).to_contain_text("line 2")
    assert "LIMIT 151" not in tab.get_by_role("alert").inner_text()
    assert tab.get_by_label("Query").evaluate("editor => editor.selectionStart") > 15
    run(tab, "MATCH (p:Page) DETACH DELETE p")
    expect(tab.get_by_role("alert")).to_contain_text("The console is read-only")
    reading = server.query(f"LOAD CSV FROM '{(ROOT / 'README.md').as_uri()}' AS row RETURN row")
    assert "read-only" in reading.json["error"]
    assert server.cli.json("stats")["pages"] == 21
    run(tab, "MATCH (p:Page) WHERE p.path = 'nothing' RETURN p")
    expect(tab.locator("main")).to_contain_text("No rows")


def test_rows_are_limited_and_never_silently(server, tab):
    tab.goto(f"{server.url}/cypher?q=UNWIND range(1, 5000) AS n RETURN n")
    expect(tab.locator("main .notice")).to_contain_text("Only the first 150 rows")
    tab.get_by_text("Show more (50 left)").click()
    expect(tab.locator("td")).to_have_count(150)
    for last, truncated in ((150, "false"), (151, "true")):
        query = "UNWIND range(1, $last) AS n RETURN n"
        reply = server.query(query, parameters={"last": last}, format="csv")
        assert (reply.text.count("\n"), reply.headers["Logosdb-Truncated"]) == (151, truncated)


def test_a_slow_query_holds_up_no_other_view_and_can_be_stopped(server, tab):
    tab.goto(f"{server.url}/cypher")
    run(tab, SLOW)
    expect(tab.get_by_text("Running…")).to_be_visible()
    with ThreadPoolExecutor() as threads:
        paths = ("/api/stats?site=shop", "/api/private/kernel?site=shop")
        assert [reply.status for reply in threads.map(server.ask, paths)] == [200, 200]
    tab.get_by_role("button", name="Stop").click()
    expect(tab.locator("main .notice")).to_have_text("The query was stopped.")
    run(tab, "RETURN 42")
    expect(tab.locator("td")).to_have_text("42")


def test_the_console_keeps_what_was_typed_and_gives_hints(server, tab):
    tab.goto(f"{server.url}/cypher")
    tab.get_by_label("Query").fill("MATCH (half")
    tab.get_by_role("link", name="Orphans").click()
    tab.get_by_role("link", name="Broken links").click()
    tab.get_by_text("Back to what you typed").click()
    expect(tab.get_by_label("Query")).to_have_value("MATCH (half")
    run(tab, "MATCH (p:Page RETURN p")
    expect(tab.get_by_role("alert")).to_contain_text(re.compile(r"expected.*\)", re.DOTALL))
    run(tab, "MATCH (p:Page) RETURN p.titel, {type: 'a', properties: 1} AS map LIMIT 1")
    expect(tab.locator("main .notice")).to_contain_text("Did you mean 'title'?")
    expect(tab.locator("td")).to_have_text(["null", '{"properties":1,"type":"a"}'])


def test_the_names_in_a_graph_do_not_overlap(server, tab):
    name = "'A long name for the node ' + toString"
    query = f"UNWIND range(0, 7) AS a UNWIND range(0, 7) AS b RETURN {name}(a) AS source,"
    tab.goto(f"{server.url}/cypher?as=graph&q={quote(f'{query} {name}(b) AS target')}")
    names = tab.locator(".graph text[x]:not(.crowded)")
    expect(names).to_have_count(8)
    boxes = names.evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")
    for a, b in combinations(boxes, 2):
        beside = a["right"] <= b["left"] or b["right"] <= a["left"]
        assert beside or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
