"""One search, from the query to its rows."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher, get_close_matches
from functools import cache
from math import log
from typing import NamedTuple
from urllib.parse import quote

import zstandard

from logosdb.dom.permalinks import without_leading_sign
from logosdb.search.index import Filter, Index, Match, Place
from logosdb.search.query import MOST_CHARACTERS, Part, Query, any_of, parse, spellings
from logosdb.search.ranking import Features, Sought, by_signal, passage_features, score
from logosdb.search.snippets import Span, snippet_of
from logosdb.search.terms import WORD, is_unspaced, words
from logosdb_schema.search import HitRow, StartRow

_CANDIDATES = 30
"""Beyond those that are asked for."""
_CANDIDATES_OF_A_SITE = 8
_MANY_HITS = 3
_CLOSE = 0.75
_ALL = 2**31


class Hits(list[HitRow]):
    """The rows, best first."""

    def __init__(self, rows: Iterable[HitRow] = ()) -> None:
        super().__init__(rows)
        self.marks: list[list[Span]] = []
        """For each row, where the query's words start and end in its snippet."""
        self.start: StartRow | None = None
        """The top of a subtree that holds most of the hits."""
        self.suggestion: str | None = None
        """The query, with the words mended that no page has."""
        self.is_partial = False
        """True where no page has all the words, and the hits have some."""


class Scored(NamedTuple):
    score: float
    match: Match
    place: Place
    passage: int
    features: Features


class Search:
    def __init__(self, index: Index, only: Filter) -> None:
        self._index, self._only = index, only
        self._languages = index.languages()
        self._completions = cache(index.completions)
        self._count = cache(index.count)

    def hits(self, text: str, limit: int | None, per_site: int | None, explain: bool) -> Hits:
        hits, query = Hits(), parse(text)
        if not query.wanted or not self._languages:
            return hits
        most = limit + _CANDIDATES if limit and not per_site else _ALL
        of_a_site = per_site + _CANDIDATES_OF_A_SITE if per_site else _ALL
        matches = self._index.matches(self._expression(query, "AND"), self._only, most, of_a_site)
        if not matches:
            hits.suggestion, query = self._suggestion(text, query), query.loosened()
            expression = self._expression(query, "OR")
            matches = self._index.matches(expression, self._only, most, of_a_site)
            hits.is_partial = bool(matches)
        best = (max(self.scored(query, match), key=lambda it: it.score) for match in matches)
        chosen, taken = [], Counter[str]()
        for page in sorted(
            best, key=lambda it: (-round(it.score, 6), it.match.site, it.place.path)
        ):
            taken[page.match.site] += 1
            if taken[page.match.site] <= (per_site or _ALL):
                chosen.append(page)
        for page in chosen[:limit]:
            row, marks = self._row(query, page)
            if explain:
                row["parts"] = by_signal(page.features)
            hits.append(row)
            hits.marks.append(marks)
        hits.start = self._start(chosen[:limit])
        return hits

    def _spellings(self, part: Part, language: str) -> list[str]:
        return spellings(part, language, self._completions)

    def _any_spelling(self, part: Part) -> str:
        return any_of(it for language in self._languages for it in self._spellings(part, language))

    def _expression(self, query: Query, operator: str) -> str:
        """A phrase in quotation marks is never optional."""
        required = [self._any_spelling(part) for part in query.wanted if part.is_quoted]
        wanted = f" {operator} ".join(map(self._any_spelling, query.wanted))
        whole = " AND ".join([f"({wanted})", *(required if operator == "OR" else [])])
        return " NOT ".join([f"({whole})", *map(self._any_spelling, query.excluded)])

    def scored(self, query: Query, match: Match) -> Iterable[Scored]:
        """The page's likeliest passages."""
        place, total = self._index.place(match.id), self._count()
        counts = [self._count(self._any_spelling(part)) for part in query.wanted]
        rarities = [log(1 + (total - count + 0.5) / (count + 0.5)) for count in counts]
        sought = [
            Sought(self._spellings(part, place.language), " ".join(part.words), it / sum(rarities))
            for part, it in zip(query.wanted, rarities, strict=True)
        ]
        # FTS5's own weights, which are next to nothing for a word that most pages have.
        utmost = sum(2.2 * max(log((total - it + 0.5) / (it + 0.5)), 1e-6) for it in counts)
        share, fields = min(match.bm25 / utmost, 1), self._index.fields(match.id)
        for number, features in passage_features(sought, share, place, fields):
            yield Scored(score(features), match, place, number, features)

    def _row(self, query: Query, page: Scored) -> tuple[HitRow, list[Span]]:
        place = page.place
        passages = json.loads(zstandard.decompress(self._index.passages(page.match.id)))
        fragment, heading, text = passages[page.passage]
        phrases = (it for part in query.wanted for it in self._spellings(part, place.language))
        terms = {term for phrase in phrases for term in phrase.split()}
        if heading and (start := text.find(heading, 0, len(heading) + 2)) >= 0:
            rest = without_leading_sign(text[start + len(heading) :])
            # The heading is shown beside it, and yet may be all that has the words.
            text = (
                rest if snippet_of(rest, terms, place.language)[1] else f"{heading} {rest}".strip()
            )
        snippet, marks = snippet_of(text, terms, place.language)
        ending = "#" + quote(fragment, "!$&'()*+,;=:@/?") if fragment else ""
        row = HitRow(
            site=page.match.site,
            url=place.url + ending,
            path=place.path,
            title=place.title,
            heading=heading,
            trail=place.trail,
            snippet=snippet,
            score=round(page.score, 3),
        )
        return row, marks

    def _start(self, pages: Sequence[Scored]) -> StartRow | None:
        """The lowest page, other than the root, that has half of the hits under it."""
        counts = Counter(
            (level, page.match.site, path)
            for page in pages
            for level, path in enumerate([*page.place.ancestors, page.place.path])
            if level and (page.match.site, path) not in (self._only.under or ())
        )
        tops = [top for top, count in counts.items() if count >= max(_MANY_HITS, len(pages) / 2)]
        if not tops:
            return None
        _, site, path = top = max(tops, key=lambda top: (top[0], counts[top]))
        place = self._index.place_at(site, path)
        return StartRow(site=site, url=place.url, path=path, title=place.title, hits=counts[top])

    def _suggestion(self, text: str, query: Query) -> str | None:
        sought = {word for part in query.wanted if not part.is_prefix for word in part.words}

        @cache
        def mended(typed: str) -> str:
            word = "".join(words(typed))
            if word not in sought or len(word) < 3 or is_unspaced(word) or word.isdigit():
                return typed
            if self._index.matches(self._any_spelling(Part((word,))), self._only, 1, 1):
                return typed
            known = self._index.words_like(word, self._only.sites)
            known.pop(word, None)

            def merit(other: str) -> tuple[float, int]:
                is_swap = sorted(other) == sorted(word)
                return SequenceMatcher(None, word, other).ratio() + is_swap / 5, known[other]

            return max(get_close_matches(word, known, 5, _CLOSE), key=merit, default=typed)

        suggestion = WORD.sub(lambda found: mended(found[0]), text[:MOST_CHARACTERS])
        return None if suggestion == text[:MOST_CHARACTERS] else suggestion
