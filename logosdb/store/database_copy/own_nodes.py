"""Which nodes of a database are its users', and not those of another program in the same server."""

from collections import Counter
from typing import NamedTuple

from logosdb.store.batches import ROWS, batches
from logosdb.store.engine import Engine
from logosdb.store.unfinished_copy import BOOKKEEPING
from logosdb_schema.graph import NODES

_IS_OURS = " OR ".join(f"n:{node.private_label()}" for node in NODES)
_IS_CONTENT = " OR ".join(f"m:{node.private_label()}" for node in NODES if node not in BOOKKEEPING)
_OTHERS = f"MATCH (n) WHERE NOT ({_IS_OURS})"
_LABELS_NAMED = 10


class UsersNodes(NamedTuple):
    keys: list[str]
    """Their element ids."""
    left: Counter[str]
    """The other nodes, by their labels."""
    relationships_left: int = 0

    def warning(self) -> str:
        named = [f"{count:,} {labels}" for labels, count in self.left.most_common(_LABELS_NAMED)]
        more = ", ..." * (len(self.left) > _LABELS_NAMED)
        return (
            f"{self.left.total():,} node(s) are not connected with logosdb's, may be another"
            f" program's, and were not copied: {', '.join(named)}{more}. To take yours along, give"
            " them a relationship to a Site or a Page, and copy again."
        )


def users_nodes(engine: Engine) -> UsersNodes:
    """In a file, all that are not ours. In a server, those that a path connects with ours."""

    def keys(match: str, **parameters: list[str]) -> list[str]:
        rows = engine.run(f"{match} RETURN DISTINCT elementId(n) AS key", **parameters)
        return [row["key"] for row in rows]

    if not engine.shared_with_others:
        return UsersNodes(keys(_OTHERS), Counter())
    found: set[str] = set()
    reached = set(keys(f"{_OTHERS} AND EXISTS {{ MATCH (n)--(m) WHERE {_IS_CONTENT} }}"))
    neighbours = f"MATCH (m) WHERE elementId(m) IN $keys MATCH (m)--(n) WHERE NOT ({_IS_OURS})"
    while reached:
        found |= reached
        steps = (keys(neighbours, keys=batch) for batch in batches(reached, ROWS * 4))
        reached = {key for step in steps for key in step} - found
    rows = engine.run(
        f"{_OTHERS} AND NOT elementId(n) IN $keys"
        " RETURN labels(n) AS labels, count(*) AS nodes, sum(COUNT { (n)-->() }) AS relationships",
        keys=sorted(found),
    )
    left: Counter[str] = Counter()
    for row in rows:
        left[":".join(sorted(row["labels"])) or "without a label"] += row["nodes"]
    return UsersNodes(sorted(found), left, sum(row["relationships"] for row in rows))
