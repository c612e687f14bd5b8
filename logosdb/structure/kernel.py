"""The kernel hierarchy and the link types, derived in the engine by the queries in `cypher/`.

Mehler, Dehmer and Gleim, "Towards Logical Hypertext Structure", section 4.1.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from logosdb.errors import LogosError
from logosdb.progress import Progress, no_progress
from logosdb.store.batches import PAGES, batches
from logosdb.store.engine import Row, Run

KERNELS = ("bfs",)

# More than the links that fit in a page, so that rank and order can share one number.
_STRIDE = 100_000_000


@cache
def _query(name: str) -> str:
    return (files("logosdb.structure") / "cypher" / f"{name}.cypher").read_text("utf-8")


def check_kernel(kernel: str) -> None:
    if kernel not in KERNELS:
        raise LogosError(f"There is no kernel {kernel!r}. Use {' or '.join(KERNELS)}.")


def clear_kernel(run: Run, page_ids: Sequence[int]) -> None:
    for ids in batches(page_ids):
        run(_query("clear_kernel"), ids=ids)


def derive(
    run: Run, site_id: int, page_ids: Sequence[int], root_id: int, progress: Progress = no_progress
) -> None:
    """Derive the kernel of pages that have none, and type their links."""
    run(
        "MATCH (s:LogosSite {id: $site}) MATCH (root:LogosPage {id: $root})"
        " SET s.root = root.url, s.kernel = 'bfs', root.depth = 0",
        site=site_id,
        root=root_id,
    )
    kernel = _breadth_first(run, root_id, len(page_ids), progress)
    _number(kernel)
    for rows in batches(kernel):
        run(_query("store_kernel"), rows=rows)
    done = 0
    for ids in batches(page_ids, PAGES * 2):
        run(_query("type_links"), ids=ids)
        done += len(ids)
        progress("Typing links", done, len(page_ids))


def _breadth_first(run: Run, root_id: int, total: int, progress: Progress) -> list[Row]:
    """The reached pages in the order found, each with its parent and its kernel link's order."""
    kernel: list[Row] = [{"id": root_id, "level": 0, "parent": None, "order": None}]
    level_start = depth = 0
    while level_start < len(kernel):
        ranks = range(level_start, len(kernel))
        level_start, depth = len(kernel), depth + 1
        # Earlier batches take their pages first, as earlier pages do within a batch.
        for batch in batches(ranks, PAGES * 10):
            frontier = [{"id": kernel[rank]["id"], "rank": rank} for rank in batch]
            for row in run(_query("next_level"), frontier=frontier, depth=depth, stride=_STRIDE):
                rank, order = divmod(row["first"], _STRIDE)
                parent = kernel[rank]["id"]
                kernel.append({"id": row["id"], "level": depth, "parent": parent, "order": order})
        progress("Deriving the kernel", len(kernel), total)
    return kernel


def _number(kernel: list[Row]) -> None:
    """Give each page its place in pre-order and in post-order."""
    children = defaultdict(list)
    for page in kernel[1:]:
        children[page["parent"]].append(page)
    entered = left = 0
    pending = [kernel[0]]
    while pending:
        page = pending[-1]
        if "pre" in page:
            pending.pop()["post"] = left
            left += 1
        else:
            page["pre"] = entered
            entered += 1
            pending.extend(reversed(children[page["id"]]))
