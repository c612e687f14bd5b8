"""Values that users have stored, in forms that the other engine can hold."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import date, time
from typing import Any

from logosdb.errors import StoreError
from logosdb.store.engine import Engine, Row

_PLAIN = (str, int, float, bool)


class Converter:
    """Counts, by property, the values that had to change their form."""

    def __init__(self, source: Engine, target: Engine) -> None:
        self._source, self._target = source, target
        self._changed: Counter[tuple[str, str]] = Counter()

    def __call__(self, properties: Row) -> Row:
        for name, value in properties.items():
            if type(value) not in _PLAIN and type(self._source) is not type(self._target):
                properties[name] = self._converted(name, self._source.portable(value))
        return properties

    def warnings(self) -> Iterator[str]:
        for (name, form), count in self._changed.items():
            yield f"{count:,} value(s) of the property {name!r} were copied as {form}."

    def _converted(self, name: str, value: Any) -> Any:
        if not isinstance(value, (*_PLAIN, dict, list, tuple, bytes, bytearray, date, time)):
            raise StoreError(
                f"The property {name!r} has a value that the embedded engine cannot hold, such as"
                " a date after the year 9999, so nothing was copied. Change or remove it."
            )
        try:
            return self._target.storable(value)
        except TypeError as form:
            self._changed[name, str(form)] += 1
        if isinstance(value, list) and all(isinstance(item, tuple) for item in value):
            return list(map(list, value))
        if isinstance(value, tuple | bytes | bytearray):
            return list(value)
        return json.dumps(value, ensure_ascii=False, default=str)
