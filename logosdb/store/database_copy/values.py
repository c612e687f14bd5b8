"""Values that users have stored, in forms that the other engine can hold."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from logosdb.errors import StoreError
from logosdb.store.engine import Engine, Row

_DURATION = {"months", "days", "seconds"}
_PLAIN = (str, int, float, bool)


class Converter:
    """Counts, by property, the values that had to change their form."""

    def __init__(self, source: Engine, target: Engine) -> None:
        self._source = source
        self._to_server = target.shared_with_others and not source.shared_with_others
        self._to_file = source.shared_with_others and not target.shared_with_others
        self._changed: Counter[tuple[str, str]] = Counter()

    def __call__(self, properties: Row, *, is_page: bool = False) -> Row:
        if is_page and self._to_file and "name" in properties:
            name = "name_"
            while name in properties:
                name += "_"
            properties[name] = properties.pop("name")
            self._changed[
                "name", f"the property {name!r}, as it would overwrite a page's title"
            ] += 1
        for name, value in properties.items():
            if type(value) not in _PLAIN:
                if self._to_server:
                    properties[name] = self._for_server(name, value)
                elif self._to_file:
                    properties[name] = self._for_file(name, value)
        return properties

    def warnings(self) -> Iterator[str]:
        for (name, form), count in self._changed.items():
            yield f"{count:,} value(s) of the property {name!r} were copied as {form}."

    def _for_server(self, name: str, value: Any) -> Any:
        from neo4j.spatial import WGS84Point
        from neo4j.time import Duration

        if isinstance(value, dict):
            if all(type(part) is int for part in value.values()) and (
                value.keys() - {"nanoseconds"} == _DURATION
            ):
                return Duration(**value)
            if all(type(part) is float for part in value.values()) and (
                value.keys() == {"latitude", "longitude"}
            ):
                return WGS84Point((value["longitude"], value["latitude"]))
        elif not isinstance(value, list) or _is_uniform(value):
            return value
        self._changed[name, "JSON text, as Neo4j holds no maps and no mixed lists"] += 1
        return json.dumps(value, ensure_ascii=False, default=str)

    def _for_file(self, name: str, value: Any) -> Any:
        from neo4j.spatial import Point, WGS84Point

        if isinstance(value, list):
            return [self._for_file(name, item) for item in value]
        if isinstance(value, WGS84Point) and len(value) == 2:
            return {"latitude": value.latitude, "longitude": value.longitude}
        if isinstance(value, Point | bytes | bytearray):
            self._changed[name, "lists of numbers, as the embedded engine lacks their type"] += 1
            return list(value)
        if hasattr(value, "to_native"):
            return value.to_native()
        plain = self._source.plain(value)
        if not isinstance(plain, (*_PLAIN, dict)):
            raise StoreError(
                f"The property {name!r} has a value that the embedded engine cannot hold, such as"
                " a date after the year 9999, so nothing was copied. Change or remove it."
            )
        return plain


def _is_uniform(items: list[Any]) -> bool:
    kinds = {float if type(item) is int else type(item) for item in items}
    return len(kinds) < 2 and not kinds & {list, dict, type(None)}
