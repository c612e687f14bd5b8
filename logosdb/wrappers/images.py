"""The address of an image that a script loads late, while `src` holds a placeholder."""

import re
from collections.abc import Mapping, Sequence

_LAZY_NAMES = (
    "src lazy-src lazy original original-src lazyload echo img image url delayed-url cfsrc"
)
LAZY_ATTRIBUTES = tuple(f"data-{name}" for name in _LAZY_NAMES.split())
SET_ATTRIBUTES = ("srcset", "data-srcset")
"""Their first candidate is read, and only where nothing else names the image."""
LAZY_TAGS = frozenset({"img", "iframe", "source", "video"})
BLANKS = " \t\r\n\xa0"

_PLACEHOLDER = re.compile(
    r"^\s*(data:|about:|#?$)|blank|placeholder|spacer|pixel|lazy|loading|transparent|1x1|empty",
    re.I,
)
_IMAGE_FILE = re.compile(r"\.(avif|gif|jpe?g|png|svg|webp)\b", re.I)


def address_attribute(attributes: Mapping[str, str], lazy: Sequence[str]) -> str | None:
    """The element's first attribute that is one of `lazy` and holds an address, or else `src`."""
    names = [name for name in attributes if name in lazy]
    sets = [name for name in names if name in SET_ATTRIBUTES and _has_placeholder(attributes)]
    for name in [*(name for name in names if name not in SET_ATTRIBUTES), *sets, "src"]:
        if (value := attributes.get(name, "").strip(BLANKS)) and not value.startswith("data:"):
            return name
    return None


def stand_ins(attributes: Mapping[str, str]) -> list[str]:
    """The unusual attributes that hold the image, where no usual one does."""
    if address_attribute(attributes, LAZY_ATTRIBUTES) in LAZY_ATTRIBUTES:
        return []
    unusual = [name for name in attributes if lazy_attributes(attributes, name) == (name,)]
    in_set = address_attribute(attributes, SET_ATTRIBUTES)
    return unusual[:1] or [name for name in SET_ATTRIBUTES if name == in_set]


def lazy_attributes(attributes: Mapping[str, str], name: str) -> tuple[str, ...]:
    """Those to read before `src`, if an example is this attribute. Empty: it is not the image."""
    if address_attribute(attributes, LAZY_ATTRIBUTES) == name:
        return LAZY_ATTRIBUTES
    is_stand_in = _IMAGE_FILE.search(attributes[name]) and _has_placeholder(attributes)
    is_address = address_attribute(attributes, [name]) == name and "srcset" not in name
    return (name,) if is_stand_in and is_address and name.startswith("data-") else ()


def _has_placeholder(attributes: Mapping[str, str]) -> bool:
    return bool(_PLACEHOLDER.search(attributes.get("src", "")))
