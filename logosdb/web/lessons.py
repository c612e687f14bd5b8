"""The jobs of teaching a wrapper."""

import warnings
from itertools import takewhile
from typing import Any

from pydantic import BaseModel, StrictInt

import logosdb
from logosdb.errors import WrapperError
from logosdb.web.example_places import Example, Places
from logosdb.web.views import csv_file
from logosdb_schema.rows import PageRow
from logosdb_schema.wrapper_rules import FieldType
from logosdb_schema.wrappers import RecordRow

_TRIED_PAGES = 60
_SHOWN_RECORDS = 300
_STORED_RECORDS = """MATCH (:Page)-[:HAS_RECORD]->(r:Record)
RETURN r.wrapper AS wrapper, r.site AS site, count(*) AS count"""


class Seen(BaseModel):
    value: str
    node: StrictInt | None


class Lesson(BaseModel):
    site: str
    name: str = "draft"
    examples: list[dict[str, str | Seen | list[str | Seen] | None]]
    many: bool = False
    types: dict[str, FieldType] = {}
    replace: bool = False
    """Whether it may take the place of a stored wrapper."""

    def rows(self) -> list[Example]:
        rows: list[Example] = self.model_dump()["examples"]
        return [row | {"page": str(row.get("page") or "")} for row in rows]


def _learned(site: logosdb.Site, places: Places, lesson: Lesson, **options: Any) -> logosdb.Wrapper:
    if (examples := places.with_xpaths(lesson.rows())) is None:
        raise WrapperError("An example's page has changed, and a value is no longer in its place.")
    return site.learn(lesson.name, examples, many=lesson.many, types=lesson.types, **options)


def trial(lesson: Lesson, db: logosdb.Database) -> dict[str, Any]:
    """What a wrapper learned from the examples finds on the pages most like theirs."""
    site = db.site(lesson.site)
    places = Places(site)
    try:
        wrapper = _learned(site, places, lesson, store=False, survey=0)
    except WrapperError:
        if changes := places.changes(lesson.rows()):
            return {"changes": changes}
        raise
    pages = site.pages()
    labelled = {row["page"] for row in lesson.rows()}
    # What is news comes first: other pages, or the rest of a list.
    tried = sorted(
        _most_alike(pages, labelled), key=lambda p: (p["path"] in labelled) != lesson.many
    )
    paths = {page["url"]: page["path"] for page in tried}
    extraction = site.extract(wrapper, paths.values())
    records = list(extraction)
    as_texts = site.extract(_untyped(wrapper), paths.values()) if wrapper.types else records
    texts = {(record["page"], record["record"]): record for record in as_texts}
    per_page = _SHOWN_RECORDS // max(1, min(5, len({record["page"] for record in records})))

    def values(record: RecordRow) -> list[Any]:
        return [record[name] for name in wrapper.fields]

    shown = [
        {
            "page": paths[str(record["page"])],
            "values": values(record),
            "texts": values(texts.get((record["page"], record["record"]), record)),
        }
        for record in records
        if int(str(record["record"])) <= per_page
    ]
    return {
        "fields": wrapper.fields,
        "types": wrapper.types,
        "rules": str(wrapper),
        "records": shown[:_SHOWN_RECORDS],
        "report": extraction.report(),
        "site_pages": len(pages),
    }


def _untyped(wrapper: logosdb.Wrapper) -> logosdb.Wrapper:
    """A correction must find each value as the page has it."""
    fields = tuple(it.model_copy(update={"conversion": None}) for it in wrapper.definition.fields)
    return logosdb.Wrapper(wrapper.definition.model_copy(update={"fields": fields}))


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


def save(lesson: Lesson, db: logosdb.Database) -> dict[str, Any]:
    """Where a site's wrapper had stored records, its successor stores its own."""
    site = db.site(lesson.site)
    old = next((row for row in wrappers(db) if row["wrapper"] == lesson.name), None)
    if old and not lesson.replace:
        raise WrapperError(f"There is a wrapper named {lesson.name!r} already. Save again.")
    sites = list(old["records"]) if old and old["site"] == site.name else []
    with warnings.catch_warnings():
        if sites:
            warnings.filterwarnings("ignore", ".* had stored were removed")
        report = _learned(site, Places(site), lesson).report
    stored = sum(len(list(db.site(name).extract(lesson.name, store=True))) for name in sites)
    assert report is not None
    counts = {"pages": report["pages"], "matched": report["matched"], "records": report["records"]}
    return {**counts, "stored": stored}


def wrappers(db: logosdb.Database) -> list[dict[str, Any]]:
    """Each also has `records`: by site, how many it has stored."""
    with warnings.catch_warnings(action="ignore"):  # that there are none
        stored = db.query(_STORED_RECORDS)
    return [
        {
            **row,
            "records": {
                it["site"]: it["count"] for it in stored if it["wrapper"] == row["wrapper"]
            },
        }
        for row in db.wrappers()
    ]


def reopened(name: str, db: logosdb.Database) -> dict[str, Any]:
    wrapper = db.wrapper(name)
    definition = wrapper.definition
    return {
        "name": name,
        "many": definition.many,
        "fields": wrapper.fields,
        "types": wrapper.types,
        "examples": Places(db.site(definition.site)).with_nodes(list(definition.examples)),
    }


def exported(name: str, form: str, db: logosdb.Database) -> str:
    wrapper = db.wrapper(name)
    return wrapper.to_xslt() if form == "xslt" else wrapper.to_json() + "\n"


def records_as_csv(site: str, name: str, db: logosdb.Database) -> bytes:
    wrapper = db.wrapper(name)
    return csv_file(db.site(site).extract(wrapper), ["site", "page", "record", *wrapper.fields])
