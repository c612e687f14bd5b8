"""Which engine a database's location names. Only this module imports the adapters."""

import os
import re

from logosdb.errors import StoreError
from logosdb.store.engine import Engine


def open_engine(location: str | os.PathLike[str]) -> Engine:
    text = os.fspath(location)
    scheme = re.match(r"([a-z][a-z0-9+]+)://", text, re.IGNORECASE)
    if re.fullmatch(r"[\w.-]{2,}:\d{2,5}", text):
        raise StoreError(f"For a Neo4j server, write bolt://{text}; for a file, ./{text}")
    if scheme is None:
        from logosdb.store.embedded.engine import EmbeddedEngine

        return EmbeddedEngine(text)
    if not re.fullmatch(r"(bolt|neo4j)(\+s|\+ssc)?", scheme[1], re.IGNORECASE):
        raise StoreError(
            f"A database cannot be at {scheme[0]}. Give a file's path, or bolt:// or neo4j://."
        )
    from logosdb.store.neo4j.engine import ServerEngine

    return ServerEngine(text)
