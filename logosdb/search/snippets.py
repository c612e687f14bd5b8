"""The piece of a passage that shows why it was found."""

from collections.abc import Set

from logosdb.search.terms import WORD, is_unspaced, stems, words

LENGTH = 200
_LEAD = 40

Span = tuple[int, int]


def snippet_of(text: str, terms: Set[str], language: str) -> tuple[str, list[Span]]:
    """With the places of the query's words in it."""
    found = _occurrences(text, terms, language)

    def variety(start: int) -> tuple[int, int]:
        return len(
            {term for (a, b), term in found if start <= a and b <= start + LENGTH - _LEAD}
        ), -start

    best = max((span[0] for span, _ in found[:100]), key=variety, default=0)
    start = max(min(best - _LEAD, len(text) - LENGTH), 0)
    if start and (space := text.find(" ", start, best)) >= 0:
        start = space + 1
    end = start + LENGTH
    if end < len(text) and (space := text.rfind(" ", end - _LEAD, end)) > 0:
        end = space
    before, after = "… " * (start > 0), " …" * (end < len(text))
    shift = len(before) - start
    marks: list[Span] = []
    for a, b in (span for span, _ in found if start <= span[0] and span[1] <= end):
        is_joined = marks and a + shift <= marks[-1][1]
        marks.append((marks.pop()[0] if is_joined else a + shift, b + shift))
    return before + text[start:end] + after, marks


def _occurrences(text: str, terms: Set[str], language: str) -> list[tuple[Span, str]]:
    found = []
    for word in WORD.finditer(text):
        if is_unspaced(word[0]):
            pairs = enumerate(words(word[0]), word.start())
            found += [((at, at + len(it)), it) for at, it in pairs if it in terms]
        else:
            found += [(word.span(), it) for it in stems(words(word[0]), language) if it in terms]
    return found
