"""Telling a page that has its content, and leaves its menu to a script."""

import re

from selectolax.lexbor import LexborNode

_NAME = r"(?:menu|nav|sidebar|toc\b|header-placeholder)"
_SIGN = re.compile(
    rb"%s[^<>]{0,200}+>\s*+(?:<!--[^<>]*+>\s*+)?</(?!span|i>|a>|button|label|use|path)"
    % _NAME.encode()
)
_FRAME = re.compile(rb"<i?frame\b")
_IS_NAMED = re.compile(_NAME, re.IGNORECASE)
_MENU_SCRIPT = re.compile(rf"[\w-]*{_NAME}", re.IGNORECASE)
_MENUS = "nav, [role=navigation], [id*=menu i], [id*=nav i], [class*=menu i], [class*=nav i]"
_INCLUDES = ("w3-include-html", "data-include", "hx-get")
_LEAST_ITEMS = 3
_FEW_LINKS = 8
_MOST_LINKS = 40


def has_few_links(body: bytes) -> bool:
    return body.lower().count(b"</a>") <= _MOST_LINKS


def may_lack_menu(body: bytes) -> bool:
    """At a glance: few links, no frame, and an empty element or a script named as a menu."""
    markup = body.lower()
    return has_few_links(markup) and not _FRAME.search(markup) and bool(_SIGN.search(markup))


def lacks_menu(root: LexborNode) -> bool:
    if any(len(menu.css("a[href]")) >= _LEAST_ITEMS for menu in root.css(_MENUS)):
        return False
    scripts = root.css("script")
    sources = (script.attributes.get("src") or "" for script in scripts)
    own = [source.rpartition("/")[2] for source in sources if source and "//" not in source]
    inline = " ".join(script.text() for script in scripts)
    empty = [node for node in root.css("body :not(:has(*))") if not node.text().strip()]
    if len(root.css("a[href]")) > _FEW_LINKS:  # they may be a menu that has no such name
        return any(node.tag == "nav" for node in empty)
    is_written = any(map(_MENU_SCRIPT.match, own))
    return is_written or any(_is_place(node, bool(own), inline) for node in empty)


def _is_place(node: LexborNode, has_own_script: bool, inline: str) -> bool:
    tag, name = node.tag or "", node.id or ""
    if tag == "nav" or ("-" in tag and _IS_NAMED.search(tag)):
        return True
    if any(_IS_NAMED.search(node.attributes.get(each) or "") for each in _INCLUDES):
        return True
    is_box = tag in ("div", "ul", "aside", "header") and bool(_IS_NAMED.search(name))
    return is_box and (has_own_script or name in inline)
