"""The commands that stored something for a site, with their options, for an ingest to repeat."""

import json
from collections import defaultdict
from collections.abc import Iterable

from logosdb.store.engine import Row, Run
from logosdb.store.graph.packed_bytes import pack, unpack
from logosdb.store.store import id_of_name
from logosdb_schema.additions import Analysis
from logosdb_schema.graph import properties
from logosdb_schema.wrappers import property_names

EXTRACT = "extract "
"""The wrapper's name follows."""

_PAGES = "MATCH (:LogosSite {id: $site})-[:HAS_PAGE]->(p:LogosPage)"


def read_analyses(run: Run, site: str) -> dict[str, Row]:
    rows = run(
        "MATCH (a:LogosAnalysis) WHERE a.site = $site RETURN a.command AS command, a.options AS it",
        site=site,
    )
    return {row["command"]: json.loads(unpack(row["it"])) for row in rows}


def stored_commands(run: Run, site_id: int) -> set[str]:
    """The commands whose results a site's copy holds, whatever is known of their runs."""
    (row,) = run(
        f"{_PAGES} RETURN count(p.categories) AS classify, count(p.pagerank) AS metrics,"
        " count(p.text_group) AS `regions text`, count(p.markup_group) AS `regions markup`",
        site=site_id,
    )
    for command, pattern in (
        ("segments", f"{_PAGES} MATCH (p)-[:HAS_SEGMENT]->(:LogosSegment)"),
        ("grammar", "MATCH (:LogosSite {id: $site})-[:USES_RULE]->(:LogosRule)"),
    ):
        row[command] = len(run(f"{pattern} RETURN 1 AS found LIMIT 1", site=site_id))
    wrappers = run(
        f"{_PAGES} MATCH (p)-[:HAS_RECORD]->(r:LogosRecord) RETURN DISTINCT r.wrapper AS name",
        site=site_id,
    )
    return {name for name in row if row[name]} | {EXTRACT + each["name"] for each in wrappers}


def write_analysis(run: Run, site: str, command: str, **options: object) -> None:
    """In the place of the site's last run of that command."""
    key = id_of_name(json.dumps([site, command]))
    run("MATCH (a:LogosAnalysis {id: $id}) DETACH DELETE a", id=key)
    packed = pack(json.dumps(options).encode())
    run(
        f"UNWIND [$row] AS r CREATE (:LogosAnalysis {properties(Analysis, 'r')})",
        row={"id": key, "site": site, "command": command, "options": packed},
    )


def write_page_analysis(
    run: Run, site: str, command: str, paths: Iterable[str] | None, **options: object
) -> None:
    """For a command that takes pages, or with None all. Those of earlier runs are kept."""
    known = read_analyses(run, site).get(command, {"paths": []})
    earlier = known["paths"]
    together = None if paths is None or earlier is None else sorted({*earlier, *paths})
    write_analysis(run, site, command, **(known | options | {"paths": together}))


def delete_analyses(run: Run, *, site: str | None = None, command: str | None = None) -> None:
    run(
        "MATCH (a:LogosAnalysis) WHERE a.site = $site OR a.command = $command DETACH DELETE a",
        site=site,
        command=command,
    )


def record_properties(run: Run, site: str) -> dict[str, set[str]]:
    """By wrapper, the properties in which the site's records hold its fields."""
    fields = defaultdict(list)
    for row in run("MATCH (w:LogosWrapper) RETURN w.name AS name, w.fields AS fields"):
        fields[row["name"]] = row["fields"]
    for command, options in read_analyses(run, site).items():
        if command.startswith(EXTRACT):
            fields[command.removeprefix(EXTRACT)] = options["fields"]
    return {name: {*property_names(names).values()} for name, names in fields.items()}
