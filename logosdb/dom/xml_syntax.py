"""XHTML that a browser reads as XML, respelled so that the HTML parser builds the same tree."""

import re
from html import escape

from logosdb.dom.tags import VOID_TAGS

_VOID = "|".join(VOID_TAGS)
_XML_ONLY = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<!\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z)"
    rf"""|<(?!(?:{_VOID})[\s/])(?P<tag>[\w:.-]++)(?:[^<>"'/]++|"[^<"]*+"|'[^<']*+')*+/>"""
    r"|<(?P<raw>script|style)\b[^<>]*+>.*?(?:</(?P=raw)|\Z)",
    re.DOTALL,
)


def is_xml(content_type: str | None, path: str | None = None) -> bool:
    if content_type:
        return content_type.strip().lower().startswith("application/xhtml+xml")
    return (path or "").lower().endswith(".xhtml")


def as_html(xhtml: str) -> str:
    """To HTML, `<script/>` and `<title/>` never end, and swallow the page."""
    return _XML_ONLY.sub(_respelled, xhtml)


def _respelled(found: re.Match[str]) -> str:
    if found["tag"]:
        return f"{found[0][:-2]}></{found['tag']}>"
    return found[0] if found["text"] is None else escape(found["text"], quote=False)
