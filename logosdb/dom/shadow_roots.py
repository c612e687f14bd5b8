"""Declarative shadow roots, whose content a browser shows, though it stands in a `template`."""

import re

_TEMPLATE_TAG = re.compile(r"<(/?)template(?=[\s/>])([^<>]*+)", re.IGNORECASE)
_MODE = re.compile(r"\sshadowrootmode\s*=\s*[\"']?(?:open|closed)\b", re.IGNORECASE)


def with_shadow_roots(html: str) -> str:
    """Each such `template` becomes a `shadow-root` element, whose content is part of the tree."""
    if "shadowrootmode" not in html and "shadowRootMode" not in html:
        return html
    opened: list[bool] = []

    def renamed(tag: re.Match[str]) -> str:
        if not tag[1]:
            opened.append(bool(_MODE.search(tag[2])))
        is_root = bool(opened) and (opened.pop() if tag[1] else opened[-1])
        return f"<{tag[1]}shadow-root{tag[2]}" if is_root else tag[0]

    return _TEMPLATE_TAG.sub(renamed, html)
