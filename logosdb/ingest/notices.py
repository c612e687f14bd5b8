"""Which changed pages are no new version, but something that a server sent in their place.

An edit or a redesign leaves a page different from the others. A notice does not: pages that
differed now say the same, and what made each one itself is gone.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from logosdb.spool import Spool

_STRAY_WORDS = 8
"""How many words a notice may have to itself, such as the path that was asked for."""
_SENTENCE = 5
_SHORT_TEXT = 80

# Bytes and patterns, since a page may be past the parser's limits, and words are only compared.
_TITLE = re.compile(rb"<title[^<>]*>([^<]*)")
_MARKUP = re.compile(rb"<(script|style)\b.*?(?:</\1|\Z)|<[^<>]*>", re.DOTALL)
_DIGIT = re.compile(rb"\d")
_IDENTIFIER = re.compile(rb"(?=\S{6})\S{0,64}\d\S*")
_APOLOGY = re.compile(
    rb"(?:for|under|scheduled|undergoing) maintenance|maintenance mode|try again (?:later|in|soon)"
    rb"|(?:temporarily|service|currently) unavailable|be (?:right back|back (?:soon|shortly))"
    rb"|just a moment|too many requests|access denied"
)


class Wording(NamedTuple):
    title: bytes
    words: frozenset[bytes]
    """Outside the title."""
    is_empty: bool
    apologizes: bool

    @classmethod
    def of(cls, body: bytes) -> "Wording":
        body = body.lower()
        title = found[1] if (found := _TITLE.search(body)) else b""
        words = _MARKUP.sub(b" ", _TITLE.sub(b"", body, count=1)).split()
        is_empty = not (words or title or b"href" in body or b"src" in body)
        apologizes = bool(_APOLOGY.search(b" ".join([title, *words])))
        return cls(title, frozenset(words), is_empty, apologizes)

    @property
    def text_digest(self) -> int:
        """The same for texts that differ only in such words as a request's id."""
        return hash(frozenset(word for word in self.words if not _IDENTIFIER.match(word)))

    @property
    def with_title(self) -> frozenset[bytes]:
        return self.words.union(self.title.split())


def _without_numbers(words: frozenset[bytes]) -> frozenset[bytes]:
    return frozenset(word for word in words if word.isalpha() or not _DIGIT.search(word))


class Changes:
    """Takes each changed page's two bodies, and then tells the notices among them."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._places: dict[int, int] = {}
        self._pages_with: Counter[bytes] = Counter()
        self._alone: dict[int, str] = {}

    def add(self, page: int, before: bytes, now: bytes, *, has_moved: bool = False) -> None:
        """Pages that the site says have moved for good may well end at one page."""
        old, new = Wording.of(before), Wording.of(now)
        lost, gained = old.with_title - new.with_title, new.with_title - old.with_title
        is_stub = len(gained) < _SHORT_TEXT and (
            new.title != old.title or 2 * len(lost) > len(old.with_title)
        )
        if new.is_empty and not old.is_empty:
            self._alone[page] = "empty"
        elif lost and is_stub and new.apologizes and not old.apologizes:
            self._alone[page] = "a notice in its place"
        elif not has_moved and (_without_numbers(lost | gained) or new.title != old.title):
            self._places[page] = self._spool.put((old, new))
            self._pages_with.update(_without_numbers(new.words))

    def notices(self) -> dict[int, str]:
        """By page, what it is now."""
        alike: dict[int, list[int]] = defaultdict(list)
        for page, place in self._places.items():
            words = _without_numbers(self._spool.get(place)[1].words)
            shared = frozenset(word for word in words if self._pages_with[word] > 1)
            if len(words) - len(shared) <= min(_STRAY_WORDS, len(shared) // 2):
                alike[hash(shared)].append(page)
        found = (page for pages in alike.values() if len(pages) > 1 for page in self._lost(pages))
        return dict.fromkeys(found, "a notice in its place") | self._alone

    def _lost(self, pages: list[int]) -> Iterator[int]:
        """Those of pages that are now alike which have lost what told them apart."""
        pages_with: Counter[bytes] = Counter()
        titles: Counter[bytes] = Counter()
        texts: Counter[int] = Counter()
        for page in pages:
            old, new = self._spool.get(self._places[page])
            pages_with.update(old.with_title)
            titles[_IDENTIFIER.sub(b"", new.title)] += 1
            texts[new.text_digest] += 1
        for page in pages:
            old, new = self._spool.get(self._places[page])
            own = frozenset(word for word in old.with_title if pages_with[word] < len(pages))
            lost = own - new.with_title
            has_own_title = titles[_IDENTIFIER.sub(b"", new.title)] == 1 or (
                new.title == old.title and not own.isdisjoint(old.title.split())
            )
            is_mostly_lost = 2 * len(lost) > len(own)
            if not has_own_title:
                is_lost = is_mostly_lost or bool(own and new.title != old.title)
            elif texts[new.text_digest] > 1:  # the site's template may keep the title
                is_lost = bool(own & old.words) and own.isdisjoint(new.words)
            else:
                is_lost = is_mostly_lost and len(_without_numbers(lost)) >= _SENTENCE
            if is_lost:
                yield page
