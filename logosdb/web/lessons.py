"""The jobs of teaching a wrapper."""

from itertools import takewhile
from typing import Any

import logosdb
from logosdb.row_text import csv_lines
from logosdb_schema.rows import PageRow
from logosdb_schema.wrappers import WrapperRow

_TRIED_PAGES = 60
_SHOWN_RECORDS = 300

Examples = list[dict[str, Any]]


def trial(site_name: str, examples: Examples, many: bool, db: logosdb.Database) -> dict[str, Any]:
    """What a wrapper learned from the examples finds on the pages most like theirs."""
    site = db.site(site_name)
    wrapper = site.learn("draft", examples, many=many, store=False, survey=0)
    pages = site.pages()
    labelled = {str(example.get("page")) for example in examples}
    # What is news comes first: other pages, or the rest of a list.
    tried = sorted(_most_alike(pages, labelled), key=lambda p: (p["path"] in labelled) != many)
    extraction = site.extract(wrapper, [page["path"] for page in tried])
    paths = {page["url"]: page["path"] for page in tried}
    records = list(extraction)
    per_page = _SHOWN_RECORDS // max(1, min(5, len({record["page"] for record in records})))
    shown = [
        {
            "page": paths[str(record["page"])],
            "values": [record[name] for name in wrapper.fields],
        }
        for record in records
        if int(str(record["record"])) <= per_page
    ]
    return {
        "fields": wrapper.fields,
        "rules": str(wrapper),
        "records": shown[:_SHOWN_RECORDS],
        "report": extraction.report(),
        "site_pages": len(pages),
    }


def _most_alike(pages: list[PageRow], labelled: set[str]) -> list[PageRow]:
    """The labelled pages, their nearest neighbours by path, and some from all over the site."""
    if len(pages) <= _TRIED_PAGES:
        return pages

    def nearness(page: PageRow) -> tuple[bool, float]:
        return page["path"] in labelled, max(_likeness(page["path"], path) for path in labelled)

    nearest = sorted(pages, key=nearness, reverse=True)[: len(labelled) + _TRIED_PAGES * 2 // 3]
    spread = pages[:: len(pages) * 3 // _TRIED_PAGES]
    return list({page["path"]: page for page in [*nearest, *spread]}.values())


def _likeness(path: str, other: str) -> float:
    """The folders that two paths share, and a half where they are equally deep."""
    folders, others = path.split("/")[:-1], other.split("/")[:-1]
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(folders, others, strict=False))
    return len(list(shared)) + (len(folders) == len(others)) / 2


def save(
    site: str, name: str, examples: Examples, many: bool, db: logosdb.Database
) -> dict[str, Any]:
    report = db.site(site).learn(name, examples, many=many).report
    assert report is not None
    return {"pages": report["pages"], "matched": report["matched"], "records": report["records"]}


def wrappers(db: logosdb.Database) -> list[WrapperRow]:
    return db.wrappers()


def exported(name: str, form: str, db: logosdb.Database) -> str:
    wrapper = db.wrapper(name)
    return wrapper.to_xslt() if form == "xslt" else wrapper.to_json() + "\n"


def records_as_csv(site: str, name: str, db: logosdb.Database) -> bytes:
    wrapper = db.wrapper(name)
    lines = csv_lines(db.site(site).extract(wrapper), ["site", "page", "record", *wrapper.fields])
    return "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace")
