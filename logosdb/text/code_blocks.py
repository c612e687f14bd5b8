"""The code in a `pre` element, and its language, whichever highlighter has marked it up."""

import re

from selectolax.lexbor import LexborNode

from logosdb.template.pieces import UNSEEN

_LANGUAGE = re.compile(r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush: ?)([\w+#.-]+)")
_NO_LANGUAGE = ("default", "none", "plain", "plaintext", "text")
_LINE_NUMBERS = frozenset(["gutter", "lineno", "linenos", "line-numbers-rows", "ln", "lnt"])
_WRAPPERS = 7


def is_line_number(element: LexborNode) -> bool:
    return not _LINE_NUMBERS.isdisjoint((element.attrs.get("class") or "").split())


def code_of(pre: LexborNode) -> str:
    parts: list[str] = []
    pending = [pre]
    while pending:
        node = pending.pop()
        if node.is_text_node:
            parts.append(node.text_content or "")
        elif node.tag == "br":
            parts.append("\n")
        elif node.is_element_node and not (
            node.tag in UNSEEN or node.tag == "button" or is_line_number(node)
        ):
            if node.tag in ("div", "p") and parts and not parts[-1].endswith("\n"):
                parts.append("\n")
            pending += reversed(list(node.iter(include_text=True)))
    return "".join(parts).strip("\n")


def language_of(pre: LexborNode) -> str:
    """Empty where neither the code nor what is around it names one."""
    holders = [pre.css_first("code") or pre, pre]
    while len(holders) < _WRAPPERS + 2 and (above := holders[-1].parent) and above.tag != "body":
        holders.append(above)
    for holder in holders:
        names = holder.attributes
        stated = names.get("data-language") or names.get("data-lang")
        if found := _LANGUAGE.search(f"lang-{stated}" if stated else names.get("class") or ""):
            return "" if found[1] in _NO_LANGUAGE else found[1]
    return ""
