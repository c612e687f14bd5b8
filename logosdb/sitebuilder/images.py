"""Which file an `img` shows."""

import re

from logosdb.dom.tree import Element
from logosdb.sitebuilder.own_content import child_elements

_LOADED_LATE = re.compile(r"data-(?:[\w-]+-)?src|data-original")


def image_source(image: Element) -> str | None:
    """Where a script loads images late, `src` is a placeholder. With `srcset`, it may be absent."""
    late = [value for name, value in image.attributes.items() if _LOADED_LATE.fullmatch(name)]
    parent = image.parent
    others = child_elements(parent, "source") if parent and parent.tag == "picture" else ()
    candidates = (_first_of(each.attributes.get("srcset", "")) for each in (image, *others))
    return next(filter(None, (*late, image.attributes.get("src"), *candidates)), None)


def _first_of(srcset: str) -> str:
    words = srcset.lstrip(", \t\n").split(maxsplit=1)
    return words[0].rstrip(",") if words else ""
