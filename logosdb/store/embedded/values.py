"""kglite's nodes, relationships, paths and maps, with their properties' real names."""

from typing import Any

from logosdb.store.cypher.privacy import PRIVATE, PRIVATE_OF_LABEL
from logosdb.store.embedded.names import PREFIX, RESERVED, UNLABELLED
from logosdb.store.engine import GraphNode, GraphPath, GraphRelationship, Row

_NODE = {"id", "labels", "properties"}
_RELATIONSHIP = {"id", "start", "end", "type", "properties"}
_PATH = {"nodes", "relationships"}


def plain_value(value: Any, *, public: bool = False) -> Any:
    """With `public`, a map of the properties of one of our nodes lacks the private ones."""
    if isinstance(value, list):
        return [
            plain_value(item, public=public) if isinstance(item, dict | list) else item
            for item in value
        ]
    if not isinstance(value, dict):
        return value
    if (entity := plain_entity(value)) is not value:
        return entity
    if isinstance(owner := value.get("type"), str):  # only kglite writes this key
        hidden = PRIVATE.get(owner, ()) if public else ()
        value = {key: item for key, item in _real(value, owner).items() if key not in hidden}
    return {
        key.removeprefix(PREFIX): plain_value(item, public=public) for key, item in value.items()
    }


def plain_entity(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if value.keys() == _NODE and _has_properties(value):
        return _node(value)
    if value.keys() == _RELATIONSHIP and _has_properties(value):
        return _relationship(value)
    if value.keys() == _PATH and all(map(_are_entities, value.values())) and value["nodes"]:
        return GraphPath(
            list(map(_node, value["nodes"])), list(map(_relationship, value["relationships"]))
        )
    return value


def _has_properties(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("properties"), dict)


def _are_entities(values: Any) -> bool:
    return isinstance(values, list) and all(map(_has_properties, values))


def _node(node: Row) -> GraphNode:
    labels = [label for label in node["labels"] if label != UNLABELLED]
    return GraphNode(labels, _real(node["properties"], node["labels"][0]), str(node["id"]))


def _relationship(relationship: Row) -> GraphRelationship:
    kind = relationship["type"]
    ids = (str(relationship[name]) for name in ("id", "start", "end"))
    return GraphRelationship(kind, _real(relationship["properties"], kind), *ids)


def _real(properties: Row, owner: str) -> Row:
    real = {
        key.removeprefix(PREFIX): value
        for key, value in properties.items()
        if value is not None and key not in RESERVED
    }
    if owner in PRIVATE_OF_LABEL and "id" in properties:
        real["id"] = properties["id"]
    return real
