"""A page as the list of what it shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple
from zlib import crc32

from selectolax.lexbor import LexborNode

from logosdb.dom.tree import Source
from logosdb.portable_urls import portable
from logosdb.template.pieces import BLOCKS, UNSEEN
from logosdb.template.roles import role_of
from logosdb.template.template import Template
from logosdb.urls import Scope, folder_of, is_web, resolve

Kind = Literal["text", "heading", "link text", "address", "title word"]
Zone = Literal["own", "edge", "chrome"]
"""The template is `chrome`, but for plain text at the page's `edge` that no markup declares so."""
_Spot = tuple[Kind, Zone, int]

_ADDRESSES = {"a": "href", "area": "href", "object": "data"} | dict.fromkeys(
    ["img", "frame", "iframe", "embed", "video", "audio", "source"], "src"
)
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".ico")
_CONTENT = frozenset(["article", "main", "section", "blockquote", "figure", "li"])
SEPARATORS = " |·•[]"
_HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])


class Passage(NamedTuple):
    kind: Kind
    text: str


class Shown(NamedTuple):
    passage: Passage
    zone: Zone
    place: int = 0
    """A checksum of the tags of the blocks around it."""


@dataclass(frozen=True, slots=True)
class Reader:
    """Reads the pages of one version. Addresses in either version's scope lose their host."""

    template: Template
    scopes: tuple[str, str]

    def shown(self, url: str, source: Source) -> list[Shown]:
        """Neither white space nor markup within a line makes a difference."""
        root = source.parse()
        in_template = {node.mem_id for node, _ in self.template.marked(root)}
        found = []
        for spot, run in groupby(_atoms(root, in_template), key=itemgetter(0)):
            if spot is None:
                continue
            kind, zone, place = spot
            texts = [text for _, text in run]
            if kind == "address":
                found += [Shown(Passage(kind, self._name(t, url)), zone, place) for t in texts]
            elif (text := " ".join("".join(texts).split())).strip(SEPARATORS):
                found.append(Shown(Passage(kind, text), zone, place))
        return found

    def _name(self, href: str, url: str) -> str:
        address, mark, fragment = href.strip().partition("#")
        if address:
            address = _portable(address, url if address[0] == "?" else folder_of(url), self.scopes)
        return address + mark + fragment


def is_image(address: str) -> bool:
    return address.lower().endswith(_IMAGES)


@lru_cache(maxsize=20_000)
def _portable(address: str, base: str, scopes: tuple[str, str]) -> str:
    url = resolve(address, base)
    if url is None or not is_web(url):
        return address
    for scope in map(Scope, scopes):
        if url in scope:
            return portable(url, scope)
    # Such as `../other/`, which leaves the scope for wherever the site was loaded.
    return url if resolve(address) else address


def _atoms(root: LexborNode, in_template: set[int]) -> Iterator[tuple[_Spot | None, str]]:
    """Texts and addresses in document order, with None wherever a passage ends."""
    pending: list[tuple[Iterator[LexborNode], _Spot, bool]] = [
        (root.iter(), ("text", "own", 0), False)
    ]
    while pending:
        siblings, spot, ends_passage = pending[-1]
        for node in siblings:
            tag = node.tag or ""
            here: _Spot = (spot[0], "edge", spot[2]) if node.mem_id in in_template else spot
            if tag == "-text":
                yield here, node.text_content or ""
            elif node.is_element_node:
                address = _address(node, tag) if tag in _ADDRESSES else None
                if address and address[0] == "#" and here[0] == "heading":
                    # A theme's permalink, which is the heading itself or a sign beside it.
                    address = None
                    if not any(map(str.isalnum, node.text())):
                        continue
                here = _within(node, tag, here, bool(address))
                if address:
                    yield ("address", "own" if here[1] == "own" else "chrome", here[2]), address
                if tag not in UNSEEN:
                    if stands_apart := tag in BLOCKS or bool(address):
                        yield None, ""
                    pending.append((node.iter(include_text=True), here, stands_apart))
                    break
        else:
            pending.pop()
            if ends_passage:
                yield None, ""


def _within(element: LexborNode, tag: str, spot: _Spot, has_address: bool) -> _Spot:
    kind, zone, place = spot
    is_declared = zone == "edge" and (tag == "a" or role_of(element)[0])
    if is_declared or (zone == "own" and tag == "footer" and not _is_in_content(element)):
        zone = "chrome"
    if tag in BLOCKS:
        return "heading" if tag in _HEADINGS else kind, zone, crc32(tag.encode(), place)
    return "link text" if has_address and tag == "a" else kind, zone, place


def _is_in_content(element: LexborNode) -> bool:
    """A `footer` elsewhere is the site's, even where no other page repeats it."""
    above = element.parent
    while above is not None and above.tag not in _CONTENT:
        above = above.parent
    return above is not None


def _address(element: LexborNode, tag: str) -> str | None:
    address = element.attributes.get(_ADDRESSES[tag])
    # An image's query is there to defeat caches, and changes with each build.
    return address.partition("?")[0] if address and tag == "img" else address
