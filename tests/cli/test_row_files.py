"""Parquet files and workbooks keep each value's type."""

import io
import sys
from datetime import UTC, date, datetime

import openpyxl
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logosdb import LogosError
from logosdb.row_files import write_parquet, write_workbook
from tests.support import Cli, page


def parquet_of(values):
    write_parquet([{"it": value} for value in values], ["it"], stream := io.BytesIO())
    return pq.read_table(stream)["it"]


def cells_of(values):
    write_workbook({"rows": ([{"it": value} for value in values], ["it"])}, stream := io.BytesIO())
    return [cell for (cell,) in openpyxl.load_workbook(stream)["rows"].iter_rows(min_row=2)]


def test_commands_write_what_they_print(make_site, tmp_path):
    cli = Cli(tmp_path / "test.db")
    home = page("a.html", "gone.html", title="=2+3", body="<p>Hello")
    cli("ingest", make_site({"index.html": home, "a.html": page(title="00037")}))
    for command in (["pages"], ["links"], ["sites"], ["metrics"], ["segments"], ["text"]):
        for suffix in ("parquet", "xlsx"):
            assert "plain text" not in cli(*command, "-o", tmp_path / f"rows.{suffix}").stderr
        rows, printed = pq.read_table(tmp_path / "rows.parquet").to_pylist(), cli.json(*command)
        assert rows and rows == [{name: row[name] for name in rows[0]} for row in printed]
        header, *lines = openpyxl.load_workbook(tmp_path / "rows.xlsx").active.values
        assert list(header) == list(rows[0]) and len(lines) == len(rows)
    cli("audit", "-o", tmp_path / "audit.xlsx")
    assert "broken-link" in list(openpyxl.load_workbook(tmp_path / "audit.xlsx").active.values)[1]
    piped = cli("pages", "--format", "parquet").stdout_bytes
    assert pq.read_table(io.BytesIO(piped))["title"].to_pylist() == ["00037", "=2+3"]


def test_a_query_keeps_its_types(cli, make_site, tmp_path):
    cli("ingest", make_site({"index.html": ""}))
    query = "RETURN 1 AS n, 2.5 AS x, true AS b, date('2026-01-15') AS d, ['a'] AS l, '007' AS s"
    cli("query", query, "-o", tmp_path / "q.parquet")
    cli("query", query, "-o", tmp_path / "q.xlsx")
    (row,) = pq.read_table(tmp_path / "q.parquet").to_pylist()
    assert list(row.values()) == [1, 2.5, True, date(2026, 1, 15), ["a"], "007"]
    _, line = openpyxl.load_workbook(tmp_path / "q.xlsx").active.values
    assert line == (1, 2.5, True, datetime(2026, 1, 15), "a", "007")


@pytest.mark.parametrize(
    ("values", "kind", "read"),
    [
        ([], "string", []),
        ([None], "string", [None]),
        ([1, None, 2.5], "double", [1, None, 2.5]),
        ([1, "a", True], "string", ["1", "a", "true"]),
        ([2**70], "string", [str(2**70)]),
        ([{}, {"a": 1}], "string", ["{}", '{"a": 1}']),
        ([[], ["a"]], "list<element: string>", [[], ["a"]]),
        (["\ud800"], "string", ["\\ud800"]),
    ],
)
def test_a_column_has_the_type_of_all_its_values(values, kind, read):
    column = parquet_of(values)
    assert (str(column.type), column.to_pylist()) == (kind, read)


@pytest.mark.parametrize(("early", "late", "read"), [(1, 0.5, 1), (1, "a", "1"), (None, 2, None)])
def test_a_late_value_counts_for_the_type_too(early, late, read):
    assert parquet_of([early] * 50_000 + [late]).to_pylist()[-2:] == [read, late]


@settings(max_examples=15)
@given(st.lists(st.text('=+-@ 01ae.<>/&"語\n', min_size=1), max_size=5))
def test_text_stays_text_in_a_workbook(texts):
    texts = [*texts, "=2+3", "{=A1}", "00037", "1e5", "http://a.example/", "<r><t>&</t></r>"]
    assert [(cell.data_type, cell.value) for cell in cells_of(texts)] == [("s", t) for t in texts]


def test_what_a_spreadsheet_would_change_is_text():
    values = [12345678901234567, date(1815, 6, 18), datetime(2026, 1, 2, tzinfo=UTC)]
    texts = ["12345678901234567", "1815-06-18", "2026-01-02T00:00:00+00:00"]
    assert [cell.value for cell in cells_of(values)] == texts


def test_a_text_is_never_cut_to_fit_a_cell():
    with pytest.raises(LogosError, match="'it' has 40,000"):
        cells_of(["x" * 40_000])


def test_a_missing_extra_is_named_before_any_work(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "xlsxwriter", None)
    failed = Cli(tmp_path / "none.db")("pages", "-o", tmp_path / "pages.xlsx", code=1)
    assert "logosdb[xlsx]" in failed.stderr
