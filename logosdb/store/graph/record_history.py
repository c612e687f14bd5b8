"""A wrapper's records as a user last stored them, though each ingest refreshes the stored ones.

The first ingest after `extract --store` puts the records that it replaces into the options of that
command's `Analysis`, where they stay until the user stores again.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from logosdb.store.engine import Row, Run
from logosdb.store.graph.analyses import EXTRACT, read_analyses, record_properties, write_analysis
from logosdb.store.graph.pages import StoredPage
from logosdb.store.graph.sites import StoredSite
from logosdb.store.store import Store
from logosdb_schema.wrappers import property_names

LAST_STORED = "last_stored"


def read_last_stored(store: Store, site: StoredSite, wrapper: str) -> list[Row] | None:
    """Each has `page`, `path` and `values`, as JSON holds them. None if none were ever stored."""
    options = read_analyses(store.run, site.name).get(EXTRACT + wrapper)
    if options and LAST_STORED in options:
        return list(options[LAST_STORED])
    rows = store.run(
        "MATCH (:LogosSite {id: $site})-[:HAS_PAGE]->(p:LogosPage)"
        " MATCH (p)-[:HAS_RECORD]->(r:LogosRecord) WHERE r.wrapper = $name"
        " RETURN p.url AS page, p.path AS path, r ORDER BY path, r.record",
        site=site.id,
        name=wrapper,
    )
    if not (rows or options):
        return None
    fields = options["fields"] if options else record_properties(store.run, site.name).get(wrapper)
    names = property_names(list(fields or ()))
    for row in rows:
        stored = store.engine.plain(row.pop("r")).properties
        row["values"] = {f: _packed(store.engine.portable(stored.get(names[f]))) for f in names}
    return rows


def renew_last_stored(
    run: Run, site: str, wrapper: str, pages: Sequence[StoredPage] | None, rows: Iterable[Row]
) -> None:
    """After a user has stored `rows`, which are those of some `pages`, or with None of all."""
    options = read_analyses(run, site)[EXTRACT + wrapper]
    if (earlier := options.pop(LAST_STORED, None)) is None:
        return
    if pages is not None:
        paths = {page.url: page.path for page in pages}
        renewed = {*paths.values()}
        options[LAST_STORED] = [row for row in earlier if row["path"] not in renewed] + [
            {
                **{"page": row["page"], "path": paths[row["page"]]},
                "values": {field: _packed(row[field]) for field in options["fields"]},
            }
            for row in rows
        ]
    write_analysis(run, site, EXTRACT + wrapper, **options)


def _packed(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_packed, value))
    return {"date": value.isoformat()} if isinstance(value, date) else value


def unpacked(value: Any) -> Any:
    """One of a record's `values` in its own type."""
    if isinstance(value, list):
        return list(map(unpacked, value))
    return date.fromisoformat(value["date"]) if isinstance(value, dict) else value
