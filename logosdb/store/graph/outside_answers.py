"""What other sites answered for the targets of a site's links."""

import json
from collections.abc import Iterable

from logosdb.store.batches import ROWS, batches
from logosdb.store.engine import Run
from logosdb.store.store import id_of_name
from logosdb_schema.graph import properties
from logosdb_schema.outside import Answer, OutsideAnswer

_OF_SITE = "MATCH (a:LogosOutsideAnswer) WHERE a.site = $site"


def read_answers(run: Run, site: str) -> list[Answer]:
    rows = run(f"{_OF_SITE} RETURN [a.url, a.verdict, a.reason, a.checked_at] AS it", site=site)
    return [Answer._make(row["it"]) for row in rows]


def replace_answers(run: Run, site: str, answers: Iterable[Answer]) -> None:
    delete_answers(run, site)
    for batch in batches(answers, ROWS):
        run(
            f"UNWIND $rows AS r CREATE (:LogosOutsideAnswer {properties(OutsideAnswer, 'r')})",
            rows=[
                {"id": id_of_name(json.dumps([site, it.url])), "site": site, **it._asdict()}
                for it in batch
            ],
        )


def delete_answers(run: Run, site: str) -> None:
    run(f"{_OF_SITE} DETACH DELETE a", site=site)
