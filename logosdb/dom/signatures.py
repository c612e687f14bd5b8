"""What a file is, told by its first bytes."""

import re

from logosdb.dom.encodings import declared_encoding, decode

HEAD_BYTES = 4096
HTML_MEDIA_TYPES = ("text/html", "application/xhtml+xml")

_SIGNATURES = (
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF87a",
    b"GIF89a",
    b"%PDF-",
    b"PK\x03\x04",
    b"\x1f\x8b",
)
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_HTML_START = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--(?:.*?-->|.*\Z)\s*+)*+"
    r"(?:\Z|<(?:!doctype\s+html|html|head|body|frameset|meta|title|base|link|script|style|iframe"
    r"|h[1-6]|div|font|center|table|ul|a|b|br|p)[\s/>])",
    re.IGNORECASE | re.DOTALL,
)


def is_binary(head: bytes) -> bool:
    """Plainly binary: a known signature, or far more control bytes than a slip would leave."""
    if head.startswith(_SIGNATURES):
        return True
    controls = len(_CONTROL_BYTE.findall(head))
    return controls > max(8, len(head) // 20) and not _is_utf16(head) and not begins_as_html(head)


def begins_as_html(head: bytes) -> bool:
    text = decode(head, _is_utf16(head) or "utf-8")
    return "<" in text and bool(_HTML_START.match(text))


def is_html(content_type: str | None, head: bytes) -> bool:
    """Whether a reply is an HTML document: by its media type, or its bytes where it has none."""
    media_type = re.split("[;,]", content_type or "")[0].strip().lower()
    if media_type in ("", "unknown/unknown", "application/unknown", "*/*", "no-type"):
        return begins_as_html(head)
    return media_type in HTML_MEDIA_TYPES and not is_binary(head)


def _is_utf16(head: bytes) -> str | None:
    encoding = declared_encoding(head[:64]) or ""
    return encoding if encoding.startswith("utf-16") else None
