"""Scoring a page by its best passage. FTS5 finds the candidates; this adds what structure says."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product
from math import log1p
from typing import NamedTuple

from logosdb.search.index import BREAK, Fields, Place

# Fitted to the index entries of two manuals, other than the scored ones, and then rounded.
WEIGHTS = {
    ("words", "page"): 2.0,
    ("words", "has"): 1.0,
    ("words", "often"): 2.6,
    ("words", "together"): 1.9,
    ("title", "has"): 0.1,
    ("title", "is"): 1.6,
    ("heading", "has"): 0.5,
    ("heading", "is"): 1.8,
    ("defined", "has"): 0.1,
    ("defined", "is"): 0.5,
    ("defined", "stressed"): 1.0,
    ("heading", "spelled"): 0.7,
    ("links", "has"): 0.1,
    ("links", "is"): 0.4,
    ("tree", "above"): 0.4,
    ("links", "referrers"): 2.8,
    ("tree", "list"): -1.3,
}
SIGNALS = tuple(dict.fromkeys(signal for signal, _ in WEIGHTS))

_HALF_AT = 1.5
"""So many occurrences in a passage count half of what any number can."""
_MOST_PASSAGES = 8
"""Of a page, those that are looked at closely."""

Features = dict[tuple[str, str], float]


class Sought(NamedTuple):
    """A part of the query, as a page of one language has it."""

    spellings: Sequence[str]
    typed: str
    share: float
    """Of the query's weight, by how rare it is."""


def score(features: Features) -> float:
    return sum(WEIGHTS[name] * value for name, value in features.items())


def by_signal(features: Features) -> dict[str, float]:
    return {
        signal: round(score({name: it for name, it in features.items() if name[0] == signal}), 3)
        for signal in SIGNALS
    }


def passage_features(
    query: Sequence[Sought], bm25: float, place: Place, fields: Fields
) -> Iterator[tuple[int, Features]]:
    """For the likeliest passages, by their numbers. `bm25` is a share of the most it can be."""
    title_has, title_is = _cover(query, fields.title), _likeness(query, fields.title)
    of_page = {
        ("words", "page"): bm25,
        ("title", "has"): title_has,
        ("title", "is"): title_is,
        ("tree", "above"): _cover(query, place.above),
        ("links", "referrers"): log1p(place.referrers) / 5,
        ("tree", "list"): place.linked_share,
    }
    found: dict[int, Features] = defaultdict(lambda: defaultdict(float))
    lines: dict[str, dict[int, str]] = {
        name: {} for name in ("body", "heading", "defined", "links")
    }
    for part in query:
        counts: dict[str, Counter[int]] = {name: Counter() for name in lines}
        for name, spelling in product(lines, part.spellings):
            for number, line in _lines_with(f" {spelling} ", getattr(fields, name)):
                lines[name][number] = line
                counts[name][number] += line.count(f" {spelling} ")
        # What other pages call a passage counts as its own words.
        for number, count in (counts.pop("body") + counts["links"]).items():
            found[number]["words", "has"] += part.share
            found[number]["words", "often"] += part.share * count / (count + _HALF_AT)
        for name, numbers in counts.items():
            for number in numbers:
                found[number][name, "has"] += part.share
    rough = {
        number: score(features) + _brevity(lines, number) for number, features in found.items()
    }
    stressed, spelled = fields.stressed.split("\n"), fields.spelled.split("\n")
    as_typed = [part._replace(spellings=[part.typed]) for part in query]
    for number in sorted(rough, key=lambda it: (-rough[it], it))[:_MOST_PASSAGES] or [0]:
        features = {**of_page, **found[number]}
        for name in ("heading", "defined", "links"):
            features[name, "is"] = _likeness(query, lines[name].get(number, ""))
        said = lines["body"].get(number, "") + lines["links"].get(number, "")
        features["words", "together"] = _togetherness(query, said)
        features["defined", "stressed"] = _likeness(query, stressed[number])
        features["heading", "spelled"] = _likeness(as_typed, spelled[number])
        yield number, features


def _lines_with(sought: str, text: str) -> Iterator[tuple[int, str]]:
    number = end = 0
    while (at := text.find(sought, end)) >= 0:
        number += text.count("\n", end, at)
        start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at)
        end = len(text) if end < 0 else end
        yield number, text[start:end]


def _brevity(lines: Mapping[str, Mapping[int, str]], number: int) -> float:
    """Of passages that have the same words, one with a short name is likelier to be about them."""
    name = lines["heading"].get(number) or lines["defined"].get(number)
    return 10 / (10 + len(name)) if name else 0


def _cover(query: Sequence[Sought], line: str) -> float:
    return sum(part.share for part in query if any(f" {it} " in line for it in part.spellings))


def _likeness(query: Sequence[Sought], line: str) -> float:
    """For the best of the line's texts: how much of the query it has, and how little else."""
    best = 0.0
    for text in set(line.split(BREAK)):
        share = matched = 0.0
        for part in query:
            if found := next((it for it in part.spellings if f" {it} " in text), None):
                share, matched = share + part.share, matched + found.count(" ") + 1
        if share:
            length = sum(not term.isdigit() for term in text.split())  # a section's number aside
            best = max(best, share * min(matched / max(length, 1), 1) ** 0.5)
    return best


def _togetherness(query: Sequence[Sought], line: str) -> float:
    """The share of the query's neighbours that are neighbours here, in either order."""
    pairs = list(pairwise(part.spellings[:2] for part in query))
    together = sum(
        any(f" {a} {b} " in line or f" {b} {a} " in line for a, b in product(*pair))
        for pair in pairs
    )
    return together / max(len(pairs), 1)
