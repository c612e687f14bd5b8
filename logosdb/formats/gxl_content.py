"""A page's own content in GXL: its meta tags, its token vector and its DOM subgraph."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from selectolax.lexbor import LexborNode

from logosdb.dom.tree import Element, Text
from logosdb.formats.gxl_markup import attr, edge, integer, node, open_graph, pairs, string

_WORD = re.compile(r"\w+")
_META_NAMES = ("name", "http-equiv", "property", "itemprop")


def meta_tags(root: LexborNode) -> str:
    found = []
    for meta in root.css("meta"):
        attributes = meta.attributes
        if name := next(filter(None, map(attributes.get, _META_NAMES)), None):
            found.append((name, attributes.get("content") or ""))
        elif charset := attributes.get("charset"):
            found.append(("charset", charset))
    return attr("MetaTags", pairs("bag", ((string(a), string(b)) for a, b in found)))


def token_vector(root: LexborNode) -> str:
    """The words and tags inside the body, with their counts. Takes the scripts out of `root`."""
    tokens: Counter[str] = Counter()
    if body := root.css_first("body, frameset"):
        tags = Counter(element.tag for element in body.css("*"))
        tags[body.tag] -= 1
        tokens.update({f"<{tag}>": count for tag, count in tags.items() if count})
        body.strip_tags(["script", "style", "iframe", "noframes", "noembed"])
        tokens.update(_WORD.findall(body.text(separator=" ").lower()))
    counted = ((string(token), integer(count)) for token, count in sorted(tokens.items()))
    return attr("TokenVector", pairs("set", counted))


def dom_graph(tree: Element, page_number: int) -> Iterator[str]:
    """One flat graph: XML parsers refuse the nesting that real pages reach."""
    ids = {item: f"Dom{page_number}_{number}" for number, item in enumerate(tree.walk())}
    yield open_graph(f"DomGraph{page_number}", "dom")
    yield attr("RootID", string(ids[tree])) + "\n"
    for item, own in ids.items():
        index = attr("Index", integer(item.index))
        if isinstance(item, Text):
            yield node(own, "Text", attr("Text", string(item.text)) + index)
        else:
            values = ((string(name), string(value)) for name, value in item.attributes.items())
            content = (
                attr("Tag", string(item.tag)) + index + attr("Attributes", pairs("seq", values))
            )
            yield node(own, "Element", content)
    for item, own in ids.items():
        if isinstance(item, Element):
            yield from (edge(own, ids[child], "HasChild") for child in item.children)
            elements = (ids[child] for child in item.children if isinstance(child, Element))
            yield from (edge(left, right, "NextSibling") for left, right in pairwise(elements))
    yield "</graph>\n"
