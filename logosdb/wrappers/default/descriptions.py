"""The most specific rule for one node, with how far each of its conditions can be trusted.

A description is the paper's extraction path with richer labels. Generalizing two is still taking
their intersection.
"""

import re
from collections.abc import Container, Iterator

from logosdb.dom.xhtml import xml_text
from logosdb.wrappers.conditions import alike, image_before
from logosdb.wrappers.default.names import class_strength, stable_prefix
from logosdb.wrappers.literals import is_plain_name
from logosdb.wrappers.nodes import TEXT, Node
from logosdb_schema.wrapper_rules import Condition, Reading

Description = dict[Condition, float]
"""Conditions with their strength: about 3 for what names a field, and 0.5 for what places it."""

_Facts = Iterator[tuple[Condition, float]]

LABEL_TESTS = frozenset({"after", "after_prefix", "heading", "opens"})
NAME_TESTS = frozenset({"class", "class_prefix", "class_suffix", "attribute", "attribute_prefix"})
ICON_TESTS = frozenset({"previous_class", "child_class", "image"})
PLACE_TESTS = frozenset({"position", "last", "previous", "next"})
CONTENT_TESTS = frozenset({"contains", "digit", "before", "child"})

HEIGHT = 6
_DECAY = 0.75
_LABEL_HEIGHT = 3
_LONGEST_LABEL = 40
_LONGEST_LINE = 80
_UNITS = "$€£¥%@"
_LABEL_TAGS = frozenset({"th", "dt", "label", "b", "strong", "h3", "h4", "h5", "h6"})
_NAMING_ATTRIBUTES = {
    **dict.fromkeys(("itemprop", "property", "data-testid", "data-test", "data-field"), 3.4),
    **dict.fromkeys(("id", "name", "data-label", "data-th", "headers", "itemtype"), 3.0),
    **dict.fromkeys(("rel", "role", "for"), 1.5),
}
_URL_START = re.compile(r"(?:[a-z]+:)?(?://[^/]*)?[./]*[A-Za-z_.-]*[/?:]?")
_LAST_WORD = re.compile(r"(?<=[a-z_-])([_-][a-z]|[A-Z])[a-z]{3,}$")
_INLINE_LABEL = re.compile(r"[^:：]{2,40}[:：](?!//)(?<!\d:(?=\d))")  # not a URL or a time
_LAZY_CLASS = re.compile("lazy|lozad|eager|loaded", re.IGNORECASE)
_STEM = re.compile(r"[^\W\d_]{2}[^\d:：(]*")
_TOKEN = re.compile(r"[^\W\d_]{2,}|[^\w\s]")


def describe(node: Node, top: Node, origin: Node | None) -> Description:
    """The conditions that the node meets, on levels no higher than `top`."""
    found: Description = {}
    line = node.line[: len(node.line) - len(top.line) + 1]
    for level, vertex in enumerate(line[: HEIGHT + 1]):
        if vertex is origin:
            found[Condition(level, "record")] = 0.6
            break
        decay = _DECAY ** max(level - (node.tag == TEXT), 0)
        facts = [*names(vertex, level), *_place(vertex, level)]
        if vertex is top:
            # Among a record's siblings, only the neighbours are the same from record to record.
            facts = [fact for fact in facts if fact[0].test not in ("position", "last")]
        if level <= _LABEL_HEIGHT:
            facts += labels(vertex, level)
        if level <= 1:
            facts += _icons(vertex, level)
        found.update((condition, strength * decay) for condition, strength in facts)
    if node is not origin:
        found.update(_content(node))
        found.update(_containers(line[1:-1]))
    if line[2:] and len(line[1].text) < _LONGEST_LINE:
        found |= {Condition(1, "contains", unit): 0.6 for unit in _UNITS if unit in line[1].text}
    return {c: strength for c, strength in found.items() if xml_text(c.value) == c.value}


def generalize(one: Description, other: Description) -> Description:
    return {c: min(strength, other[c]) for c, strength in one.items() if c in other}


def without_data(description: Description, data: Container[str]) -> Description:
    """Without the labels that are known to be values, given in `data`, and their shorter forms."""
    worded = [c for c in description if c.test in LABEL_TESTS or c.test == "before"]
    values = [c.value for c in worded if c.value in data]
    false = {c for c in worded if any(value.startswith(c.value) for value in values)}
    return {c: strength for c, strength in description.items() if c not in false}


