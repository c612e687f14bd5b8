"""What a copy into a server leaves until it has finished, and clearing that away.

Such a database has no `Meta` node, so no reader takes it for one, and a mark in its place.
"""

from logosdb.store.batches import ROWS
from logosdb.store.engine import Engine
from logosdb_schema.graph import NODES, Lock, Meta, Switch

BOOKKEEPING = (Meta, Switch, Lock)
"""These belong to one database, and are neither copied nor cleared."""
LOCK = -1
"""No site's name hashes to it."""
MARK = "LogosUnfinishedCopy"
WAITING = "LogosCopied"
"""The only label of a user's node, until the copy is whole."""


def clear_unfinished_copy(engine: Engine) -> None:
    """Raises `BusyError` while its writer lives."""
    is_marked = f"MATCH (m:{MARK}) RETURN 1 AS found LIMIT 1"
    if engine.commits_at_end or not engine.run(is_marked):
        return
    with engine.writing(LOCK):
        if not engine.run(is_marked):
            return
        labels = [WAITING, *(node.private_label() for node in NODES if node not in BOOKKEEPING)]
        for pattern, delete in (("-[x]->()", "DELETE x"), (" WITH n AS x", "DETACH DELETE x")):
            for label in labels:
                statement = (
                    f"MATCH (n:{label}){pattern} WITH x LIMIT {ROWS * 4} {delete}"
                    " RETURN count(*) AS count"
                )
                while engine.run(statement)[0]["count"]:
                    pass
        engine.run(f"MATCH (m:{MARK}) DELETE m")
