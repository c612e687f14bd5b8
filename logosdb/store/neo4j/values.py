"""The driver's values as Python's own, and back."""

from typing import Any

from neo4j.spatial import WGS84Point
from neo4j.time import Duration

_DURATION = {"months", "days", "seconds"}


def portable(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(portable, value))
    if isinstance(value, Duration):  # as the embedded engine gives it
        parts = {"months": value.months, "days": value.days, "seconds": value.seconds}
        return parts | ({"nanoseconds": value.nanoseconds} if value.nanoseconds else {})
    if isinstance(value, WGS84Point) and len(value) == 2:
        return {"latitude": value.latitude, "longitude": value.longitude}
    return value.to_native() if hasattr(value, "to_native") else value


def storable(value: Any) -> Any:
    if isinstance(value, dict):
        kinds = set(map(type, value.values()))
        if kinds == {int} and value.keys() - {"nanoseconds"} == _DURATION:
            return Duration(**value)
        if kinds == {float} and value.keys() == {"latitude", "longitude"}:
            return WGS84Point((value["longitude"], value["latitude"]))
    elif not isinstance(value, list) or _is_uniform(value):
        return value
    raise TypeError("JSON text, as Neo4j holds no maps and no mixed lists")


def _is_uniform(items: list[Any]) -> bool:
    kinds = {float if type(item) is int else type(item) for item in items}
    return len(kinds) < 2 and not kinds & {list, dict, type(None)}