def without_own_value(description: Description, reading: Reading) -> Description:
    """Without what only repeats the value, or says how this one image or script was delivered."""

    def is_telling(c: Condition) -> bool:
        if reading.path and not reading.attribute:
            return c.level == 0 and (c.test == "tag" or c.name in ("type", "id"))
        if c.test == "attribute" and not c.level and c.name == reading.attribute:
            return False
        if reading.lazy and c.test in NAME_TESTS:
            is_of_loading = c.name in ("src", "srcset", "loading", *reading.lazy)
            return not (is_of_loading and not c.level) and not _LAZY_CLASS.search(c.value)
        return True

    return {c: strength for c, strength in description.items() if is_telling(c)}


def likeness(one: Description, other: Description) -> float:
    """From 0 to 1: how much of what is said of either node is true of both, content aside."""
    shared = total = 0.0
    for description, counterpart in ((one, other), (other, one)):
        for condition, strength in description.items():
            if condition in counterpart:
                shared += strength
                total += strength
            elif condition.test not in CONTENT_TESTS:
                total += strength * (0.3 if condition.test in LABEL_TESTS else 1)
    return shared / total if total else 0.0


def names(node: Node, level: int) -> _Facts:
    """What the markup calls the node."""
    if node.tag == TEXT:
        return
    yield Condition(level, "tag", node.tag), 2.0 if node.tag == "h1" else 0.8
    for name in node.classes[:8]:
        yield Condition(level, "class", name), class_strength(name)
        if prefix := stable_prefix(name):
            yield Condition(level, "class_prefix", prefix), class_strength(prefix) * 0.8
        elif level <= 1 and (noun := _LAST_WORD.search(name)):
            yield Condition(level, "class_suffix", noun[0]), class_strength(name) * 0.42
    for name, value in node.attributes.items():
        if name != "class" and is_plain_name(name):
            yield from _attribute(node, level, name, value)


def _attribute(node: Node, level: int, name: str, value: str) -> _Facts:
    strength = _NAMING_ATTRIBUTES.get(name, 0.7)
    if name == "name" and node.tag not in ("meta", "input"):
        strength = 0.7
    if name in ("href", "src"):
        start = _URL_START.match(value)
        if start and start[0].endswith(("/", "?", ":")):
            yield Condition(level, "attribute_prefix", start[0], name), 0.9
    elif 0 < len(value) <= 80:
        prefix = stable_prefix(value) if name in _NAMING_ATTRIBUTES else None
        yield Condition(level, "attribute", value, name), strength * (0.3 if prefix else 1)
        if prefix:
            yield Condition(level, "attribute_prefix", prefix, name), strength * 0.7
    if level <= 1:
        yield Condition(level, "attribute_prefix", "", name), 0.15


def _place(node: Node, level: int) -> _Facts:
    tag = "" if node.tag == TEXT else node.tag
    if not tag or is_plain_name(tag):
        position = 1 + sum(alike(sibling, tag) for sibling in node.siblings(-1))
        strength = 1.0 if tag == "td" else 0.55
        yield Condition(level, "position", name=tag, number=position), strength
        if not any(alike(sibling, tag) for sibling in node.siblings(1)):
            yield Condition(level, "last", name=tag), 0.35
    if level > _LABEL_HEIGHT:
        return
    previous = node.previous
    for number in (1, 2, 3) if level <= 1 else (1,):
        value = previous.tag if previous else ""
        yield Condition(level, "previous", value, number=number), 0.45 / number
        if not previous:
            break
        previous = previous.previous
    yield Condition(level, "next", node.next.tag if node.next else ""), 0.3


def _icons(node: Node, level: int) -> _Facts:
    """A neighbour's class. On an element with no text, it is an icon that serves as a label."""
    for name in node.previous.classes[:4] if node.previous else ():
        share = 0.3 if node.previous and node.previous.text else 0.6
        yield Condition(level, "previous_class", name), class_strength(name) * share
    if (
        node.previous
        and not node.previous.text
        and 0 < len(image := image_before(node).strip()) < 200
    ):
        yield Condition(level, "image", image), 2.4
    for child in node.children[:3]:
        for name in child.classes[:4]:
            share = 0.15 if child.text else 0.6
            yield Condition(level, "child_class", name), class_strength(name) * share


