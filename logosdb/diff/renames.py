"""Which of the pages that went are among those that came, by own content and place in the tree."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import partial
from typing import NamedTuple

from logosdb.diff.aliases import TITLE_SEPARATOR, stem
from logosdb.diff.fingerprints import MOST_ALIKE, Fingerprint, fingerprint, likeness, words
from logosdb.diff.passages import Reader
from logosdb.diff.version import Pairs, Version
from logosdb.parallel import ordered_map
from logosdb.progress import Progress
from logosdb.store.graph.pages import StoredPage, read_sources

_SAMPLE = 200
_ROUNDS = 10
_SAME, _ALIKE, _RELATED = 0.9, 0.6, 0.3
_LEAD = 0.1
"""By how much a sure pair must beat every other pair that has one of its pages."""
_MOST_UNSURE = 3

_Pair = tuple[int, int]
_Folders = tuple[str, ...]


class Renames(NamedTuple):
    sure: Pairs
    unsure: Pairs
    labels: dict[str, str]
    """The headings and titles that changed with their page's address, each with the new one."""


class _Page(NamedTuple):
    stored: StoredPage
    steps: _Folders
    """Those of its path, without a suffix or an index file."""
    heading: str | None
    title: str | None
    """The longest part of its title that is not the site's or a section's."""
    labels: set[str]
    """Those two in plain words, unless other pages have them too."""
    content: bytes


class _Evidence(NamedTuple):
    content: float
    label: bool
    file: bool
    parent: bool
    folder: bool
    """Its path changed as those of other pages did."""
    path: bool
    """Only the suffix changed, as from `faq.html` to `faq/`."""

    @property
    def score(self) -> float:
        place = 0.15 * (self.file + self.parent + self.folder) + self.path
        return self.content + 0.3 * self.label + place

    @property
    def suffices(self) -> bool:
        """Under another heading, nearly the same words may well be the next product's."""
        return (
            self.path
            or self.content >= _SAME
            or (self.content >= _ALIKE and (self.label or self.folder))
            or (self.content >= _RELATED and self.label and (self.file or self.parent))
            or (self.label and self.folder)
        )

    @property
    def is_plausible(self) -> bool:
        return (
            self.suffices
            or self.content >= (_RELATED if self.label or self.file else _ALIKE)
            or self.folder
            or (self.label and (self.file or self.parent))
        )


