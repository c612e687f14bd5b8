"""What each test of a rule means: in Python, in XPath 1.0 and in words, side by side.

The three must say the same, also for a text node. A rule has no other meaning than this table.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from logosdb.wrappers.literals import has_tag, is_plain_name, literal
from logosdb.wrappers.nodes import TEXT, Node
from logosdb_schema.wrapper_rules import Condition, Test

_DIGIT = re.compile("[0-9]")
_CLASSES = "concat(' ', normalize-space(@class), ' ')"
_TEXT = "text()[normalize-space()][1]"
# In a browser, a bare name matches only HTML elements, and these may be SVG or MathML.
_FOREIGN_TAGS = (
    "svg g text tspan textPath title desc use path circle rect line polygon polyline ellipse image "
    "symbol defs switch foreignObject math mi mn mo ms mtext mrow msub msup mfrac msqrt semantics "
    "annotation mtable mtr mtd mstyle"
)
_FOREIGN = frozenset(_FOREIGN_TAGS.split())


class Meaning(NamedTuple):
    holds: Callable[[Node, Condition], bool]
    xpath: Callable[[Condition], str]
    words: str


def node_test(tag: str) -> str:
    return tag if is_plain_name(tag) and tag not in _FOREIGN else f"*[{has_tag(tag)}]"


def alike(node: Node, tag: str) -> bool:
    """Whether the node has this tag. With no tag: whether it is a text that is not blank."""
    return node.tag == tag if tag else node.tag == TEXT and bool(node.text)


def image_before(node: Node) -> str:
    """The address of the first image in the element before the node."""
    images = node.previous.by_tag.get("img") if node.previous else None
    return images[0].attributes.get("src", "") if images else ""


def on_page(node: Node, tag: str) -> Iterable[Node]:
    """The elements of the node's page that have the tag, or else its title."""
    root, tag = node.line[-1], tag or "title"
    return (found for found in root.css(tag) or root.by_tag.get(tag, []) if found.tag == tag)


def _alike_test(tag: str) -> str:
    return node_test(tag) if tag else "text()[normalize-space()]"


def _at_position(node: Node, condition: Condition) -> bool:
    position = 1
    for sibling in node.siblings(-1):
        position += alike(sibling, condition.name)
        if position > condition.number:
            return False
    return position == condition.number


def _has_previous(node: Node, condition: Condition) -> bool:
    found: Node | None = node
    for _ in range(max(condition.number, 1)):
        found = found and found.previous
    return (found.tag if found else "") == condition.value


def _sibling_test(axis: str, condition: Condition) -> str:
    step = f"{axis}-sibling::*[{max(condition.number, 1)}]"
    return f"{step}/self::{node_test(condition.value)}" if condition.value else f"not({step})"


def _under_heading(node: Node, condition: Condition) -> bool:
    for sibling in node.siblings(-1):
        if alike(sibling, condition.name):
            return sibling.first_text.startswith(condition.value)
    return False


def _has_class(condition: Condition) -> str:
    return f"contains({_CLASSES}, {literal(f' {condition.value} ')})"


def _starts(condition: Condition) -> str:
    return f"[starts-with(normalize-space(), {literal(condition.value)})]"


def _opens(condition: Condition) -> str:
    return f"descendant-or-self::{_TEXT}{_starts(condition)}"


def _equals(condition: Condition) -> str:
    return f"[normalize-space()={literal(condition.value)}]"


def _attribute_prefix(condition: Condition) -> str:
    prefix = f"[starts-with(., {literal(condition.value)})]" if condition.value else ""
    return f"@{condition.name}{prefix}"


