"""How well a heading or a text fits the description of each category."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from logosdb.content.categories.words import stem, stems, with_pairs, words

Vector = NDArray[np.float64]

_SENTENCE_END = re.compile(r"[.!?](?:\s+|$)|。")
_PHRASE_END = re.compile(r"[,;:/|，、；()&]|\b(?:or|and)\b")
_LONGEST_NAME = 4
_OTHER_FORM = 0.3
_USUAL_TERMS = 40
_MOST_WORTH = 2.5


class Matcher:
    """The first sentence of a description lists names. All of it gives the category's terms."""

    def __init__(self, descriptions: Mapping[str, str]) -> None:
        self.size = len(descriptions)
        self._names: dict[str, list[tuple[frozenset[str], int]]] = defaultdict(list)
        self._spellings: list[set[str]] = []
        owners: dict[str, set[int]] = defaultdict(set)
        for number, (category, description) in enumerate(descriptions.items()):
            first, *others = _SENTENCE_END.split(description.strip())
            names = [category, *_PHRASE_END.split(first)]
            self._spellings.append({word for name in names for word in words(name)})
            for name in {frozenset(stems(name)) for name in names}:
                if 0 < len(name) <= _LONGEST_NAME:
                    self._names[min(name)].append((name, number))
            for phrase in [*names, *_PHRASE_END.split(",".join(others))]:
                for term in with_pairs(stems(phrase)):
                    owners[term].add(number)
        self._owners = {term: sorted(numbers) for term, numbers in owners.items()}
        # A short description has fewer terms to find, so each is worth more.
        counts = Counter(number for numbers in owners.values() for number in numbers)
        sizes = np.array([counts[number] for number in range(self.size)])
        self.worth: Vector = np.clip(np.sqrt(_USUAL_TERMS / (sizes + 1)), 1, _MOST_WORTH)

    def may_name(self, name: Collection[str]) -> bool:
        """A quick test that spares most calls of `named`, whose shares would all be 0."""
        return not self._names.keys().isdisjoint(map(stem, name))

    def named(self, name: Collection[str]) -> Vector:
        """For each category, the share of these words that are its names.

        Another form of a word counts for less: "Workshop" is seldom a list of workshops.
        """
        written = {stem(word): word for word in name}
        given = written.keys()
        found = [each for key in given for each in self._names.get(key, ()) if each[0] <= given]
        covered: dict[int, set[str]] = defaultdict(set)
        for keys, number in found:
            # "Program committee" names a committee, and no program.
            if not any(keys < longer and other != number for longer, other in found):
                covered[number] |= keys
        shares = np.zeros(self.size)
        for number, part in covered.items():
            is_exact = [written[key] in self._spellings[number] for key in part]
            shares[number] = sum(1 if exact else _OTHER_FORM for exact in is_exact) / len(given)
        return shares

    def hits(self, terms: Iterable[str]) -> Vector:
        """How many of these are each category's terms. One that several have is split."""
        found = np.zeros(self.size)
        for term in terms:
            for number in (owners := self._owners.get(term, ())):
                found[number] += 1 / len(owners)
        return found

    def known(self, line: list[str]) -> list[str]:
        """Those of these stems, and of their pairs, that are terms. Both stems of a term are."""
        single = list(filter(self._owners.__contains__, line))
        return list(filter(self._owners.__contains__, with_pairs(line))) if single[1:] else single
