"""The sign that a theme puts beside a heading, as a link to it."""

import re

# The last two are a space of no width and Font Awesome's chain.
_PLAIN_SIGNS = "¶🔗⚓\u200b\uf0c1"
_SIGNS = frozenset(_PLAIN_SIGNS + "§#")
_LEADING = re.compile(rf"^(?:[{_PLAIN_SIGNS}]\ufe0f?|§(?!§|\s*\d)|#(?![\da-z]))\s*")
_TRAILING = re.compile(rf"(?:[{_PLAIN_SIGNS}§]\ufe0f?|(?<!\b[A-Z])#)$")


def is_sign(text: str) -> bool:
    """Whether a link with this text is no more than the sign."""
    return text.strip().removesuffix("\ufe0f") in _SIGNS


def without_sign(heading: str) -> str:
    """Where it is a part of the words it stays, as in "C#", "#include" and "§ 12"."""
    return _TRAILING.sub("", without_leading_sign(heading).rstrip()).rstrip()


def without_leading_sign(text: str) -> str:
    return _LEADING.sub("", text.lstrip())
