"""Wrappers, and the records that they extract."""

from logosdb_schema.base import Node, Relationship

NODES: tuple[type[Node], ...] = ()
RELATIONSHIPS: tuple[type[Relationship], ...] = ()
