"""Noticing that a site no longer is as it was when a wrapper was learned."""

from collections.abc import Iterator
from math import sqrt

from logosdb.wrappers.tally import Tally
from logosdb_schema.wrapper_format import Baseline, FieldCounts
from logosdb_schema.wrappers import Drift

_LEAST_LOSS = 0.2
_DEVIATIONS = 3


def find_drift(before: Baseline, now: Tally) -> list[Drift]:
    found = list(_lost_pages(before, now))
    for name in now.fields:
        if name in before.fields and (problem := _problem(name, before, now)):
            found.append(Drift(field=name, problem=problem))
    return found


def _lost_pages(before: Baseline, now: Tally) -> Iterator[Drift]:
    """Pages that gave records and give none. The fields that are gone from them are to blame."""
    lost = [path for path in before.matched_pages if path in now.unmatched]
    kept = len(set(before.matched_pages).intersection(now.matched))
    if now.matched and not _has_fallen(1, kept, kept + len(lost)):
        return
    pages = lost or list(now.unmatched)
    if not pages:
        return
    where = f"{len(pages):,} of the pages, such as {pages[0]}, " + (
        "gave records before and give none now" if lost else "give no record"
    )
    gone = [n for n in now.fields if 2 * sum(n in now.unmatched[p] for p in pages) <= len(pages)]
    for name in gone or now.fields:
        yield Drift(field=name, problem=f"{'not found' if gone else 'in a new layout'}: {where}")


def _problem(name: str, before: Baseline, now: Tally) -> str | None:
    old, new = before.fields[name], now.counts(name)
    if not old.filled or not before.records:
        return None
    if _has_fallen(old.filled / before.records, new.filled, now.records):
        return (
            f"found in {new.filled:,} of {now.records:,} records, and before in {old.filled:,} of"
            f" {before.records:,}; see {now.missing[name][0]}"
        )
    return _change_of_values(old, new)


def _change_of_values(old: FieldCounts, new: FieldCounts) -> str | None:
    of_all = f"of its {new.filled:,} values"
    if _has_fallen(old.by_first_rule / old.filled, new.by_first_rule, new.filled, least_loss=0.5):
        return f"its main rule finds only {new.by_first_rule:,} {of_all}, and a fallback the rest"
    digits = old.with_digit / old.filled
    if _has_fallen(digits, new.with_digit, new.filled, least_loss=0.5) and digits >= 0.9:
        return f"it held numbers, and now {new.filled - new.with_digit:,} {of_all} have no digit"
    if digits <= 0.1 and min(old.filled, new.filled) >= 3 and new.with_digit >= 0.9 * new.filled:
        return f"it held words, and now {new.with_digit:,} {of_all} have digits"
    if new.distinct == 1 and new.filled >= 3 and old.distinct >= max(3, 0.8 * min(old.filled, 100)):
        return "its values differed from record to record, and now they are all the same"
    return None


def _has_fallen(share: float, count: int, total: int, least_loss: float = _LEAST_LOSS) -> bool:
    """Whether `count` of `total` falls short of `share` by more than chance, and than one page."""
    expected = share * total
    if not count and total and share >= 0.9:
        return True
    chance = _DEVIATIONS * sqrt(expected * max(1 - share, 0))
    return expected - count > max(
        1, least_loss * expected, min(chance, expected - 0.5) if expected >= 3 else chance
    )
