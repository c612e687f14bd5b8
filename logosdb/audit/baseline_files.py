"""Reading a baseline: findings as JSON, JSON Lines or CSV, however they were saved since."""

import csv
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping

from logosdb.audit.baseline import Known
from logosdb.audit.checks import checks_named
from logosdb.errors import LogosError
from logosdb.user_files import NoHeaderError, json_rows, read_text, table_rows

MAX_FILE_BYTES = 256 * 2**20
_ADVICE = "Write a baseline with `logosdb audit -o baseline.json`."
_NEEDED = {"check", "page", "target"}
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@])")

BaselineSource = str | os.PathLike[str] | Iterable[Mapping[str, object]]


def read_baseline(source: BaselineSource) -> list[Known]:
    is_file = isinstance(source, str | os.PathLike)
    name = str(source) if is_file else "the baseline"
    rows = _file_rows(source) if isinstance(source, str | os.PathLike) else source
    return [_known(row, f"Finding {number} of {name}") for number, row in enumerate(rows, 1)]


def _known(row: object, place: str) -> Known:
    if not isinstance(row, Mapping):
        raise LogosError(f"{place} is not an object with check, page and target. {_ADVICE}")
    cells = {str(key).strip().lower(): value for key, value in row.items()}
    site, check, page, target, detail, path = (
        value.strip() if isinstance(value := cells.get(key), str) else ""
        for key in ("site", "check", "page", "target", "detail", "path")
    )
    try:
        checks = checks_named(check)
    except LogosError as error:
        raise LogosError(f"{place}: {error}") from None
    if len(checks) != 1 or not (page or target):
        raise LogosError(f"{place} must name one check, and a page or a target. {_ADVICE}")
    pages = cells.get("pages")
    if isinstance(pages, str):
        pages = re.split(r"\|\s*(?=https?://)", pages)
    urls = [url.strip() for url in pages if isinstance(url, str)] if isinstance(pages, list) else []
    count = re.fullmatch(r"\s*([0-9]{1,15})\s*", str(cells.get("count")))
    links = int(count[1]) if count else None
    return Known(site, checks[0], page, target, detail, path, urls, links)


def _file_rows(path: str | os.PathLike[str]) -> Iterator[object]:
    text = read_text(path, MAX_FILE_BYTES, _ADVICE).rstrip("\x1a")
    # A clean site's JSON Lines are an empty file.
    if re.match(r"\s*([\[{]|$)", text):
        return json_rows(text, str(path), json.JSONDecoder(strict=False, parse_int=str), _ADVICE)
    return _table_rows(text, str(path))


def _table_rows(text: str, name: str) -> Iterator[object]:
    limit = csv.field_size_limit(MAX_FILE_BYTES)  # one cell may list every page of a site
    try:
        rows = list(table_rows(text, name, lambda cells: {*map(str.lower, cells)} >= _NEEDED))
    except NoHeaderError as error:
        raise LogosError(
            f"{name} is neither JSON nor CSV with check, page and target. {_ADVICE}"
        ) from error
    finally:
        csv.field_size_limit(limit)
    return ({key: _FORMULA_GUARD.sub("", cell) for key, cell in row.items()} for _, row in rows)