def labels(node: Node, level: int) -> _Facts:
    """The texts nearby that may be the template's name for the value."""
    previous = node.previous
    marked = previous is not None and previous.tag in _LABEL_TAGS
    if strength := _label_strength(node.text_before, marked):
        if strength < 2 and node.text_node_before and node.text_node_before.line[1].tag == "a":
            strength /= 3  # the end of a menu, more often than a label
        yield Condition(level, "after", node.text_before), strength
        for stem, share in _stems(node.text_before):
            yield Condition(level, "after_prefix", stem), strength * share
    for tag, heading in _headings(node):
        if strength := _label_strength(heading, tag in _LABEL_TAGS):
            for stem, share in [(heading, 0.9), *_stems(heading)]:
                yield Condition(level, "heading", stem, tag), strength * share * 0.85
    opening = node.first_text
    if inline := _INLINE_LABEL.match(opening):
        opening = inline[0]
    first = next((child for child in node.children if child.text), node)
    strength = _label_strength(opening, first.tag in _LABEL_TAGS)
    # Unless it ends in a colon, a node's only text is the value, and no label.
    if strength and (inline or opening != node.text):
        for stem, share in [(opening, 0.95), *_stems(opening)]:
            yield Condition(level, "opens", stem), strength * share * 0.95


def _headings(node: Node) -> Iterator[tuple[str, str]]:
    """The text of the nearest earlier sibling of each kind."""
    seen: set[str] = set()
    for distance, sibling in enumerate(node.siblings(-1)):
        if distance > 30 or len(seen) == 3:
            return
        if sibling.tag != TEXT and sibling.tag not in seen and is_plain_name(sibling.tag):
            seen.add(sibling.tag)
            if sibling.tag != node.tag or node.tag == "td":
                yield sibling.tag, sibling.first_text if sibling.first_text == sibling.text else ""


def _label_strength(text: str, marked: bool) -> float:
    if not text.strip() or len(text) > _LONGEST_LABEL:
        return 0
    if not any(character.isalpha() for character in text):
        return 0.5
    if text.rstrip().endswith((":", "：")):
        return 3.2
    if any(character.isdigit() for character in text) or text.count(" ") > 3:
        return 0.6
    return 2.8 if marked else 1.5


def _stems(label: str) -> Iterator[tuple[str, float]]:
    """Shorter forms, which "Author:" shares with "Authors:", and "About Emma" with "About Kim"."""
    if found := _STEM.match(label):
        stem = found[0].rstrip().removesuffix("s")
        yield stem, 0.9
        if " " in stem and len(word := stem.split(" ")[0]) > 1:
            yield word, 0.3


def _content(node: Node) -> _Facts:
    text = node.text[:200]
    for token in list(dict.fromkeys(_TOKEN.findall(text)))[:8] if len(text) < 60 else ():
        is_unit = token in _UNITS or (token.isalpha() and len(text) < 40 and text != token)
        yield Condition(0, "contains", token), 0.7 if is_unit else 0.25
    if lead := re.match(r"[^\W\d_]{2,12}:? ", text):
        yield Condition(0, "contains", lead[0]), 0.2
    if any(character in "0123456789" for character in text):
        yield Condition(0, "digit"), 0.5 if len(text) < 40 else 0.1
    for tag in dict.fromkeys(child.tag for child in node.children if child.tag != TEXT):
        yield Condition(0, "child", tag), 0.5
    if strength := _label_strength(node.text_after, marked=False):
        yield Condition(0, "before", node.text_after), min(strength / 3, 0.6)


def _containers(ancestors: tuple[Node, ...]) -> _Facts:
    named = [node for node in ancestors if node.classes or "id" in node.attributes]
    for rank, node in enumerate(named[:5]):
        weight = 0.45 * 0.85**rank
        if name := node.attributes.get("id"):
            yield Condition(0, "inside_id", name), weight * (0.8 if stable_prefix(name) else 3.2)
        for name in node.classes[:3]:
            yield Condition(0, "inside_class", name), weight * class_strength(name)
