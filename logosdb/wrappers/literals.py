"""Text from pages, written into XPath so that it stays text."""

import re

from logosdb.dom.xhtml import xml_name, xml_text
from logosdb_schema.wrapper_rules import PLAIN_NAME

is_plain_name = re.compile(PLAIN_NAME).fullmatch


def literal(text: str) -> str:
    text = xml_text(text)
    if "'" not in text:
        return f"'{text}'"
    if '"' not in text:
        return f'"{text}"'
    return "concat(" + ', "\'", '.join(f"'{part}'" for part in text.split("'")) + ")"


def has_tag(tag: str) -> str:
    """A test for a tag that holds both in a browser and in XHTML, where the name may differ."""
    test = f"local-name()={literal(tag)}"
    return test if xml_name(tag) == tag else f"({test} or local-name()={literal(xml_name(tag))})"
