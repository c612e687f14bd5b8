"""A stranger's CSS, made to load its files from this server."""

from collections.abc import Callable
from typing import Any

import tinycss2
from tinycss2.bytes import decode_stylesheet_bytes

Locate = Callable[[str], str]
"""Gives our address for one that the CSS has."""


def relocated(css: str, locate: Locate) -> str:
    """What this overlooks, the page's policy keeps from being fetched."""
    tokens = tinycss2.parse_component_value_list(css)
    pending: list[tuple[list[Any], str]] = [(tokens, "")]
    for siblings, function in pending:
        rule = ""
        for place, token in enumerate(siblings):
            if token.type == "at-keyword":
                rule = token.lower_value
            elif token == ";" or token.type == "{} block":
                rule = ""
            is_address = function.endswith(("url", "image-set")) or rule == "import"
            if rule == "namespace":
                continue
            if token.type == "url" or (token.type == "string" and is_address):
                _relocate(token, locate)
            elif token.type == "ident":
                _follow_stored_links(siblings, place, function)
            inner = getattr(token, "arguments", None) or getattr(token, "content", None)
            if inner:
                pending.append((inner, getattr(token, "lower_name", token.type)))
    try:
        return str(tinycss2.serialize(tokens))
    except (RecursionError, TypeError):
        return ""


def decoded(stylesheet: bytes) -> str:
    return str(decode_stylesheet_bytes(stylesheet)[0])


def _relocate(token: Any, locate: Locate) -> None:
    if not token.value.lstrip().lower().startswith(("data:", "#")):
        quoted = f'"{locate(token.value.strip())}"'
        token.representation = f"url({quoted})" if token.type == "url" else quoted


def _follow_stored_links(siblings: list[Any], place: int, within: str) -> None:
    """A stored link has `data-href` in the place of `href`, which selectors must follow."""
    name = siblings[place].lower_value
    if name == "href" and within == "[] block":
        siblings[place] = tinycss2.parse_one_component_value("data-href")
    elif name in ("link", "any-link") and place and siblings[place - 1] == ":":
        siblings[place] = tinycss2.parse_one_component_value("is([data-href])")
