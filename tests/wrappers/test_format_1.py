"""The files in `format_1` are as the release 0.1.0 wrote them, and give what they gave there."""

from pathlib import Path

import pytest

from logosdb.dom.tree import Source
from logosdb.wrappers.pages import Page
from tests.wrappers.comparison import own_records, xslt_records

FOLDER = Path(__file__).with_name("format_1")
BOOKS = [(1, "Emma", "Austen"), (2, "Kim", "Kipling"), (3, "Dracula", "Stoker")]
RECORDS = {
    "detail": [[title, f"{by}, ed.", f"00{n}7", f"B-{n}"] for n, title, by in BOOKS],
    "list": [[f"{title} {k}", f"{n}{k}.50"] for n, title, _ in BOOKS for k in range(3)],
    "paper": [[title] for _, title, _ in BOOKS],
}


@pytest.mark.parametrize("name", RECORDS)
def test_a_saved_wrapper_loads_runs_and_exports(db, name):
    site = db.ingest(FOLDER)
    wrapper = db.load_wrapper(FOLDER / f"{name}.json")
    extraction = site.extract(name, store=True)
    assert [[row[field] for field in wrapper.fields] for row in extraction] == RECORDS[name]
    assert extraction.report()["drift"] == []
    page = Page("http://a.localhost/", Source((FOLDER / "p2.html").read_bytes(), "utf-8"))
    assert xslt_records(wrapper.to_xslt(), page.xhtml()) == own_records(wrapper, page)
