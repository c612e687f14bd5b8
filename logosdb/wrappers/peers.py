"""Choosing the few unlabelled pages that learning looks at."""

import re
from collections.abc import Sequence
from typing import TypeVar

UNLABELLED_PAGES = 30
_OTHER_SHARE = 0.2
_T = TypeVar("_T")


def spread_out(items: Sequence[_T], count: int) -> list[_T]:
    """At most `count` of the items, evenly spaced."""
    if len(items) <= count:
        return list(items)
    return [items[number * len(items) // count] for number in range(count)]


def likely_peers(paths: Sequence[str], labelled: Sequence[str]) -> list[str]:
    """Mostly pages whose paths are like the examples', and some others to tell them from."""
    given = set(labelled)
    patterns = {_pattern(path) for path in given}
    rest = [path for path in paths if path not in given]
    like = [path for path in rest if _pattern(path) in patterns]
    unlike = [path for path in rest if _pattern(path) not in patterns]
    chosen = spread_out(
        like, UNLABELLED_PAGES - min(len(unlike), round(UNLABELLED_PAGES * _OTHER_SHARE))
    )
    return chosen + spread_out(unlike, UNLABELLED_PAGES - len(chosen))


def numberless(url: str) -> str:
    """What the URLs of a numbered series of pages have in common."""
    return re.sub(r"\d+", "0", url.partition("?")[0])


def _pattern(path: str) -> tuple[str, int]:
    """The first folder, and how deep the page lies."""
    folders = path.partition("?")[0].split("/")[:-1]
    return numberless(folders[0]) if folders else "", len(folders)
