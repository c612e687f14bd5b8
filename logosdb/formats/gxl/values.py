"""The types and attributes of GXL's elements, as Python's values."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element

from pydantic import TypeAdapter, ValidationError

from logosdb.formats.gxl.parser import GxlError
from logosdb.store.engine import Row
from logosdb_schema.base import Declared
from logosdb_schema.gxl import REPLACED, STORED_AS_IS, attribute_name

_CONTAINERS = frozenset({"seq", "set", "bag", "tup"})
_MAX_VALUE_DEPTH = 8
_CODES = re.compile(rf"{REPLACED}((?:\.(?:FFF[DEF]|1?[0-9A-F]))++)")
_BOOLEANS = {"true": True, "false": False}
# Those of the schema graph, and what files written by hand may say in their place.
_KNOWN = frozenset(
    """attributes category complete encoding fragment href index kernel labels leaderid link-type
    linkstructuretype linktype loadhrefs loadids loadtags loadvias
    metatags name nofollow order parentevidence parentheadings parentid
    partids path properties redirectid region role rootid scope siblingorder site state tag text
    title tokenvector uri url via""".split()  # noqa: SIM905
) | {attribute_name(name).lower() for names in STORED_AS_IS.values() for name in names}


def name_of(element: Element) -> str:
    """How a message names an element."""
    if own := element.get("id"):
        return f"the {element.tag} {own[:60]!r}"
    ends = [element.get("from"), *(end.get("target") for end in element.findall("relend"))]
    start = next(filter(None, ends), None)
    return f"the {element.tag} from {start[:60]!r}" if start else f"one {element.tag} with no id"


def type_name(element: Element) -> str:
    """The name of its class in lower case, in whichever schema; empty where it has none."""
    found = element.find("type")
    return "" if found is None else _href(found).rpartition("#")[2].lower()


def _href(element: Element) -> str:
    return element.get("xlink:href") or next(
        (value for name, value in element.items() if name.endswith("href")), ""
    )


class Attributes:
    """An element's `attr` children. Letter case makes no difference to their names."""

    def __init__(self, owner: Element, attrs: Iterable[Element] | None = None) -> None:
        self._owner = owner
        found = owner.findall("attr") if attrs is None else attrs
        self._attrs = {
            attr.get("name", "").lower(): attr
            for attr in found
            if len(attr) or (attr.text or "").strip()
        }

    def names(self) -> list[str]:
        return [attr.get("name", "") for attr in self._attrs.values()]

    def has(self, name: str) -> bool:
        return name.lower() in self._attrs

    def unknown(self) -> list[str]:
        """The names that no hypertext graph has, such as misspelt ones."""
        if _KNOWN.issuperset(self._attrs):
            return []
        return [self._attrs[name].get("name", "") for name in self._attrs.keys() - _KNOWN]

    def get(self, name: str) -> Any:
        attr = self._attrs.get(name.lower())
        if attr is None:
            return None
        try:
            found = _value(attr[-1], 0)
        except (ValueError, LookupError) as error:
            raise self.wrong(name, "a GXL value, such as <string>...</string>") from error
        if (kind := attr.get("kind")) and (codes := _CODES.fullmatch(kind)):
            return _restored(found, (chr(int(code, 16)) for code in codes[1][1:].split(".")))
        return found

    def wrong(self, name: str, wanted: str) -> GxlError:
        return GxlError(f"the attribute {name} of {name_of(self._owner)} must be {wanted}")

    def text(self, name: str) -> str | None:
        found = self.get(name)
        if found is None or isinstance(found, str):
            return found
        raise self.wrong(name, "a string")

    def word(self, name: str, allowed: Collection[str]) -> str | None:
        found = (self.text(name) or "").strip().lower()
        if found and found not in allowed:
            raise self.wrong(name, f"one of {', '.join(allowed)}")
        return found or None

    def typed(self, name: str, annotation: Any, wanted: str) -> Any:
        found = self.get(name)
        if found is None or type(found) is annotation:
            return found
        try:
            return _adapter(annotation).validate_python(found)
        except ValidationError as error:
            raise self.wrong(name, wanted) from error

    def number(self, name: str) -> int | None:
        found: int | None = self.typed(name, int, "an int")
        if found is not None and abs(found) >= 2**63:
            raise self.wrong(name, "an int of 64 bits")
        return found

    def counts(self, name: str, wanted: str) -> list[tuple[str, int]]:
        """As `typed`. A page has hundreds of such pairs, so the usual form is read directly."""
        attr = self._attrs.get(name.lower())
        with suppress(ValueError, IndexError):
            if attr is not None and attr[-1].tag == "set" and attr.get("kind") is None:
                tags = [part.tag for part in attr[-1].iter()]
                if tags[1:] == ["tup", "string", "int"] * len(attr[-1]):
                    return [(word.text or "", int(count.text or "")) for word, count in attr[-1]]
        return self.typed(name, list[tuple[str, int]], wanted) or []

    def stored(self, kind: type[Declared]) -> Row:
        """Those that are properties of `kind` as they stand."""
        row = {}
        for name in STORED_AS_IS[kind]:
            if (own := attribute_name(name)).lower() in self._attrs:
                annotation = kind.model_fields[name].annotation
                row[name] = self.typed(own, annotation, "of the type that the schema graph gives")
                if isinstance(row[name], int) and not isinstance(row[name], bool):
                    row[name] = self.number(own)
        return row


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation)


def _value(element: Element, depth: int) -> Any:
    tag, text = element.tag, element.text or ""
    if tag in _CONTAINERS and depth < _MAX_VALUE_DEPTH:
        return [_value(item, depth + 1) for item in element]
    if len(element):
        raise ValueError(tag)
    match tag:
        case "string" | "enum":
            return text
        case "int":
            return int(text)
        case "locator":
            return _href(element)
        case "float":
            return float(text)
        case "bool":
            return _BOOLEANS[text.strip().lower()]
    raise ValueError(tag)


def _restored(value: Any, characters: Iterator[str]) -> Any:
    if isinstance(value, list):
        return [_restored(item, characters) for item in value]
    if isinstance(value, str):
        return re.sub("\ufffd", lambda found: next(characters, found[0]), value)
    return value
