"""Choosing the few unlabelled pages that learning looks at."""

import re
from collections.abc import Sequence

from logosdb.wrappers.learning.samples import spread_out

_OTHER_SHARE = 0.2


def likely_peers(paths: Sequence[str], labelled: Sequence[str], count: int) -> list[str]:
    """Mostly pages whose paths are like the examples', and some others to tell them from."""
    given = set(labelled)
    patterns = {_pattern(path) for path in given}
    rest = [path for path in paths if path not in given]
    like = [path for path in rest if _pattern(path) in patterns]
    unlike = [path for path in rest if _pattern(path) not in patterns]
    chosen = spread_out(like, count - min(len(unlike), round(count * _OTHER_SHARE)))
    return chosen + spread_out(unlike, count - len(chosen))


def _pattern(path: str) -> tuple[str, int]:
    """The first folder, and how deep the page lies."""
    folders = path.partition("?")[0].split("/")[:-1]
    return re.sub(r"\d+", "0", folders[0]) if folders else "", len(folders)
