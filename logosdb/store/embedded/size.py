"""Telling a user that a graph is outgrowing the embedded engine."""

import os
from contextlib import suppress
from pathlib import Path

from logosdb.errors import warn

MANY_NODES = 4_000_000
"""From here on, loading the graph makes every command take several seconds."""
_PEAK_BYTES_FOR_A_NODE = 2_000
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def warn_if_large(nodes: int, memory: int | None = None) -> None:
    """`memory` is in bytes, and this machine's unless given."""
    memory = memory or _memory()
    if memory and nodes * _PEAK_BYTES_FOR_A_NODE > memory / 2:
        cost = f"writing to it takes more than half of this machine's {memory / 2**30:.1f} GiB"
    elif nodes > MANY_NODES:
        cost = f"at more than {MANY_NODES:,} links and DOM nodes that takes several seconds"
    else:
        return
    warn(
        "The database is outgrowing the embedded engine: every command loads it whole, and"
        f" {cost}. Move it to Neo4j with `logosdb copy`, keep each site in a file of its own, or"
        " ingest with --dom none."
    )


def _memory() -> int | None:
    limits = []
    with suppress(AttributeError, OSError, ValueError):  # Windows has no sysconf
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(OSError, ValueError):  # it reads `max` where there is none
        limits.append(int(_CONTAINER_LIMIT.read_text()))
    return min(limits, default=None)
