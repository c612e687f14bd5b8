"""The files that a page loads: images, media, scripts, styles, and what its CSS names."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from selectolax.lexbor import LexborNode

from logosdb.dom.link_elements import attribute

MAX_LOADS = 20_000
MAX_CSS_BYTES = 4 * 2**20

_ATTRIBUTES = {
    **dict.fromkeys(["img", "source"], ("src", "srcset")),
    **dict.fromkeys(["script", "audio", "track", "embed", "input"], ("src",)),
    **dict.fromkeys(["link", "image", "use"], ("href", "imagesrcset")),
    "video": ("src", "poster"),
    "object": ("data",),
}
_RELATIONS = "stylesheet icon apple-touch-icon mask-icon manifest preload modulepreload".split()  # noqa: SIM905
_SELECTOR = (
    "img, source, script[src], audio, track, embed, input[type=image i], video, object, image, use,"
    f" link:is({', '.join(f'[rel~={name} i]' for name in _RELATIONS)}), style, [style*='url(' i]"
)
# A candidate's URL may hold commas, but not end in one.
_CANDIDATE = re.compile(r"[\s,]*+(?:(\S+?),+(?=\s|$)|(\S+)(?:[^,(]|\([^)]*\)?)*+)")
_NO_FILE = re.compile(r"\s*(?:$|#|(?:data|blob|about|javascript):)", re.IGNORECASE)
_NAMES_FILES = re.compile(r"url\(|@import|image-set\(", re.IGNORECASE)


class Load(NamedTuple):
    tag: str
    """`style` for what CSS names."""
    href: str
    is_stylesheet: bool = False


def loads_of(root: LexborNode) -> list[Load]:
    """In document order, each address once."""
    found: dict[str, Load] = {}
    for node in root.css(_SELECTOR):
        for load in _loads_of(node):
            if not _NO_FILE.match(load.href) and len(found) < MAX_LOADS:
                found.setdefault(load.href, load)
    return list(found.values())


def _loads_of(node: LexborNode) -> Iterator[Load]:
    tag, names = node.tag or "", node.attributes
    is_sheet = tag == "link" and "stylesheet" in (names.get("rel") or "").lower().split()
    for name in _ATTRIBUTES.get(tag, ()):
        value = attribute(node, name) or ""
        if name.endswith("srcset"):
            yield from (Load(tag, url) for url in srcset_urls(value))
        else:
            yield Load(tag, value, is_sheet)
    yield from css_loads(node.text() if tag == "style" else names.get("style") or "")


def srcset_urls(srcset: str) -> list[str]:
    return [it[1] or it[2] for it in _CANDIDATE.finditer(srcset)]


def css_loads(css: str | bytes) -> Iterator[Load]:
    """Each `url()`, `image-set()` and `@import` of a stylesheet or a `style` attribute."""
    text = css if isinstance(css, str) else css.decode("utf-8", "replace")
    if len(text) > MAX_CSS_BYTES or not _NAMES_FILES.search(text):
        return
    import tinycss2

    pending: list[tuple[Any, str]] = [(it, "") for it in tinycss2.parse_component_value_list(text)]
    pending.reverse()
    rule = ""
    while pending:
        token, function = pending.pop()
        if token.type == "at-keyword":
            rule = token.lower_value
        elif token in (";", "}") or token.type == "{} block":
            rule = ""
        is_address = token.type == "url" or (
            token.type == "string" and (function.endswith(("url", "image-set")) or rule == "import")
        )
        # These two name URLs that nothing is loaded from.
        if is_address and rule not in ("namespace", "supports") and not _NO_FILE.match(token.value):
            yield Load("style", token.value, rule == "import")
        inner = getattr(token, "arguments", None) or getattr(token, "content", None) or ()
        pending += ((each, getattr(token, "lower_name", "")) for each in reversed(inner))
