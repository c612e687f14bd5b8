"""Reading what a person typed. No text is an error."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from logosdb.search.terms import is_unspaced, stems, words

MOST_PARTS = 32
MOST_CHARACTERS = 2_000

_PART = re.compile(r"""(-(?=[\w"“„]))?(?:["“„]([^"“”]*)["“”]?|([^\s"“”]+))""")


class Part(NamedTuple):
    """A word, a phrase, or an identifier, whose words stand together as a phrase's do."""

    words: tuple[str, ...]
    is_prefix: bool = False
    is_quoted: bool = False


class Query(NamedTuple):
    wanted: list[Part]
    excluded: list[Part]

    def loosened(self) -> "Query":
        """Text without spaces is seldom one word, so its pairs of characters count apart."""
        parts = []
        for part in self.wanted:
            is_split = not part.is_quoted and any(map(is_unspaced, part.words))
            parts += [Part((word,)) for word in part.words] if is_split else [part]
        return self._replace(wanted=list(dict.fromkeys(parts))[:MOST_PARTS])


def parse(text: str) -> Query:
    wanted: dict[Part, None] = {}
    excluded: dict[Part, None] = {}
    for minus, phrase, bare in _PART.findall(text[:MOST_CHARACTERS]):
        if found := words(phrase or bare):
            (excluded if minus else wanted)[_part(found, phrase, bare)] = None
    if not wanted:  # such as a compiler's flag
        wanted, excluded = excluded, {}
    return Query(list(wanted)[:MOST_PARTS], list(excluded)[:MOST_PARTS])


def _part(found: list[str], phrase: str, bare: str) -> Part:
    is_prefix = bare.endswith("*")
    if is_unspaced(found[-1]):  # in a page, the text may run on
        if len(found) > 1 and len(found[-2]) == 2 and is_unspaced(found[-2]):
            found.pop()
        else:
            is_prefix = True
    return Part(tuple(found[:MOST_PARTS]), is_prefix, bool(phrase))


def spellings(part: Part, language: str, completions: Callable[[str], list[str]]) -> list[str]:
    """Each series of terms that stands for it in a page of that language."""
    *first, last = stems(list(part.words), language)
    endings = [last, *completions(part.words[-1])] if part.is_prefix else [last]
    return [" ".join([*first, ending]) for ending in dict.fromkeys(endings)]


def any_of(phrases: Iterable[str]) -> str:
    """In FTS5's syntax. Terms hold no quotation mark."""
    return "(" + " OR ".join(f'"{phrase}"' for phrase in sorted(set(phrases))) + ")"
