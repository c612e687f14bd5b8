"""What changed between two sets of a wrapper's records, which a key pairs."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from logosdb.errors import warn
from logosdb.row_text import cell_text
from logosdb_schema.changes import RecordChange, RecordChangeKind

Record = Mapping[str, Any]
"""`page`, and each field."""


def record_changes(
    site: str,
    old: Iterable[Record],
    new: Iterable[Record],
    key: Sequence[str],
    fields: Sequence[str],
) -> list[RecordChange]:
    """The changed ones, then the added, then the removed. A record that only moves is no change."""
    sides: dict[Hashable, tuple[list[Record], list[Record]]] = defaultdict(lambda: ([], []))
    for side, records in ((1, new), (0, old)):
        for record in records:
            sides[_values(record, key)][side].append(record)
    changes: list[RecordChange] = []
    unsure = 0

    def add(kind: RecordChangeKind, record: Record, field: str | None, old: Any, new: Any) -> None:
        name = record.get(key[0]) if len(key) == 1 else list(map(record.get, key))
        changes.append(
            RecordChange(
                site=site, change=kind, key=name, field=field, old=old, new=new, page=record["page"]
            )
        )

    for name, (before, after) in sides.items():
        has_key = name != (None,) * len(key)
        pairs = list(_pairs(before, after, fields, has_key))
        unsure += len(pairs) > 1 and has_key
        for was, now in pairs:
            if was and now:
                for field in fields:
                    if _comparable(was.get(field)) != _comparable(now[field]):
                        add("changed", now, field, was.get(field), now[field])
            elif now:
                add("added", now, None, None, {field: now[field] for field in fields})
            elif was:
                add("removed", was, None, {field: was.get(field) for field in fields}, None)
    if unsure:
        warn(
            f"{unsure:,} value(s) of the key belong to several records that differ. Give --key"
            " again, with a field that tells those apart."
        )
    return sorted(changes, key=lambda it: ("changed", "added", "removed").index(it["change"]))


def _pairs(
    before: list[Record], after: list[Record], fields: Sequence[str], has_key: bool
) -> Iterator[tuple[Record | None, Record | None]]:
    """Of the records with one key. Equal ones, as on two lists, count once, and none is guessed."""
    old = {_values(record, fields): record for record in reversed(before)}
    new = {_values(record, fields): record for record in reversed(after)}
    gone = [record for values, record in reversed(old.items()) if values not in new]
    came = [record for values, record in reversed(new.items()) if values not in old]
    if has_key and len(gone) == len(came) == 1:
        yield gone[0], came[0]
        return
    on_page: dict[str, tuple[list[Record], list[Record]]] = defaultdict(lambda: ([], []))
    for side, records in enumerate((gone, came)):
        for record in records:
            on_page[record["page"]][side].append(record)
    for was, now in on_page.values():
        if has_key and len(was) == len(now) == 1:
            yield was[0], now[0]
        else:
            yield from ((record, None) for record in was)
            yield from ((None, record) for record in now)


def _values(record: Record, fields: Sequence[str]) -> tuple[Hashable, ...]:
    return tuple(_comparable(record.get(field)) for field in fields)


def _comparable(value: Any) -> Hashable:
    """An empty value is not stored, so it equals none."""
    if isinstance(value, list):
        return tuple(map(_comparable, value)) or None
    return value if isinstance(value, int | float) else cell_text(value) or None
