"""Which page of a site's new copy is a page of the old one under another path."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from logosdb.dom.tree import Source
from logosdb.store.engine import Run
from logosdb.store.graph.pages import Digest, StoredPage, read_contents
from logosdb.store.graph.sites import StoredSite
from logosdb.urls import UrlKeys, without_index_file

_KEYS = UrlKeys()


class PageKeys(NamedTuple):
    """What a page keeps when it moves, the surest first."""

    address: str
    body: str | None
    text: str | None


@dataclass(frozen=True)
class Renames:
    """All by the pages' old paths."""

    gone: Mapping[str, PageKeys] = field(default_factory=dict)
    paths: Mapping[str, str] = field(default_factory=dict)

    def path_of(self, old: str) -> str:
        return self.paths.get(old, old)


def address_of(url: str, site: StoredSite) -> str:
    """A URL without what may differ between two ingests: the scope, a session id, `index.html`."""
    return without_index_file(_KEYS(url)).removeprefix(_KEYS(site.scope))


def read_keys(run: Run, site: StoredSite, pages: Iterable[StoredPage]) -> dict[str, PageKeys]:
    return {
        page.path: PageKeys(address_of(page.url, site), *_digests(content))
        for page, content in read_contents(run, pages)
    }


def _digests(content: Source | Digest) -> tuple[str | None, str | None]:
    if isinstance(content, Digest):
        return None, _digest(repr(content.tokens).encode() if content.tokens else b"")
    # A page that moves to another folder keeps its text, but not its relative URLs.
    return _digest(content.body.strip()), _digest(content.words().encode())


def _digest(data: bytes) -> str | None:
    return hashlib.blake2b(data, digest_size=12).hexdigest() if data else None


def find_renames(gone: Mapping[str, PageKeys], new: Mapping[str, PageKeys]) -> Renames:
    """Pairs the pages that are alone, on both sides, in having some key."""
    paths: dict[str, str] = {}
    for rank in range(len(PageKeys._fields)):
        taken = {*paths.values()}
        before = _unique({path: keys[rank] for path, keys in gone.items() if path not in paths})
        after = _unique({path: keys[rank] for path, keys in new.items() if path not in taken})
        paths |= {before[key]: after[key] for key in before.keys() & after.keys()}
    return Renames(gone, paths)


def _unique(keys: Mapping[str, str | None]) -> dict[str, str]:
    counts = Counter(keys.values())
    return {key: path for path, key in keys.items() if key is not None and counts[key] == 1}
