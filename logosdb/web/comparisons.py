"""The jobs of comparing: two versions of a site, and the sites of a corpus."""

from typing import Any, get_args

import logosdb
from logosdb.web.views import csv_file
from logosdb_schema.changes import Change, RedirectFormat
from logosdb_schema.comparison import Basis

_LARGEST_MATRIX = 300


def changes(old: str, new: str, db: logosdb.Database) -> dict[str, Any]:
    found = db.site(old).diff(db.site(new))
    is_renamed = any(row["change"] == "renamed" for row in found)
    forms = get_args(RedirectFormat) if is_renamed else ()
    return {"changes": found, "redirects": {form: found.to_redirects(form) for form in forms}}


def clusters(on: Basis, groups: int | None, db: logosdb.Database) -> dict[str, Any]:
    """The matrix is in the order of the clusters' rows."""
    compared = db.compare(on=on)
    rows = compared.clusters(groups)
    places = {name: place for place, name in enumerate(compared.names)}
    order = [places[row["site"]] for row in rows]
    matrix = compared.matrix[order][:, order].round(3)
    return {
        "clusters": rows,
        "nearest": compared.nearest(1),
        "matrix": matrix.tolist() if len(order) <= _LARGEST_MATRIX else None,
    }


def alignment(a: str, b: str, on: Basis, db: logosdb.Database) -> dict[str, Any]:
    compared = db.compare([a, b], on=on)
    return {"distance": compared[0]["distance"], "rows": compared.align()}


def file(subject: str, on: Basis, groups: int | None, db: logosdb.Database) -> bytes:
    compared = db.compare(on=on)
    if subject == "report":
        return compared.to_html(groups).encode(errors="replace")
    if subject == "clusters":
        return csv_file(compared.clusters(groups), ["cluster", "site", "shares"])
    return csv_file(compared, ["a", "b", "distance"])


def changes_file(old: str, new: str, db: logosdb.Database) -> bytes:
    return csv_file(db.site(old).diff(db.site(new)), list(Change.__annotations__))
