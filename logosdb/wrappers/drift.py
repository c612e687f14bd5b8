"""Noticing that a site no longer is as it was when a wrapper was learned."""

from collections.abc import Iterator
from math import sqrt

from logosdb.wrappers.tally import Tally
from logosdb_schema.wrapper_format import Baseline, FieldCounts
from logosdb_schema.wrappers import Drift

_LEAST_LOSS = 0.2
_DEVIATIONS = 3
_LEAST_RECORDS = 10


def find_drift(before: Baseline, now: Tally) -> list[Drift]:
    found = list(_lost_pages(before, now)) or list(_lost_records(before, now))
    for name in now.fields:
        if name in before.fields and (problem := _problem(name, before, now)):
            found.append(Drift(field=name, problem=problem))
    return found


def _lost_pages(before: Baseline, now: Tally) -> Iterator[Drift]:
    """Pages that gave records and give none. The fields that are gone from them are to blame."""
    lost = [path for path in before.records_of_pages if path in now.unmatched]
    kept = len(before.records_of_pages.keys() & now.matched.keys())
    if lost or kept:
        has_fallen = _has_fallen(1, kept, kept + len(lost))
    else:  # every page has moved
        share, tried = before.matched / (before.pages or 1), len(now.matched) + len(now.unmatched)
        has_fallen = _has_fallen(share, len(now.matched), tried, least_loss=0.5)
    if now.matched and not has_fallen:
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


def _lost_records(before: Baseline, now: Tally) -> Iterator[Drift]:
    """Lists that still match, with a small part of their rows."""
    same = [path for path in before.records_of_pages if path in now.matched]
    old, new = (sum(of[path] for path in same) for of in (before.records_of_pages, now.matched))
    if len(same) > 1 and old >= _LEAST_RECORDS and 3 * new < old:
        problem = f"pages that gave {old:,} records give {new:,} now; see {same[0]}"
        yield from (Drift(field=name, problem=problem) for name in now.fields)


def _problem(name: str, before: Baseline, now: Tally) -> str | None:
    old, new = before.fields[name], now.counts(name)
    if not old.filled or not before.records:
        return None
    if now.missing[name] and _has_fallen(old.filled / before.records, new.filled, now.records):
        return (
            f"found in {new.filled:,} of {now.records:,} records, and before in {old.filled:,} of"
            f" {before.records:,}; see {now.missing[name][0]}"
        )
    return _change_of_place(name, before, new) or _change_of_values(old, new)


def _change_of_place(name: str, before: Baseline, new: FieldCounts) -> str | None:
    old, values = before.fields[name], set(new.sample)
    if 2 * len(values.intersection(old.sample)) >= min(len(values), len(old.sample)):
        return None  # the values are still its own, whatever the column is called
    if old.heading and new.heading and old.heading != new.heading:
        return f"it came from the column {old.heading!r}, and now from {new.heading!r}"
    for other, counts in before.fields.items():
        taken = values.intersection(counts.sample).difference(old.sample)
        if len(taken) > 1 and 2 * len(taken) > len(values):
            return f"it now has the values that {other!r} had"
    return None


def _change_of_values(old: FieldCounts, new: FieldCounts) -> str | None:
    of_all = f"of its {new.filled:,} values"
    if _has_fallen(old.by_first_rule / old.filled, new.by_first_rule, new.filled, least_loss=0.5):
        return f"its main rule finds only {new.by_first_rule:,} {of_all}, and a fallback the rest"
    if _has_fallen(1 - old.unconverted / old.filled, new.filled - new.unconverted, new.filled):
        return f"{new.unconverted:,} {of_all} are not of its type"
    digits = old.with_digit / old.filled
    if _has_fallen(digits, new.with_digit, new.filled, least_loss=0.5) and digits >= 0.9:
        return f"it held numbers, and now {new.filled - new.with_digit:,} {of_all} have no digit"
    if digits <= 0.1 and min(old.filled, new.filled) >= 3 and new.with_digit >= 0.9 * new.filled:
        return f"it held words, and now {new.with_digit:,} {of_all} have digits"
    single = old.with_one_number / old.filled
    if single >= 0.9 and _has_fallen(single, new.with_one_number, new.with_digit, least_loss=0.5):
        several = new.with_digit - new.with_one_number
        return f"it held one number, and now {several:,} {of_all} have several"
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
