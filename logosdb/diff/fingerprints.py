"""What a page is recognised by at another address, and how alike two sets of pages are."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from logosdb.diff.passages import Reader, is_image
from logosdb.dom.tree import Source

MOST_ALIKE = 8
"""What more pages have tells none of them apart. This bound keeps the work linear."""

_SHINGLE = 3
_LEAST_LIKENESS = 0.1
_LEAST_WEIGHT = 4
"""Two pages that only say "Coming soon" are not thereby the same."""
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")


class Fingerprint(NamedTuple):
    heading: str | None
    """The first of its own."""
    shingles: NDArray[np.uint32]
    """A checksum for each run of three words in the rest of its own content, sorted."""


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def fingerprint(reader: Reader, page: tuple[str, Source]) -> Fingerprint:
    heading, found = None, []
    for (kind, text), zone, _ in reader.shown(*page):
        if zone != "own":
            continue
        if kind == "heading" and heading is None and words(text):
            heading = text
        elif kind != "address":
            found += words(text)
        elif is_image(text):
            found.append(text.rpartition("/")[2])
    starts = range(max(len(found) - _SHINGLE + 1, bool(found)))
    sums = {crc32(" ".join(found[at : at + _SHINGLE]).encode()) for at in starts}
    return Fingerprint(heading, np.array(sorted(sums), np.uint32))


def likeness(
    old: Sequence[Fingerprint], new: Sequence[Fingerprint], sought: tuple[int, int]
) -> dict[tuple[int, int], float]:
    """Dice's coefficient, from 0 to 1, in which a shingle that several pages have weighs little.

    Only the first `sought` pages of each side are compared. The others show what is common.
    """
    from scipy.sparse import csr_array

    pages = [page.shingles for page in (*old, *new)]
    distinct, columns = np.unique(np.concatenate(pages), return_inverse=True)
    ends = np.cumsum([0, *map(len, pages)])
    has = csr_array((np.ones(len(columns)), columns, ends), shape=(len(pages), len(distinct)))
    sides = has[: len(old)], has[len(old) :]
    fewer, more = np.sort([side.sum(axis=0) for side in sides], axis=0)
    # The lesser count, since one version may have a page that repeats all others for print.
    weights = (more <= MOST_ALIKE) / np.square(np.where(fewer > 0, fewer, more))
    before, after = (side[:count] for side, count in zip(sides, sought, strict=True))
    weighted = csr_array(before.multiply(weights))
    weighted.eliminate_zeros()
    shared = (weighted @ after.T).tocoo()
    sizes = (before @ weights)[shared.row] + (after @ weights)[shared.col]
    scores = 2 * shared.data / np.maximum(sizes, 2 * _LEAST_WEIGHT)
    kept = scores >= _LEAST_LIKENESS
    pairs = zip(shared.row[kept].tolist(), shared.col[kept].tolist(), strict=True)
    return dict(zip(pairs, scores[kept].tolist(), strict=True))