MEANINGS: dict[Test, Meaning] = {
    "tag": Meaning(
        lambda node, c: node.tag == c.value,
        lambda c: f"self::{node_test(c.value)}",
        "a {value} element",
    ),
    "class": Meaning(lambda node, c: c.value in node.classes, _has_class, "with class {value!r}"),
    "class_prefix": Meaning(
        lambda node, c: any(name.startswith(c.value) for name in node.classes),
        lambda c: f"contains({_CLASSES}, {literal(' ' + c.value)})",
        "with a class that begins {value!r}",
    ),
    "class_suffix": Meaning(
        lambda node, c: any(name.endswith(c.value) for name in node.classes),
        lambda c: f"contains({_CLASSES}, {literal(c.value + ' ')})",
        "with a class that ends {value!r}",
    ),
    "attribute": Meaning(
        lambda node, c: node.attributes.get(c.name) == c.value,
        lambda c: f"@{c.name}={literal(c.value)}",
        "with {name}={value!r}",
    ),
    "attribute_prefix": Meaning(
        lambda node, c: c.name in node.attributes and node.attributes[c.name].startswith(c.value),
        _attribute_prefix,
        "whose {name} begins {value!r}",
    ),
    "inside_class": Meaning(
        lambda node, c: any(c.value in above.classes for above in node.line[1:]),
        lambda c: f"ancestor::*[{_has_class(c)}]",
        "somewhere within class {value!r}",
    ),
    "inside_id": Meaning(
        lambda node, c: any(above.attributes.get("id") == c.value for above in node.line[1:]),
        lambda c: f"ancestor::*[@id={literal(c.value)}]",
        "somewhere within id {value!r}",
    ),
    "position": Meaning(
        _at_position,
        lambda c: f"count(preceding-sibling::{_alike_test(c.name)})={c.number - 1}",
        "number {number} of its kind",
    ),
    "last": Meaning(
        lambda node, c: not any(alike(sibling, c.name) for sibling in node.siblings(1)),
        lambda c: f"not(following-sibling::{_alike_test(c.name)})",
        "last of its kind",
    ),
    "previous": Meaning(
        _has_previous,
        lambda c: _sibling_test("preceding", c),
        "with {element} {number} before it",
    ),
    "previous_class": Meaning(
        lambda node, c: bool(node.previous and c.value in node.previous.classes),
        lambda c: f"preceding-sibling::*[1][{_has_class(c)}]",
        "after an element with class {value!r}",
    ),
    "next": Meaning(
        lambda node, c: (node.next.tag if node.next else "") == c.value,
        lambda c: _sibling_test("following", c._replace(number=1)),
        "followed by {element}",
    ),
    "child": Meaning(
        lambda node, c: any(child.tag == c.value for child in node.children),
        lambda c: node_test(c.value),
        "holding {element}",
    ),
    "child_class": Meaning(
        lambda node, c: any(c.value in child.classes for child in node.children),
        lambda c: f"*[{_has_class(c)}]",
        "holding an element with class {value!r}",
    ),
    "children": Meaning(
        lambda node, c: sum(child.tag != TEXT for child in node.children) >= c.number,
        lambda c: f"count(*)>={c.number}",
        "holding at least {number} elements",
    ),
    "descendant": Meaning(
        lambda node, c: any(below is not node for below in node.by_tag.get(c.value, ())),
        lambda c: f".//{node_test(c.value)}",
        "with {element} somewhere inside",
    ),
    "descendant_class": Meaning(
        lambda node, c: node.has_class_below(c.value),
        lambda c: f".//*[{_has_class(c)}]",
        "with class {value!r} somewhere inside",
    ),
    "image": Meaning(
        lambda node, c: image_before(node) == c.value,
        lambda c: f"preceding-sibling::*[1]/descendant-or-self::img[1]/@src={literal(c.value)}",
        "after the image {value!r}",
    ),
    "headline": Meaning(
        lambda node, c: any(found.text.startswith(c.value) for found in on_page(node, c.name)),
        lambda c: f"//{node_test(c.name or 'title')}{_starts(c)}",
        "on a page whose {name} begins {value!r}",
    ),
    "after": Meaning(
        lambda node, c: node.text_before == c.value,
        lambda c: f"preceding::{_TEXT}{_equals(c)}",
        "after the text {value!r}",
    ),
    "after_prefix": Meaning(
        lambda node, c: node.text_before.startswith(c.value),
        lambda c: f"preceding::{_TEXT}{_starts(c)}",
        "after a text that begins {value!r}",
    ),
    "heading": Meaning(
        _under_heading,
        lambda c: f"preceding-sibling::{_alike_test(c.name)}[1]/{_opens(c)}",
        "under the heading {value!r}",
    ),
    "opens": Meaning(
        lambda node, c: node.first_text.startswith(c.value),
        _opens,
        "beginning with {value!r}",
    ),
    "before": Meaning(
        lambda node, c: node.text_after == c.value,
        lambda c: f"following::{_TEXT}{_equals(c)}",
        "before the text {value!r}",
    ),
    "contains": Meaning(
        lambda node, c: c.value in node.text,
        lambda c: f"contains(normalize-space(), {literal(c.value)})",
        "containing {value!r}",
    ),
    "digit": Meaning(
        lambda node, c: bool(_DIGIT.search(node.text)),
        lambda c: "translate(., '0123456789', '')!=.",
        "containing a digit",
    ),
}
