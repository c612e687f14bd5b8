"""The kernel hierarchy and the link types, derived in the engine by the queries in `cypher/`.

Mehler, Dehmer and Gleim, "Towards Logical Hypertext Structure", section 4.1.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from importlib.resources import files
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from logosdb.errors import LogosError
from logosdb.hierarchy.tree import Parent, Parents
from logosdb.progress import Progress, no_progress
from logosdb.store.batches import PAGES, batches
from logosdb.store.engine import Row, Run
from logosdb.store.graph.details import set_reasons

if TYPE_CHECKING:
    from logosdb.hierarchy.logical.signs import Signs

KERNELS = ("bfs", "logical")
DEFAULT_KERNEL = "logical"

# More than the links that fit in a page, so that rank and order can share one number.
_STRIDE = 100_000_000
_numbers = itemgetter("id", "level", "pre", "post", "link")


class Typed(NamedTuple):
    """Pages whose links need no typing, if the kernel comes out with the same numbers."""

    pages: Collection[int]
    numbers: Collection[tuple[int | None, ...]]


@cache
def _query(name: str) -> str:
    return (files("logosdb.hierarchy") / "cypher" / f"{name}.cypher").read_text("utf-8")


def check_kernel(kernel: str) -> None:
    if kernel not in KERNELS:
        raise LogosError(f"There is no kernel {kernel!r}. Use {' or '.join(KERNELS)}.")


def typed_under_kernel(run: Run, page_ids: Sequence[int], changed: Collection[int]) -> Typed:
    """To be read before the kernel is cleared. `changed` have links that are new."""
    rows = (row for ids in batches(page_ids) for row in run(_query("read_kernel"), ids=ids))
    return Typed(set(page_ids).difference(changed), set(map(_numbers, rows)))


def clear_kernel(run: Run, page_ids: Sequence[int]) -> None:
    for ids in batches(page_ids):
        run(_query("clear_kernel"), ids=ids)


def derive(
    run: Run,
    site_id: int,
    page_ids: Sequence[int],
    root_id: int,
    progress: Progress = no_progress,
    *,
    kernel: str,
    signs: Mapping[int, Signs] | None = None,
    typed: Typed | None = None,
) -> None:
    """Derive the kernel of pages that have none, and type their links.

    `signs` are for the `logical` kernel, where an ingest has read them already.
    """
    _set_root(run, site_id, root_id, kernel)
    parents = _breadth_first(run, root_id, len(page_ids), progress)
    if kernel == "bfs":
        _store(run, page_ids, root_id, parents, progress, typed)
        return
    from logosdb.hierarchy.logical.parents import choose_parents

    choices = choose_parents(run, site_id, parents, progress, signs)
    chosen = {page: choice.parent for page, choice in choices.items()}
    _store(run, page_ids, root_id, chosen, progress, typed)
    set_reasons(run, {page: choice.reasons for page, choice in choices.items()})


def impose(
    run: Run,
    site_id: int,
    page_ids: Sequence[int],
    root_id: int,
    kernel: str,
    parents: Parents,
    progress: Progress = no_progress,
) -> None:
    """Give pages that have no kernel this one, and type their links.

    A page that `parents` does not join to the root keeps the parent that a search finds for it.
    """
    _set_root(run, site_id, root_id, kernel)
    found = _breadth_first(run, root_id, len(page_ids), progress)
    joined = {page["id"] for page in _numbered(root_id, parents)}
    mended = {page: parents[page] if page in joined else found[page] for page in found}
    _store(run, page_ids, root_id, mended, progress)


def _set_root(run: Run, site_id: int, root_id: int, kernel: str) -> None:
    run(
        "MATCH (s:LogosSite {id: $site}) MATCH (root:LogosPage {id: $root})"
        " SET s.root = root.url, s.kernel = $kernel, root.depth = 0",
        site=site_id,
        root=root_id,
        kernel=kernel,
    )


def _store(
    run: Run,
    page_ids: Sequence[int],
    root_id: int,
    parents: Parents,
    progress: Progress,
    typed: Typed | None = None,
) -> None:
    numbered = _numbered(root_id, parents)
    for rows in batches(numbered):
        run(_query("store_kernel"), rows=rows)
    if typed and typed.numbers == set(map(_numbers, numbered)):
        page_ids = [page for page in page_ids if page not in typed.pages]
    done = 0
    for ids in batches(page_ids, PAGES * 2):
        run(_query("type_links"), ids=ids)
        done += len(ids)
        progress("Typing links", done, len(page_ids))


def _breadth_first(run: Run, root_id: int, total: int, progress: Progress) -> Parents:
    """Also stores each page's depth."""
    found = [root_id]
    parents = {}
    level_start = depth = 0
    while level_start < len(found):
        ranks = range(level_start, len(found))
        level_start, depth = len(found), depth + 1
        # Earlier batches take their pages first, as earlier pages do within a batch.
        for batch in batches(ranks, PAGES * 10):
            frontier = [{"id": found[rank], "rank": rank} for rank in batch]
            for row in run(_query("next_level"), frontier=frontier, depth=depth, stride=_STRIDE):
                rank, order = divmod(row["first"], _STRIDE)
                parents[row["id"]] = Parent(found[rank], order, order)
                found.append(row["id"])
        progress("Deriving the kernel", len(found), total)
    return parents


def _numbered(root_id: int, parents: Parents) -> list[Row]:
    """The root and the pages below it, each with its level and its place in pre- and post-order."""
    children = defaultdict(list)
    for page_id, (parent, order, link) in sorted(parents.items(), key=lambda it: -it[1].order):
        if page_id != root_id:
            children[parent].append({"id": page_id, "parent": parent, "order": order, "link": link})
    entered: list[Row] = []
    left = 0
    pending: list[Row] = [{"id": root_id, "level": 0, "parent": None, "order": None, "link": None}]
    while pending:
        page = pending[-1]
        if "pre" in page:
            pending.pop()["post"] = left
            left += 1
        else:
            page["pre"] = len(entered)
            entered.append(page)
            pending.extend(child | {"level": page["level"] + 1} for child in children[page["id"]])
    return entered
