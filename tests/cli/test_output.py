"""Text from pages and users stays text."""

import csv
import io

from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from logosdb_cli.tables import table_lines
from logosdb_cli.terminal import harmless
from tests.support import page

NASTY = "[bold]<b>'\"`}) DELETE\x1b[2J\x9b\u202e"


def test_a_spreadsheet_sees_a_formula_as_text_and_a_number_as_a_number(cli, make_site):
    cli("ingest", make_site({"index.html": page(title="=2+3")}))
    query = (
        "MATCH (p:Page) RETURN p.title AS t, -5 AS n, '-5' AS s, '-5+A1' AS f, ['@a', 1] AS `=l`"
    )
    rows = list(csv.reader(io.StringIO(cli("query", query, "--format", "csv").stdout)))
    assert rows == [["t", "n", "s", "f", "'=l"], ["'=2+3", "-5", "-5", "'-5+A1", "'@a|1"]]
    assert cli.json("query", query)[0]["t"] == "=2+3"


def test_markup_and_escapes_never_reach_the_terminal(cli, make_site):
    folder = make_site({"index.html": page("a\x1b.html", title=NASTY), "a\x1b.css": ""})
    printed = cli("ingest", folder, "--site", NASTY).output
    for command in ("sites", "pages", "links", "tree", "stats", "derive", "expand"):
        printed += cli(command, "--site", NASTY).output
    printed += cli("tree", "--site", NASTY + "x", code=1).output
    assert not {"\x1b", "\x9b", "\u202e"} & set(printed)
    assert "[bold]<b>'\"`}) DELETE\\x1b[2J" in printed
    assert not {"\x1b", "\x9b"} & set(cli("pages", "--format", "json").stdout)
    (row,) = cli.json("pages")
    assert row["site"] == row["title"] == NASTY
    cli("drop", NASTY)


def test_no_rows_still_make_a_valid_file(cli, make_site):
    cli("ingest", make_site({"index.html": ""}))
    assert cli.json("links") == []
    assert cli("links", "--format", "jsonl").stdout == ""
    assert cli("links", "--format", "csv").stdout.startswith("site,source,target,")


@given(st.lists(st.lists(st.text("ab 語\n\x1b", max_size=60), min_size=3, max_size=3), max_size=4))
def test_a_table_fits_its_screen(rows):
    lines = list(table_lines("xyz", [list(map(harmless, row)) for row in rows], screen=50))
    assert len(lines) == len(rows) + 2
    assert max(map(cell_len, lines)) <= 50


def test_numbers_go_right_but_not_among_long_texts():
    lines = table_lines(["count", "new"], [[5, 6.5], ["", '{"name": "Oak board"}']])
    assert list(lines)[2] == "    5  6.5"


def test_a_suffix_that_promises_another_format_gets_a_warning(cli, make_site, tmp_path):
    cli("ingest", make_site({"index.html": "<p>Hello"}))
    assert "plain text" in cli("pages", "-o", tmp_path / "pages.ods").stderr
    assert cli("pages", "-o", tmp_path / "pages.csv").stderr == ""
