"""Paths into the JSON of a script or an attribute: following one, and finding those to a value.

A lone value counts as an array of one, and `@graph` as a part of the array that it stands in,
since JSON-LD writes one thing in all these ways.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from logosdb.dom.embedded_json import Number, parse_json
from logosdb.wrappers.nodes import Node
from logosdb_schema.wrapper_rules import JsonPath, JsonStep

_ASSIGNMENT = r"""["']?\]?\s*[=(]\s*(?=[{\[])"""
_VARIABLE = re.compile(rf"(?<![\w$])([A-Za-z_$][\w$]{{0,60}}+){_ASSIGNMENT}")
_MOST_VARIABLES = 50
_NAME_KEYS = ("propertyID", "name", "key", "label", "property", "@type", "type", "code", "id")
_VALUE_KEYS = ("value", "values", "val", "content")


class Level(NamedTuple):
    """On the way to a value: an array, the place in it, and the key taken there, if any."""

    items: list[Any]
    place: int
    key: str | None


def data_of(node: Node, attribute: str | None, variable: str | None) -> Any:
    """Parsed once for all fields. None where there is no JSON."""
    key = attribute, variable
    if key not in node.json:
        text = node.attributes.get(attribute, "") if attribute else node.raw_text
        pattern = variable and rf"(?<![\w$]){re.escape(variable)}{_ASSIGNMENT}"
        starts = (found.end() for found in re.finditer(pattern, text)) if pattern else [0]
        node.json[key] = next(filter(None, (parse_json(text, start) for start in starts)), None)
    return node.json[key]


def variables(script: Node) -> list[str]:
    """The names to which a script assigns or passes what may be JSON: `a = {...}`, `f({...})`."""
    return list(dict.fromkeys(_VARIABLE.findall(script.raw_text)))[:_MOST_VARIABLES]


def follow(data: Any, path: JsonPath) -> list[str]:
    items = _items(data)
    for step in path.steps:
        if isinstance(step, str):
            items = [i for item in items if isinstance(item, dict) for i in _items(item.get(step))]
        elif isinstance(step, int):
            items = items[step : step + 1]
        else:
            key, name = step
            items = [i for i in items if isinstance(i, dict) and name in _items(i.get(key))]
    texts = [text for item in items if (text := _text(item))]
    return texts if path.every else texts[:1]


def leaves(data: Any, way: tuple[Level, ...] = ()) -> Iterator[tuple[str, tuple[Level, ...]]]:
    """Each text, number and boolean, with the way to it."""
    items = _items(data)
    for place, item in enumerate(items):
        if isinstance(item, dict):
            for key, value in item.items():
                if key != "@graph":
                    yield from leaves(value, (*way, Level(items, place, key)))
        elif text := _text(item):
            yield text, (*way, Level(items, place, None))


def paths_along(way: tuple[Level, ...]) -> list[tuple[JsonStep, ...]]:
    """By keys alone; also by what the items of arrays are called; and by their places."""
    plain: list[JsonStep] = []
    named: list[JsonStep] = []
    placed: list[JsonStep] = []
    for depth, level in enumerate(way):
        # The type tells a page's scripts apart, and a name belongs to its "value".
        needed = _name(level, _NAME_KEYS if level.key in _VALUE_KEYS else ("@type",) * (not depth))
        is_open = len(level.items) > 1 and not needed
        key = [] if level.key is None else [level.key]
        plain += [*needed, *key]
        named += [*(_name(level, _NAME_KEYS) if is_open else needed), *key]
        placed += [*([level.place] if is_open else needed), *key]
    return list(dict.fromkeys(map(tuple, (plain, named, placed))))


def written(path: JsonPath) -> str:
    """Like JSONPath: `$[@type="Product"].offers.price`."""
    text = path.variable or "$"
    for step in path.steps:
        if isinstance(step, tuple):
            text += f"[{step[0]}={json.dumps(step[1], ensure_ascii=False)}]"
        elif isinstance(step, str) and re.fullmatch(r"[\w@$]+", step):
            text += f".{step}"
        else:
            text += f"[{json.dumps(step, ensure_ascii=False)}]"
    return text


def _items(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [item for each in value for item in _items(each)]
    if isinstance(value, dict) and "@graph" in value:
        return [value, *_items(value["@graph"])]
    return [] if value is None else [value]


def _text(item: Any) -> str:
    if isinstance(item, bool):
        return json.dumps(item)
    if isinstance(item, Number):
        return item
    return " ".join(item.split()) if isinstance(item, str) else ""


def _name(level: Level, keys: tuple[str, ...]) -> list[JsonStep]:
    item = level.items[level.place]
    for key in keys if isinstance(item, dict) else ():
        names = [name for name in _items(item.get(key)) if type(name) is str]
        if names and key != level.key:
            return [(key, names[0])]
    return []
