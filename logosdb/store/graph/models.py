"""Storing the models that `train` makes. A model is JSON: loading one runs no code."""

import json
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from logosdb.errors import NotFoundError, StoreError
from logosdb.store.engine import Run
from logosdb.store.graph.packed_bytes import pack, unpack
from logosdb.store.store import Store, id_of_name
from logosdb_schema import content
from logosdb_schema.content import CategoryRow, ModelRow, TrainingMethod
from logosdb_schema.graph import properties

_FORMAT = 1
_MODEL = "MATCH (m:LogosModel {id: $id})"
_CATEGORIES = "MATCH (m)-[:HAS_CATEGORY]->(c:LogosCategory)"
_FIGURES = [name for name in CategoryRow.__annotations__ if name != "category"]


@dataclass(frozen=True)
class StoredModel:
    method: TrainingMethod
    data: dict[str, Any]


def write_model(
    store: Store, run: Run, name: str, model: StoredModel, pages: int, rows: list[CategoryRow]
) -> None:
    """In the place of any other with this name."""
    definition = pack(json.dumps({"format": _FORMAT, **model.data}).encode())
    key = id_of_name(name)
    node = {"id": key, "name": name, "method": model.method, "pages": pages}
    categories = [
        {**row, "id": own_id, "name": row["category"]}
        for own_id, row in zip(store.new_ids(len(rows)), rows, strict=True)
    ]
    delete_model(run, name)
    run(
        f"UNWIND [$node] AS r CREATE (:LogosModel:Model {properties(content.Model, 'r')})",
        node=node | {"definition": definition},
    )
    run(
        f"{_MODEL} UNWIND $rows AS r CREATE (m)-[:HAS_CATEGORY]->"
        f"(:LogosCategory:Category {properties(content.Category, 'r')})",
        id=key,
        rows=categories,
    )


def delete_model(run: Run, name: str) -> None:
    run(f"{_MODEL} {_CATEGORIES} DETACH DELETE c", id=id_of_name(name))
    run(f"{_MODEL} DETACH DELETE m", id=id_of_name(name))


def read_models(run: Run) -> list[ModelRow]:
    rows = run(
        f"MATCH (m:LogosModel) {_CATEGORIES} RETURN m.name AS model, m.method AS method,"
        " m.pages AS pages, collect(c.name) AS names"
    )
    return [
        ModelRow(
            model=r["model"], method=r["method"], pages=r["pages"], categories=sorted(r["names"])
        )
        for r in sorted(rows, key=lambda row: row["model"])
    ]


def read_figures(run: Run, name: str) -> list[CategoryRow]:
    columns = ", ".join(f"c.{figure} AS {figure}" for figure in _FIGURES)
    rows: list[Any] = run(
        f"{_MODEL} {_CATEGORIES} RETURN c.name AS category, {columns}", id=id_of_name(name)
    )
    if not rows:
        raise _not_found(run, name)
    return sorted(rows, key=lambda row: row["category"])


def read_model(run: Run, name: str) -> StoredModel:
    rows = run(f"{_MODEL} RETURN m.method AS method, m.definition AS it", id=id_of_name(name))
    if not rows:
        raise _not_found(run, name)
    data = json.loads(unpack(rows[0]["it"]))
    if data["format"] > _FORMAT:
        raise StoreError(f"A later release made the model {name!r}. Upgrade, or train it again.")
    return StoredModel(rows[0]["method"], data)


def _not_found(run: Run, name: str) -> NotFoundError:
    names = [row["model"] for row in read_models(run)]
    close = get_close_matches(name[:200], names, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else "`logosdb models` lists them."
    return NotFoundError(
        f"There is no model {name!r}. {hint if names else 'Make one with `logosdb train`.'}"
    )
