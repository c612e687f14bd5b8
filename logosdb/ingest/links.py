"""A page's links, title and fragment names, read from its tree."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from logosdb.dom.charsets import python_codec
from logosdb.dom.decoding import encoding_of
from logosdb.dom.limits import MAX_PAGE_BYTES, TOO_LARGE, check_nesting
from logosdb.dom.tree import Source, parse_html
from logosdb.dom.xml_syntax import is_xml
from logosdb.errors import PageLimitError
from logosdb.urls import resolve

MAX_LINK_TEXT = 1_000

_LINKS = "a[href], area[href], frame[src], iframe[src], meta[http-equiv][content]"
_IN_LINK_TEXT = ":is(script, style, br, div, p, li, dt, dd, td, th, h1, h2, h3, h4, h5, h6):is(a *)"
_URL_ATTRIBUTE = {"a": "href", "area": "href", "frame": "src", "iframe": "src"}
_REFRESH = re.compile(r"\s*[\d.]+(?:\s*[;,]\s*|\s+)(?:url\s*=\s*)?(.*)", re.I | re.S | re.ASCII)
_PLAIN_FRAGMENT = re.compile(r"[\w.:-]+", re.ASCII)
_SPACE = re.compile(r"[ \t\n\f\r]+")


class Link(NamedTuple):
    tag: str
    href: str
    text: str
    url: str | None
    """Without its fragment; None where `href` cannot be parsed."""
    fragment: str | None


@dataclass(slots=True)
class ParsedPage:
    source: Source
    title: str | None
    links: list[Link]
    fragments: set[str]
    root: LexborNode


def parse_page(
    body: bytes, url: str, content_type: str | None = None, path: str | None = None
) -> ParsedPage:
    """Raises `PageLimitError` for a page that is too large or too deep."""
    if len(body) > MAX_PAGE_BYTES:
        raise PageLimitError(TOO_LARGE)
    source = Source(body, encoding_of(body, content_type), is_xml(content_type, path))
    html = source.html()
    check_nesting(html)
    root = parse_html(html)
    title, fragments = _title(root), _fragments(root)
    _make_link_texts_plain(root)
    links = _links(root, url, python_codec(source.encoding))
    return ParsedPage(source, title, links, fragments, root)


def _make_link_texts_plain(root: LexborNode) -> None:
    """Leave in links only what a reader sees, with a space where a line breaks."""
    for node in root.css(_IN_LINK_TEXT):
        if node.tag in ("script", "style"):
            node.decompose(recursive=False)
        else:
            node.insert_before(" ")
            node.insert_after(" ")


def _links(root: LexborNode, page_url: str, codec: str) -> list[Link]:
    base = _base(root, page_url, codec)
    resolved: dict[str, str | None] = {}
    links = []
    for node in root.css(_LINKS):
        tag = node.tag or ""
        href = _refresh_url(node) if tag == "meta" else _attribute(node, _URL_ATTRIBUTE[tag])
        if href is None:
            continue
        # Most links of a long page differ only in a plain fragment, which needs no resolving.
        address, mark, fragment = href.partition("#")
        if mark and _PLAIN_FRAGMENT.fullmatch(fragment):
            address += mark
        else:
            address, fragment = href, ""
        if address not in resolved:
            resolved[address] = resolve(address, base, codec)
        if (absolute := resolved[address]) is None:
            links.append(Link(tag, href, _text(node), None, None))
        else:
            url, _, escaped = absolute.partition("#")
            links.append(Link(tag, href, _text(node), url, fragment or escaped or None))
    return links


def _attribute(node: LexborNode, name: str) -> str | None:
    # An attribute with no value reads as None. A selector for `href` also finds SVG's older name.
    attributes = node.attributes
    name = name if name in attributes else f"xlink:{name}"
    return (attributes[name] or "") if name in attributes else None


def _base(root: LexborNode, page_url: str, codec: str) -> str:
    node = root.css_first("base[href]:not(svg *, math *)")
    base = resolve(_attribute(node, "href") or "", page_url, codec) if node else None
    return base if base and not base.startswith(("data:", "javascript:")) else page_url


def _refresh_url(meta: LexborNode) -> str | None:
    if (_attribute(meta, "http-equiv") or "").strip().lower() != "refresh":
        return None
    found = _REFRESH.match(_attribute(meta, "content") or "")
    url = found[1].strip() if found else ""
    if url.startswith(("'", '"')):
        url = url[1:].partition(url[0])[0]
    return url or None


def _text(link: LexborNode) -> str:
    """What a reader would call the link: its text, else the alternative to an image."""
    text = _collapse(link.text()) if link.tag == "a" else ""
    if not text:
        image = link.css_first("img[alt]")
        names = link.attributes
        text = _collapse(
            (image and image.attributes.get("alt"))
            or names.get("alt")
            or names.get("aria-label")
            or names.get("title")
            or ""
        )
    return text[:MAX_LINK_TEXT]


def _title(root: LexborNode) -> str | None:
    node = root.css_first("title:not(svg *, math *)")
    return (_collapse(node.text()) or None) if node else None


def _fragments(root: LexborNode) -> set[str]:
    names = {node.id for node in root.css("[id]")}
    names.update(node.attributes.get("name") for node in root.css("a[name]"))
    return {name for name in names if name}


def _collapse(text: str) -> str:
    return _SPACE.sub(" ", text).strip()
