"""Making one table of those that have one header, wherever they stand."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from logosdb.page_data.tables import PageTable
from logosdb_schema.page_data import Table


class Found(NamedTuple):
    url: str
    path: str
    table: PageTable


@dataclass
class _Group:
    parts: list[Found] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)
    """The header as first spelled, by `_key`."""


def _key(name: str) -> str:
    """Letter case and the marks of a sorted column vary from page to page."""
    return name.casefold().rstrip(" ▲▼△▽▴▾↑↓↕⇅") or name


def joined_tables(found: Iterable[Found]) -> list[Table]:
    groups: list[_Group] = []
    by_header: dict[object, _Group] = {}
    by_label: dict[str, list[_Group]] = defaultdict(list)
    for part in found:
        names = _names(part.table)
        header = (part.table.is_turned, frozenset(names)) if part.table.header else len(groups)
        group = by_header.get(header)
        if group is None and part.table.is_turned:
            # One product has a row that another lacks.
            alike = (it for name in names for it in by_label[name][:10])
            group = next((it for it in alike if _share_most(it.parts[0].table, names)), None)
        if group is None:
            groups.append(group := _Group())
            for name in names if part.table.is_turned else ():
                by_label[name].append(group)
        by_header[header] = group
        group.parts.append(part)
        for key, name in names.items():
            group.names.setdefault(key, name)
    return [_joined(number, group) for number, group in enumerate(groups, 1)]


def _names(table: PageTable) -> dict[str, str]:
    header = table.header or [f"column {place}" for place in range(1, len(table.rows[0]) + 1)]
    names = {_key(name): name for name in header}
    return names if len(names) == len(header) else {name: name for name in header}


def _share_most(table: PageTable, names: dict[str, str]) -> bool:
    own = _names(table)
    return len(own.keys() & names.keys()) * 2 >= max(len(own), len(names))


def _joined(number: int, group: _Group) -> Table:
    captions = {part.table.caption for part in group.parts}
    ours = ["page", *["caption"] * (len(captions) > 1)]
    ours += ["section"] * any(any(part.table.sections) for part in group.parts)
    columns: dict[str, str] = {}
    for key, name in group.names.items():
        while name in ours or (name != group.names[key] and name in group.names.values()):
            name += "_"
        columns[key] = name
    rows = []
    for url, _, table in group.parts:
        own = [columns[key] for key in _names(table)]
        for values, section in zip(table.rows, table.sections, strict=True):
            about = {"page": url, "caption": table.caption, "section": section}
            row = {name: about[name] for name in ours} | dict.fromkeys(columns.values())
            rows.append(row | dict(zip(own, values, strict=True)))
    return Table(
        table=number,
        caption=group.parts[0].table.caption,
        columns=[*ours, *columns.values()],
        pages=list(dict.fromkeys(part.path for part in group.parts)),
        rows=rows,
    )
