"""Removing what a browser would run from SVG and other XML files."""

import re
from typing import Any

from lxml import etree

from logosdb.sitebuilder.sanitiser import TAGS, is_safe_link

_XHTML = "http://www.w3.org/1999/xhtml"
_XSLT = "http://www.w3.org/1999/XSL/Transform"
_INERT_HTML = TAGS | {"body", "font", "style"}  # diagrams set their labels in HTML
_RUNNING = ("script", "handler", "listener")
_ADDRESSES = ("href", "src", "base")
_IGNORED_IN_URL = re.compile(r"[\x00-\x20]")
_PICTURE = re.compile(r"data:image/(?!svg)", re.IGNORECASE)


def without_scripts(data: bytes) -> bytes | None:
    """`data` itself where it has none. None where it is not well-formed, or is all a script."""
    parser = etree.XMLParser(no_network=True, huge_tree=True)
    try:
        root: Any = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        return None
    if _runs(root):
        return None
    # An instruction can load XSLT, and a DTD can give attributes. Neither is written again.
    is_changed = bool(root.xpath("//processing-instruction('xml-stylesheet')"))
    document = root.getroottree()
    is_changed |= bool(document.docinfo.internalDTD) and b"<!ATTLIST" in etree.tostring(document)
    for element in list(root.iter(etree.Element)):
        if _runs(element):
            element.clear(keep_tail=True)
            element.tag, is_changed = "removed", True
        for name, value in element.items():
            if _is_active(element, _local(name), value):
                del element.attrib[name]
                is_changed = True
    if not is_changed:
        return data
    etree.strip_elements(root, "removed", etree.ProcessingInstruction, with_tail=False)
    return bytes(etree.tostring(root, encoding="utf-8"))


def _local(name: str) -> str:
    return name.rpartition("}")[2].rpartition(":")[2].strip().lower()


def _runs(element: Any) -> bool:
    name, space = _local(element.tag), element.tag[1:].partition("}")[0]
    animated = _local(element.get("attributeName", ""))
    is_active_html = space == _XHTML and name not in _INERT_HTML
    sets_script = animated in _ADDRESSES or animated.startswith("on")
    return name in _RUNNING or space == _XSLT or is_active_html or sets_script


def _is_active(element: Any, name: str, value: str) -> bool:
    if name not in _ADDRESSES:
        return name.startswith("on")
    address = _IGNORED_IN_URL.sub("", value)
    is_shown = _local(element.tag) in ("image", "feimage", "img")  # an image runs nothing
    return not (
        is_safe_link(address)
        or _PICTURE.match(address)
        or (is_shown and address.startswith("data:"))
    )