def find_renames(
    old: Version,
    new: Version,
    went: list[StoredPage],
    came: list[StoredPage],
    known: Pairs,
    progress: Progress,
) -> Renames:
    """`known` are the pairs so far. Those of them that a redirect made also give labels."""
    moved = [pair for pair in known if old.name(pair[0].url) != new.name(pair[1].url)]
    if not (old.has_content and new.has_content and ((went and came) or moved)):
        return Renames([], [], {})
    others = list(dict.fromkeys([*moved, *known[:: len(known) // _SAMPLE + 1]]))
    before, old_prints = _read(old, went + [page for page, _ in others], progress)
    after, new_prints = _read(new, came + [page for _, page in others], progress)
    alike = likeness(old_prints, new_prints, (len(went), len(came)))
    matcher = _Matcher(before[: len(went)], after[: len(came)], alike, known)
    sure, unsure = matcher.match()
    named = [(before[a], after[b]) for a, b in sure]
    named += zip(before[len(went) :][: len(moved)], after[len(came) :], strict=False)
    labels = {
        was: now
        for a, b in named
        for was, now in ((a.heading, b.heading), (a.title, b.title))
        if was and now and was != now
    }
    return Renames(
        [(went[a], came[b]) for a, b in sure], [(went[a], came[b]) for a, b in unsure], labels
    )


def _read(
    version: Version, pages: list[StoredPage], progress: Progress
) -> tuple[list[_Page], list[Fingerprint]]:
    reader = Reader(version.template, (version.site.scope,) * 2)
    sources = ((page.url, source) for page, source in read_sources(version.run, pages))
    prints: list[Fingerprint] = []
    for found in ordered_map(partial(fingerprint, reader), sources):
        progress("Looking for renamed pages", len(prints), len(pages))
        prints.append(found)
    in_titles = Counter(part for page in version.pages for part in set(_title_parts(page)))
    headings = Counter(each.heading for each in prints)

    def described(page: StoredPage, found: Fingerprint) -> _Page:
        title = max((it for it in _title_parts(page) if in_titles[it] == 1), key=len, default=None)
        # Twice, since a print version begins with the first page's heading.
        rare = [title, found.heading if headings[found.heading] <= 2 else None]
        labels = {" ".join(words(label)) for label in rare if label} - {""}
        steps = tuple(re.split(r"[/?#]+", stem(version.name(page.url)))[1:])
        return _Page(page, steps, found.heading, title, labels, found.shingles.tobytes())

    return list(map(described, pages, prints)), prints


def _title_parts(page: StoredPage) -> list[str]:
    return TITLE_SEPARATOR.split(page.title or "")[::2]


class _Matcher:
    """Works in rounds, as each sure pair tells where its children and its folder went."""

    def __init__(
        self, old: list[_Page], new: list[_Page], alike: dict[_Pair, float], known: Pairs
    ) -> None:
        self._old, self._new = dict(enumerate(old)), dict(enumerate(new))
        self._alike = alike
        self._twins: dict[int | None, int] = {before.id: after.id for before, after in known}
        self._folders: dict[_Folders, Counter[_Folders]] = defaultdict(Counter)

    def match(self) -> tuple[list[_Pair], list[_Pair]]:
        sure: list[_Pair] = []
        for _ in range(_ROUNDS):
            candidates = self._candidates()
            if not (found := _clear_winners(candidates)):
                break
            sure += found
            for a, b in found:
                self._learn(self._old.pop(a), self._new.pop(b))
        unsure = defaultdict(list)
        for a, b in sorted(candidates, key=lambda pair: (-candidates[pair].score, pair)):
            if a in self._old and b in self._new:
                unsure[a].append((a, b))
        return sure, [pair for pairs in unsure.values() for pair in pairs[:_MOST_UNSURE]]

    def _learn(self, old: _Page, new: _Page) -> None:
        self._twins[old.stored.id] = new.stored.id
        was, now = old.steps, new.steps
        self._folders[was][now] += 1
        while was and now and was[-1] == now[-1]:
            was, now = was[:-1], now[:-1]
            self._folders[was][now] += 1

    def _expected(self, page: _Page) -> _Folders | None:
        """Its path, had it gone where most of the nearest folder went."""
        for length in range(len(page.steps), -1, -1):
            if went := self._folders.get(page.steps[:length]):
                if len(went) <= MOST_ALIKE:
                    ((folder, count),) = went.most_common(1)
                    if count * 2 > went.total():
                        return folder + page.steps[length:]
                break
        return None

    def _candidates(self) -> dict[_Pair, _Evidence]:
        expected = {a: self._expected(page) for a, page in self._old.items()}
        groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for a, page in self._old.items():
            parent = self._twins.get(page.stored.parent_id)
            for key in {*_keys(page, parent), ("path", expected[a])}:
                groups[key][0].append(a)
        for b, page in self._new.items():
            for key in _keys(page, page.stored.parent_id):
                groups[key][1].append(b)
        pairs = {(a, b) for a, b in self._alike if a in self._old and b in self._new}
        for went, came in groups.values():
            if max(len(went), len(came)) <= MOST_ALIKE:
                pairs.update((a, b) for a in went for b in came)
        weighed = ((pair, self._evidence(pair, expected[pair[0]])) for pair in sorted(pairs))
        return {pair: evidence for pair, evidence in weighed if evidence.is_plausible}

    def _evidence(self, pair: _Pair, expected: _Folders | None) -> _Evidence:
        old, new = self._old[pair[0]], self._new[pair[1]]
        # Copies share nothing rare, and yet are alike.
        is_copy = old.content == new.content and old.heading == new.heading
        return _Evidence(
            content=max(self._alike.get(pair, 0), _SAME * (is_copy and bool(old.content))),
            label=bool(old.labels & new.labels),
            file=old.steps[-1:] == new.steps[-1:],
            parent=self._twins.get(old.stored.parent_id, -1) == new.stored.parent_id,
            folder=expected == new.steps,
            path=old.steps == new.steps,
        )


def _keys(page: _Page, parent: int | None) -> Iterator[Hashable]:
    """What it may share with its twin."""
    yield "path", page.steps
    yield "copy", page.content, page.heading
    yield "copy in place", page.content, page.heading, page.steps[-1:]
    if parent is not None:
        yield "child", parent, page.steps[-1:]
    yield from page.labels


def _clear_winners(candidates: dict[_Pair, _Evidence]) -> list[_Pair]:
    scores: dict[tuple[int, int], list[float]] = defaultdict(list)
    for pair, evidence in candidates.items():
        for page in enumerate(pair):
            scores[page].append(evidence.score)
    second = {page: sorted([0.0, *each])[-2] for page, each in scores.items()}
    return [
        pair
        for pair, evidence in candidates.items()
        if evidence.suffices
        and all(evidence.score >= second[page] + _LEAD for page in enumerate(pair))
    ]
