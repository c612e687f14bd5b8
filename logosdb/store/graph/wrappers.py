"""Storing wrappers, and the records that they extract."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from logosdb.errors import NotFoundError
from logosdb.store.batches import PAGES, batches
from logosdb.store.engine import Run
from logosdb.store.graph.pages import StoredPage
from logosdb.store.graph.sites import StoredSite, read_sites
from logosdb.store.store import Store, id_of_name
from logosdb_schema.wrappers import RecordRow

_RECORDS_OF_PAGES = (
    "UNWIND $ids AS id MATCH (p:LogosPage {id: id}) MATCH (p)-[:HAS_RECORD]->(r:LogosRecord)"
)
_OF_SITE = (
    "MATCH (:LogosSite {id: $site})-[:HAS_PAGE]->(p:LogosPage)"
    " MATCH (p)-[:HAS_RECORD]->(r:LogosRecord) WHERE r.wrapper = $name"
)
# kglite creates only the properties that a label's first node had, and lets a later `name`
# overwrite `title`. So those two are created, and the other fields are set.
_CREATE_RECORDS = """
    UNWIND $rows AS r MATCH (p:LogosPage {id: r.page})
    CREATE (p)-[:HAS_RECORD]->(n:LogosRecord:Record
        {id: r.id, site: $site, wrapper: $wrapper, record: r.record, name: r.name, title: r.title})
    SET n += r.others
"""


def write_wrapper(run: Run, name: str, method: str, fields: list[str], definition: str) -> None:
    replaces = bool(run("MATCH (w:LogosWrapper {id: $id}) RETURN 1 AS found", id=id_of_name(name)))
    run(
        (
            "MATCH (w:LogosWrapper {id: $id})"
            if replaces
            else "CREATE (w:LogosWrapper:Wrapper {id: $id, name: $name})"
        )
        + " SET w.method = $method, w.fields = $fields, w.definition = $definition",
        id=id_of_name(name),
        name=name,
        method=method,
        fields=fields,
        definition=definition,
    )


def read_definitions(run: Run) -> list[str]:
    rows = run("MATCH (w:LogosWrapper) RETURN w.name AS name, w.definition AS definition")
    return [row["definition"] for row in sorted(rows, key=lambda row: row["name"])]


def read_definition(run: Run, name: str) -> str:
    found = run("MATCH (w:LogosWrapper {id: $id}) RETURN w.definition AS it", id=id_of_name(name))
    if found:
        return str(found[0]["it"])
    names = [row["name"] for row in run("MATCH (w:LogosWrapper) RETURN w.name AS name")]
    close = get_close_matches(name[:200], names, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else "`logosdb wrappers` lists them."
    raise NotFoundError(
        f"There is no wrapper {name!r}. {hint if names else 'Make one with `logosdb learn`.'}"
    )


def sites_with_records(run: Run, wrapper: str) -> list[StoredSite]:
    rows = run(
        "MATCH (r:LogosRecord) WHERE r.wrapper = $name RETURN DISTINCT r.site AS site", name=wrapper
    )
    return [site for site in read_sites(run) if {"site": site.name} in rows]


def delete_records(run: Run, site_id: int, wrapper: str) -> int:
    (row,) = run(f"{_OF_SITE} DETACH DELETE r RETURN count(*) AS count", site=site_id, name=wrapper)
    return int(row["count"])


def delete_wrapper(run: Run, name: str) -> None:
    run("MATCH (w:LogosWrapper {id: $id}) DETACH DELETE w", id=id_of_name(name))


def pages_with_records(run: Run, site_id: int, wrapper: str) -> list[str]:
    rows = run(f"{_OF_SITE} RETURN DISTINCT p.path AS path", site=site_id, name=wrapper)
    return sorted(row["path"] for row in rows)


def replace_records(
    store: Store,
    run: Run,
    site: str,
    wrapper: str,
    properties: Mapping[str, str],
    pages: Sequence[StoredPage],
    records: Sequence[RecordRow],
) -> None:
    """Put these records in the place of the wrapper's earlier ones on the pages."""
    page_ids = {page.url: page.id for page in pages}
    rows = (
        {"id": own_id, "page": page_ids[str(record["page"])], **_row(record, properties)}
        for own_id, record in zip(store.new_ids(len(records)), records, strict=True)
    )
    for ids in batches(page_ids.values(), PAGES * 10):
        run(f"{_RECORDS_OF_PAGES} WHERE r.wrapper = $name DETACH DELETE r", ids=ids, name=wrapper)
    for batch in batches(rows):
        run(_CREATE_RECORDS, rows=batch, site=site, wrapper=wrapper)


def _row(record: RecordRow, properties: Mapping[str, str]) -> dict[str, object]:
    values = {
        name: record[field] for field, name in properties.items() if record[field] is not None
    }
    named = {name: values.pop(name, None) for name in ("name", "title")}
    return {"record": record["record"], **named, "others": values}
