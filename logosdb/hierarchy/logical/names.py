"""What titles and paths say of two pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from logosdb.store.graph.pages import StoredPage
from logosdb_schema.evidence import Evidence

_WORD = re.compile(r"[^\W\d]+")
_INDEX_STEMS = ("index", "default", "home", "")


@lru_cache(maxsize=50_000)
def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


class Titles:
    def __init__(self, pages: Sequence[StoredPage]) -> None:
        counts = Counter(word for page in pages for word in _words(page.title or ""))
        self._site_words = {word for word, count in counts.items() if count > len(pages) / 2}

    def match(self, text: str, page: StoredPage) -> bool:
        """Whether a link's text is the page's title, without the site's name."""
        said, title = _words(text) - self._site_words, _words(page.title or "") - self._site_words
        return bool(said) and len(said & title) >= 0.7 * len(said | title)


def names_whole_page(fragment: str, page: StoredPage) -> bool:
    """Some generators end each link with the page's own name."""
    return not fragment or fragment.lower() in ("top", steps_of(page.path)[-1])


@lru_cache(maxsize=50_000)
def steps_of(path: str) -> tuple[str, ...]:
    """`a/b.html`, `a/b/` and `a/b/index.html` are all (a, b). A query is one step more."""
    address, _, query = path.lower().partition("?")
    *folders, name = address.split("/")
    stem = name.rpartition(".")[0] or name
    return ("", *filter(None, [*folders, "" if stem in _INDEX_STEMS else stem, query]))


def path_evidence(parent: StoredPage, child: StoredPage) -> Iterator[tuple[Evidence, float]]:
    above, below = steps_of(parent.path), steps_of(child.path)
    if len(above) > len(below):
        yield "deeper-path", 1
    elif below[: len(above)] == above:
        if len(above) > 1 and above != below:
            yield "path", 1 if len(above) == len(below) - 1 else 0.5
    elif above[:-1] != below[: len(above) - 1]:
        yield "other-folder", 1
    elif len(above) == len(below) and _extends(below[-1], above[-1]):
        yield "path", 0.5


def _extends(name: str, start: str) -> bool:
    return name.startswith(start) and not name[len(start) :][:1].isalnum()
