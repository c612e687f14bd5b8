"""Text as XML writes it, for every format that is XML."""

import re

FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
"""The characters that XML cannot hold, even as references. Escaping leaves them to the caller."""

# Parsers change raw line ends and tabs, and terminals obey the controls from 7F on.
_IN_TEXT = re.compile("[&<>\r\x7f-\x9f]")
_IN_ATTRIBUTE = re.compile('[&<>"\t\n\r\x7f-\x9f]')
_NAMED = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


def _reference(found: re.Match[str]) -> str:
    return _NAMED.get(found[0]) or f"&#{ord(found[0])};"


def in_text(text: str) -> str:
    return _IN_TEXT.sub(_reference, text)


def in_attribute(text: str) -> str:
    return _IN_ATTRIBUTE.sub(_reference, text)


def without_forbidden(text: str) -> str:
    return FORBIDDEN.sub("\ufffd", text)
