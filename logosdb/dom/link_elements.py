"""The elements of a page that are links, and the base of their addresses."""

import re

from selectolax.lexbor import LexborNode

from logosdb.dom.tags import FOREIGN_TAGS
from logosdb.dom.tree import Element
from logosdb.urls import resolve

LINK_SELECTOR = "a[href], area[href], frame[src], iframe[src], meta[http-equiv][content]"
"""Of what it selects, each element with a `link_address` is a link."""

_URL_ATTRIBUTE = {"a": "href", "area": "href", "frame": "src", "iframe": "src"}
_REFRESH = re.compile(r"\s*[\d.]+(?:\s*[;,]\s*|\s+)(?:url\s*=\s*)?(.*)", re.I | re.S | re.ASCII)


def link_address(node: LexborNode) -> str | None:
    tag = node.tag or ""
    if tag == "meta":
        return _refresh_url(node)
    address = attribute(node, _URL_ATTRIBUTE[tag])
    if tag in ("a", "area"):
        return address
    # A frame with no address stays blank, and `srcdoc` takes the place of one.
    is_inline = tag == "iframe" and "srcdoc" in node.attributes
    return address if address and address.strip() and not is_inline else None


def link_elements(root: LexborNode) -> list[LexborNode]:
    """In the order of the page's links."""
    return [it for it in root.css(LINK_SELECTOR) if it.tag == "a" or link_address(it) is not None]


def attribute(node: LexborNode, name: str) -> str | None:
    # An attribute with no value reads as None. A selector for `href` also finds SVG's older name.
    attributes = node.attributes
    name = name if name in attributes else f"xlink:{name}"
    return (attributes[name] or "") if name in attributes else None


def base_url(root: LexborNode | Element, page_url: str, codec: str = "utf-8") -> str:
    href = _base_href(root)
    base = None if href is None else resolve(href, page_url, codec)
    return base if base and not base.startswith(("data:", "javascript:")) else page_url


def _base_href(root: LexborNode | Element) -> str | None:
    if isinstance(root, LexborNode):
        found = root.css_first("base[href]:not(svg *, math *)")
        return attribute(found, "href") if found else None
    pending = [root]
    while pending:
        if (node := pending.pop()).tag == "base" and "href" in node.attributes:
            return node.attributes["href"]
        if node.tag not in FOREIGN_TAGS:
            pending += (child for child in node.children[::-1] if isinstance(child, Element))
    return None


def _refresh_url(meta: LexborNode) -> str | None:
    if (attribute(meta, "http-equiv") or "").strip().lower() != "refresh":
        return None
    return refresh_address(attribute(meta, "content") or "")


def refresh_address(content: str) -> str | None:
    """Where a refresh `<meta>` or a `Refresh` header leads."""
    found = _REFRESH.match(content)
    url = found[1].strip() if found else ""
    if url.startswith(("'", '"')):
        url = url[1:].partition(url[0])[0]
    return url or None
