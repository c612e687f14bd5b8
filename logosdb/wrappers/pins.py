"""Examples that name a place in their page, by XPath."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from lxml import etree

from logosdb.errors import WrapperError
from logosdb.wrappers.examples import Example
from logosdb.wrappers.nodes import TEXT, Node
from logosdb.wrappers.pages import Page, may_hold_url
from logosdb.wrappers.spans import COPY, SPANNING
from logosdb.wrappers.stated_values import Pin, Stated, meaning_of, pin_of
from logosdb.wrappers.values import plain_text, tidy


def with_pins(examples: Sequence[Example], pages: Mapping[str, Page]) -> list[Example]:
    """With the node of each pinned value, and its text where the example gives none."""
    documents: dict[str, Any] = {}

    def pinned(value: str, name: str, path: str) -> str:
        if not (pin := pin_of(value)):
            return value
        page, where = pages[path], f"The XPath {pin.xpath[:200]!r} of {name!r}"
        if path not in documents:
            parser = etree.XMLParser(huge_tree=True)
            documents[path] = etree.fromstring(page.xhtml().encode(), parser).getroottree()
        try:
            found = documents[path].xpath(pin.xpath)
        except (etree.XPathError, ValueError) as error:
            raise WrapperError(f"{where} is wrong: {error}.") from error
        if not isinstance(found, list) or len(found) != 1 or not _is_a_place(found[0]):
            raise WrapperError(
                f"{where} must select one element, text or attribute of {path}, and does not."
                " `logosdb xhtml` prints the page as XPath sees it."
            )
        pin = _resolved(pin, found[0], page)
        if not (text := value or _text_at(pin, page)):
            raise WrapperError(f"{where} selects nothing to read on {path}. Give null for it.")
        assert pin.node is not None
        # A cell that spans rows is in each of them.
        has_copies = any(SPANNING in above.attributes for above in pin.node.line)
        return Stated(text, meaning_of(value), None if has_copies else pin)

    return [
        replace(
            example,
            values={
                name: [pinned(value, name, example.page) for value in values]
                for name, values in example.values.items()
            },
        )
        for example in examples
    ]


def _is_a_place(found: Any) -> bool:
    return hasattr(found, "getparent") and isinstance(getattr(found, "tag", ""), str)


def _resolved(pin: Pin, found: Any, page: Page) -> Pin:
    """A text stands for its element."""
    element = found if hasattr(found, "tag") else found.getparent()
    if getattr(found, "is_tail", False):
        element = element.getparent()
    node = page.root
    for step in [element, *element.iterancestors()][-2::-1]:
        before = sum(isinstance(each.tag, str) for each in step.itersiblings(preceding=True))
        node = [
            child for child in node.children if child.tag != TEXT and COPY not in child.attributes
        ][before]
    if element is not found and not found.attrname:
        node = next((c for c in node.children if c.tag == TEXT and c.source == found), node)
    return pin._replace(node=node, attribute=getattr(found, "attrname", None))


def _text_at(pin: Pin, page: Page) -> str:
    node: Node | None = pin.node
    assert node is not None
    if not pin.attribute:
        return plain_text(node)
    value = node.attributes.get(pin.attribute, "")
    return tidy(page.absolute(value) if value and may_hold_url(pin.attribute) else value)
