"""Reading labelled pages and descriptions of categories, from CSV files or from Python."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from logosdb.content.categories.words import stems
from logosdb.errors import LogosError
from logosdb.user_files import NoHeaderError, read_text, table_rows

MAX_CATEGORIES = 200
_UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\x00\u200b\u00ad]")
Labels = str | os.PathLike[str] | Iterable[Mapping[str, object]]
Descriptions = str | os.PathLike[str] | Mapping[str, str]

# The other names of each column. With them, what `classify` wrote can be corrected and learned.
_LABEL_COLUMNS = {
    "path": ("path", "page", "url"),
    "labels": ("labels", "label", "categories", "category"),
    "site": ("site",),
}
_DESCRIPTION_COLUMNS = {
    "category": ("category", "name", "label"),
    "description": ("description", "terms", "keywords"),
}


class Labelled(NamedTuple):
    place: str
    """Where it was given, for messages."""
    site: str
    page: str
    labels: list[str]


def read_labels(given: Labels, described: Iterable[str] = ()) -> list[Labelled]:
    """Commas and semicolons part labels too, but not within one of the `described` names."""
    if isinstance(given, str | os.PathLike):
        rows = list(_file_rows(given, _LABEL_COLUMNS, "site,path,labels"))
    else:
        rows = [(f"row {number}", _from_python(row)) for number, row in enumerate(given, 1)]
    # A name that stands beside a | is whole, and so it is in every other row.
    beside = (name for _, row in rows if "|" in row["labels"] for name in row["labels"].split("|"))
    whole = {_tidy(name).casefold() for name in (*described, *beside)}
    cells = [_labels_in(row["labels"], whole) for _, row in rows]
    # "Venue" and "venue" are one category, spelled as it was first.
    spelling = {label.casefold(): label for labels in reversed(cells) for label in labels}
    found = []
    for (place, row), labels in zip(rows, cells, strict=True):
        if not row["path"]:
            raise LogosError(f"No page is named in {place}. Give its path, or remove the row.")
        names = {spelling[part] for label in labels for part in _apart(label.casefold(), spelling)}
        found.append(Labelled(place, row["site"], row["path"], sorted(names)))
    _check_count(len({label for row in found for label in row.labels}))
    return found


def read_descriptions(given: Descriptions | None) -> dict[str, str]:
    """For None, the paper's 13 categories of conference sites."""
    if given is None:
        given = Path(__file__).with_name("conference.csv")
    if isinstance(given, Mapping):
        rows = [(repr(name), str(name), str(text or "")) for name, text in given.items()]
    else:
        table = _file_rows(given, _DESCRIPTION_COLUMNS, "category,description")
        rows = [(place, row["category"], row["description"]) for place, row in table]
    _check_count(len(rows))
    descriptions: dict[str, str] = {}
    for place, name, text in rows:
        name = _tidy(name)
        if not name or "|" in name:
            raise LogosError(f"The category of {place} needs a name, without a | in it.")
        if not stems(f"{name} {text}"):
            raise LogosError(f"The category of {place} has no words to look for. Describe it.")
        if descriptions.setdefault(name, _tidy(text)) != _tidy(text):
            raise LogosError(f"{name!r} is described a second time in {place}. Keep one row.")
    return descriptions


def _file_rows(
    path: str | os.PathLike[str], columns: Mapping[str, tuple[str, ...]], header: str
) -> Iterator[tuple[str, dict[str, str]]]:
    """The first two of `columns` must be there."""

    def is_header(cells: list[str]) -> bool:
        names = {cell.casefold() for cell in cells}
        return all(names.intersection(others) for others in list(columns.values())[:2])

    try:
        for number, row in table_rows(read_text(path), str(path), is_header):
            yield f"line {number} of {path}", _renamed(row, columns)
    except NoHeaderError as error:
        raise LogosError(f"{error} Save it as CSV that begins with {header}") from error


def _renamed(row: Mapping[str, str], columns: Mapping[str, tuple[str, ...]]) -> dict[str, str]:
    cells = {name.casefold(): cell for name, cell in row.items()}
    return {
        column: next((cells[name] for name in names if name in cells), "")
        for column, names in columns.items()
    }


def _from_python(row: Mapping[str, object]) -> dict[str, str]:
    def text(value: object) -> str:
        if isinstance(value, list | tuple | set | frozenset):
            return "".join(f"{label}|" for label in value)
        return "" if value is None or value != value else str(value)  # a data frame has NaN

    if not isinstance(row, Mapping):
        raise LogosError("Give each labelled page as {'site': ..., 'path': ..., 'labels': [...]}.")
    return _renamed({str(name): text(value) for name, value in row.items()}, _LABEL_COLUMNS)


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_UNSEEN.sub("", name).split()))


def _labels_in(cell: str, whole: set[str]) -> list[str]:
    is_exact = "|" in cell or _tidy(cell).casefold() in whole
    return list(filter(None, map(_tidy, re.split(r"\|" if is_exact else r"[,;\r\n]", cell))))


def _apart(label: str, known: Mapping[str, str]) -> list[str]:
    """ "venue, travel" is two labels where both also stand alone."""
    parts = [part.strip() for part in re.split("[,;]", label)]
    return parts if all(part in known for part in parts) else [label]


def _check_count(categories: int) -> None:
    if not categories:
        raise LogosError("No category is named. Give at least one, in a row below the header.")
    if categories > MAX_CATEGORIES:
        raise LogosError(
            f"There are {categories:,} categories, and the limit is {MAX_CATEGORIES}."
            " Is each column under its right name?"
        )
