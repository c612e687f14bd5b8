"""Counting what a wrapper finds, page by page."""

import re
from collections import Counter
from collections.abc import Sequence

from logosdb.wrappers.running import Found
from logosdb.wrappers.sampling import spread_out
from logosdb_schema.wrapper_format import Baseline, FieldCounts
from logosdb_schema.wrappers import Suggestion

_REMEMBERED_PAGES = 100
_MOST_DISTINCT = 100
_SUGGESTIONS = 3
_DIGIT = re.compile(r"\d")


class Tally:
    """Pages are named by their paths."""

    def __init__(self, fields: Sequence[str]) -> None:
        self.fields = fields
        self.records = 0
        self.matched: list[str] = []
        self.unmatched: dict[str, list[str]] = {}
        """For each page that gave no record, the fields that were seen on it all the same."""
        self.missing: dict[str, list[str]] = {name: [] for name in fields}
        self._counts: Counter[tuple[str, str]] = Counter()
        self._distinct: dict[str, set[str]] = {name: set() for name in fields}
        self._doubts: dict[str, list[str]] = {}

    def add(self, path: str, records: Sequence[Found]) -> None:
        self.matched.append(path)
        self.records += len(records)
        for record in records:
            for name, value in record.values.items():
                if value is not None:
                    self._count(name, str(value), name not in record.by_later_rule)
        lacking = [name for name in self.fields if any(r.values[name] is None for r in records)]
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

    def counts(self, name: str) -> FieldCounts:
        own = {key: self._counts[name, key] for key in ("filled", "by_first_rule", "with_digit")}
        return FieldCounts(**own, distinct=len(self._distinct[name]))

    def baseline(self) -> Baseline:
        return Baseline(
            records=self.records,
            fields={name: self.counts(name) for name in self.fields},
            matched_pages=tuple(spread_out(self.matched, _REMEMBERED_PAGES)),
        )

    def suggestions(self, labelled: set[str]) -> list[Suggestion]:
        """One page for each of the commonest doubts that no example has settled."""
        doubts = [(why, paths) for why, paths in self._doubts.items() if labelled.isdisjoint(paths)]
        return [
            Suggestion(
                page=paths[0], reason=why + f" (and {len(paths) - 1:,} more)" * (len(paths) > 1)
            )
            for why, paths in sorted(doubts, key=lambda doubt: -len(doubt[1]))[:_SUGGESTIONS]
        ]

    def _count(self, name: str, text: str, by_first_rule: bool) -> None:
        self._counts[name, "filled"] += 1
        self._counts[name, "by_first_rule"] += by_first_rule
        self._counts[name, "with_digit"] += bool(_DIGIT.search(text))
        if len(self._distinct[name]) < _MOST_DISTINCT:
            self._distinct[name].add(text)

    def _doubt(self, path: str, why: str) -> None:
        self._doubts.setdefault(why, []).append(path)


def listed(names: Sequence[str]) -> str:
    return ", ".join(names)
