"""Counting what a wrapper finds, page by page."""

import re
from collections import Counter
from collections.abc import Sequence
from zlib import crc32

from logosdb.wrappers.nodes import Node
from logosdb.wrappers.peers import spread_out
from logosdb.wrappers.runner import Found
from logosdb.wrappers.values import text_of
from logosdb_schema.wrapper_format import Baseline, FieldCounts
from logosdb_schema.wrappers import Suggestion, Unconverted

_REMEMBERED_PAGES = 100
_MOST_DISTINCT = 100
SUGGESTIONS = 3
_SHOWN = 200
_NUMBER = re.compile(r"\d+(?:[.,:/-]\d+| \d{3}\b(?![.,]\d{3}))*")


class Tally:
    """Pages are named by their paths."""

    def __init__(self, fields: Sequence[str], is_baseline: bool) -> None:
        self.fields = fields
        self.records = 0
        self.pages_with_spans = 0
        self._is_baseline = is_baseline
        self.matched: dict[str, int] = {}
        """For each page that gave records, how many."""
        self.unmatched: dict[str, list[str]] = {}
        """For each page that gave no record, the fields that were seen on it all the same."""
        self.missing: dict[str, list[str]] = {name: [] for name in fields}
        self.unconverted: dict[str, Unconverted] = {}
        self._counts: Counter[tuple[str, str]] = Counter()
        self._distinct: dict[str, set[str]] = {name: set() for name in fields}
        self._headings: dict[str, Counter[str | None]] = {name: Counter() for name in fields}
        self._doubts: dict[str, list[str]] = {}

    def add(self, path: str, records: Sequence[Found]) -> None:
        self.matched[path] = len(records)
        for name, node in records[0].nodes.items():
            self._headings[name][column_heading(node)] += 1
        self.records += len(records)
        lacking = []
        for name in self.fields:
            filled = [record for record in records if record.values[name] is not None]
            self._count(name, filled)
            lacking += [name] * (len(filled) < len(records))
        for name in lacking:
            self.missing[name].append(path)
        if lacking:
            self._doubt(path, f"no {listed(lacking)}" + " in some records" * (len(records) > 1))
        elif later := [n for n in self.fields if any(n in r.by_later_rule for r in records)]:
            self._doubt(path, f"another layout for {listed(later)}")

    def add_unmatched(self, path: str, traces: list[str]) -> None:
        self.unmatched[path] = traces
        if 2 * len(traces) > len(self.fields):
            self._doubt(path, f"taken for another template, though it has {listed(traces)}")

    def add_unconverted(self, path: str, name: str, texts: Sequence[str]) -> None:
        if texts:
            first = Unconverted(count=0, page=path, text=texts[0][:_SHOWN])
            self.unconverted.setdefault(name, first)["count"] += len(texts)
            self._counts[name, "unconverted"] += 1

    def counts(self, name: str) -> FieldCounts:
        return FieldCounts(
            filled=self._counts[name, "filled"],
            by_first_rule=self._counts[name, "by_first_rule"],
            with_digit=self._counts[name, "with_digit"],
            with_one_number=self._counts[name, "with_one_number"],
            unconverted=self._counts[name, "unconverted"],
            with_hidden_text=self._counts[name, "with_hidden_text"],
            distinct=len(self._distinct[name]),
            sample=tuple(sorted(crc32(text.encode()) for text in self._distinct[name])),
            heading=self._usual_heading(name),
        )

    def _usual_heading(self, name: str) -> str | None:
        headings = self._headings[name]
        return next((text for text, n in headings.items() if n >= 0.8 * headings.total()), None)

    def baseline(self) -> Baseline:
        return Baseline(
            records=self.records,
            fields={name: self.counts(name) for name in self.fields},
            pages=len(self.matched) + len(self.unmatched),
            matched=len(self.matched),
            pages_with_spans=self.pages_with_spans,
            records_of_pages=dict(spread_out(list(self.matched.items()), _REMEMBERED_PAGES)),
        )

    def suggestions(self, labelled: set[str]) -> list[Suggestion]:
        """One page for each of the commonest doubts that no example has settled."""
        doubts = [(why, paths) for why, paths in self._doubts.items() if labelled.isdisjoint(paths)]
        return [
            Suggestion(
                page=paths[0], reason=why + f" (and {len(paths) - 1:,} more)" * (len(paths) > 1)
            )
            for why, paths in sorted(doubts, key=lambda doubt: -len(doubt[1]))[:SUGGESTIONS]
        ]

    def _count(self, name: str, filled: Sequence[Found]) -> None:
        texts = [str(record.values[name]) for record in filled]
        numbers = [len(_NUMBER.findall(text)) for text in texts]
        self._counts[name, "filled"] += len(filled)
        self._counts[name, "by_first_rule"] += sum(name not in r.by_later_rule for r in filled)
        self._counts[name, "with_digit"] += len(numbers) - numbers.count(0)
        self._counts[name, "with_one_number"] += numbers.count(1)
        if self._is_baseline:
            self._counts[name, "with_hidden_text"] += sum(
                any(below.hides and below.text for below in record.nodes[name].elements[1:])
                for record in filled
                if name in record.nodes
            )
        distinct = self._distinct[name]
        for text in texts:
            if len(distinct) >= _MOST_DISTINCT:
                break
            distinct.add(text)

    def _doubt(self, path: str, why: str) -> None:
        self._doubts.setdefault(why, []).append(path)


def column_heading(node: Node) -> str | None:
    """The `th` above the node's cell, in a table whose first row is all headings."""
    cell = next((above for above in node.line if above.tag == "td"), None)
    if cell is None or len(cell.line) < 4:
        return None
    table = cell.line[3]
    rows = (row for part in table.children for row in part.children if row.tag == "tr")
    headings, cells = _cells(next(rows, table)), _cells(cell.line[1])
    if len(headings) != len(cells) or any(heading.tag != "th" for heading in headings):
        return None
    # Without signs, since an arrow shows which column is sorted.
    return (
        " ".join(
            re.findall(r"\w+", text_of([headings[cells.index(cell)]], visible=False))
        ).casefold()
        or None
    )


def _cells(row: Node) -> list[Node]:
    return [child for child in row.children if child.tag in ("td", "th")]


def listed(names: Sequence[str]) -> str:
    return ", ".join(names)
