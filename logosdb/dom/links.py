"""A page's links, title and fragment names, read from its tree."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from logosdb.dom.charsets import python_codec
from logosdb.dom.encodings import encoding_of
from logosdb.dom.limits import MAX_PAGE_BYTES, TOO_LARGE, Deadline, count_nodes, parse_within_limit
from logosdb.dom.link_elements import LINK_SELECTOR, base_url, link_address
from logosdb.dom.link_headers import Headers, refresh_header_address, says_nofollow
from logosdb.dom.profile import Declarations, Profile, profile_of
from logosdb.dom.tree import Source
from logosdb.dom.xml_syntax import is_xml
from logosdb.errors import PageLimitError
from logosdb.urls import folder_of, is_web, resolve

MAX_LINK_TEXT = 1_000
MAX_LINKS = 250_000
MAX_URLS = 100_000
"""Different ones, fragments aside. Each may become a node."""
MAX_LINK_CHARACTERS = 64 * 2**20
"""Of a page's links together. A long base URL is repeated in each of them."""

_NOT_PLAIN = "script, style, br, div, p, li, dt, dd, td, th, h1, h2, h3, h4, h5, h6"
_BASE_TAG = re.compile("<base", re.IGNORECASE | re.ASCII)
# Unlike `?a`, `#a` or `http:`, these lead to the same place from every page of a folder.
_SAME_IN_FOLDER = re.compile(r"https?://.{0,500}|[\w./][^:]{0,500}")
_PLAIN_FRAGMENT = re.compile(r"[\w.:-]+", re.ASCII)
_NOFOLLOW = re.compile(r"(?:^|,)\s*none\s*(?:,|$)|\bnofollow\b", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\n\f\r]+")


class Link(NamedTuple):
    tag: str
    href: str
    text: str
    url: str | None
    """Without its fragment; None where `href` cannot be parsed."""
    fragment: str | None
    nofollow: bool = False


@dataclass(slots=True)
class ParsedPage:
    source: Source
    title: str | None
    links: list[Link]
    fragments: set[str]
    root: LexborNode
    nodes: int
    profile: Profile
    base: str


def parse_page(
    body: bytes,
    url: str,
    content_type: str | None = None,
    path: str | None = None,
    headers: Headers = (),
) -> ParsedPage:
    """Raises `PageLimitError` for a page past a limit."""
    if len(body) > MAX_PAGE_BYTES:
        raise PageLimitError(TOO_LARGE)
    source = Source(body, encoding_of(body, content_type), is_xml(content_type, path))
    html = source.html()
    root = parse_within_limit(html)
    nodes, title, fragments = count_nodes(root), _title(root), fragment_names(root)
    _make_link_texts_plain(root)
    codec = python_codec(source.encoding)
    base = base_url(root, url, codec) if _BASE_TAG.search(html) else url
    declared = Declarations(root)
    robots = declared.contents("robots", "logosdb")
    follows_none = says_nofollow(headers) or any(map(_NOFOLLOW.search, robots))
    links = _links(root, base, codec, follows_none, Deadline(len(body)))
    if href := refresh_header_address(headers):
        # Last, since it has no element, and the other links are paired with theirs by order.
        links.append(Link("meta", href, "", *_url_and_fragment(href, url, "utf-8"), follows_none))
    profile = profile_of(root, declared, base, codec)
    return ParsedPage(source, title, links, fragments, root, nodes, profile, base)


def _make_link_texts_plain(root: LexborNode) -> None:
    """Leave in links only what a reader sees, with a space where a line breaks."""
    if root.css_first(f"a:has({_NOT_PLAIN})") is None:  # a third of the time of what follows
        return
    for node in root.css(f":is({_NOT_PLAIN}):is(a *)"):
        if node.tag in ("script", "style"):
            node.decompose(recursive=False)
        else:
            node.insert_before(" ")
            node.insert_after(" ")


def _links(
    root: LexborNode, base: str, codec: str, follows_none: bool, deadline: Deadline
) -> list[Link]:
    folder = folder_of(base) if is_web(base) else base
    resolved: dict[str, tuple[str | None, str | None]] = {}
    links, characters = [], 0
    if len(found := root.css(LINK_SELECTOR)) > MAX_LINKS:
        raise PageLimitError(f"more than {MAX_LINKS:,} links")
    unfollowed = {node.mem_id for node in root.css("[rel~=nofollow i]")}
    for node in found:
        deadline.check()  # a link's text holds that of all links within it
        tag = node.tag or ""
        href = (tag == "a" and node.attributes.get("href")) or link_address(node)
        if href is None:
            continue
        # Most links of a long page differ only in a plain fragment, which needs no resolving.
        address, mark, fragment = href.partition("#")
        if mark and _PLAIN_FRAGMENT.fullmatch(fragment):
            address += mark
        else:
            address, fragment = href, ""
        if address not in resolved:
            resolved[address] = (
                _remembered(address, folder, codec)
                if _SAME_IN_FOLDER.fullmatch(address)
                else _url_and_fragment(address, base, codec)
            )
        url, escaped = resolved[address]
        text = (tag == "a" and _collapse(node.text())) or _alternative_text(node)
        text = text[:MAX_LINK_TEXT]
        nofollow = follows_none or (node.mem_id in unfollowed if unfollowed else False)
        links.append(Link(tag, href, text, url, url and (fragment or escaped), nofollow))
        if (
            characters := characters + len(href) + len(text) + len(url or "")
        ) > MAX_LINK_CHARACTERS:
            raise PageLimitError(f"links of more than {MAX_LINK_CHARACTERS // 2**20} MiB in all")
    if len(resolved) > MAX_URLS and len({url for url, _ in resolved.values()}) > MAX_URLS:
        raise PageLimitError(f"links to more than {MAX_URLS:,} URLs")
    return links


def _url_and_fragment(address: str, base: str, codec: str) -> tuple[str | None, str | None]:
    url, _, fragment = (resolve(address, base, codec) or "").partition("#")
    return url or None, fragment or None


_remembered = lru_cache(maxsize=20_000)(_url_and_fragment)


def _alternative_text(link: LexborNode) -> str:
    """What a reader would call a link that has no text."""
    image = link.css_first("img[alt]")
    names = link.attributes
    return _collapse(
        (image and image.attributes.get("alt"))
        or names.get("alt")
        or names.get("aria-label")
        or names.get("title")
        or ""
    )


def _title(root: LexborNode) -> str | None:
    node = root.css_first("title:not(svg *, math *)")
    return (_collapse(node.text()) or None) if node else None


def fragment_names(root: LexborNode) -> set[str]:
    names = {node.id for node in root.css("[id]")}
    names.update(node.attributes.get("name") for node in root.css("a[name]"))
    return {name for name in names if name}


def _collapse(text: str) -> str:
    is_plain = text.isprintable() and "  " not in text
    return (text if is_plain else _SPACE.sub(" ", text)).strip()
