"""The headers of a reply that bear on its page's links."""

import re

from logosdb.dom.link_elements import refresh_address

Headers = tuple[tuple[str, str], ...]
"""With their names in lower case."""

LINK_HEADERS = ("refresh", "x-robots-tag")

_RULES_WITH_VALUES = ("max-", "unavailable_after")
_ROBOT = re.compile(r"\s*([a-z][\w-]*)\s*:(.*)")


def refresh_header_address(headers: Headers) -> str | None:
    return refresh_address(next((value for name, value in headers if name == "refresh"), ""))


def says_nofollow(headers: Headers) -> bool:
    """In `X-Robots-Tag: otherbot: noindex, nofollow`, both rules are for that robot alone."""
    for value in (value for name, value in headers if name == "x-robots-tag"):
        is_for_us = True
        for rule in value.lower().split(","):
            if (named := _ROBOT.match(rule)) and not named[1].startswith(_RULES_WITH_VALUES):
                is_for_us, rule = named[1] in ("logosdb", "robots"), named[2]
            if is_for_us and (rule.strip() == "none" or "nofollow" in rule.split()):
                return True
    return False
