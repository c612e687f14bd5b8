"""A page's own content in GXL: its meta tags, token vector, segments and DOM subgraph."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import filterfalse, pairwise
from operator import attrgetter, itemgetter

from selectolax.lexbor import LexborNode

from logosdb.dom.tree import Element, Source, Text, build_tree
from logosdb.dom.xml_text import in_text
from logosdb.formats.gxl.markup import attr, attrs, edge, integer, node, open_graph, pairs, string
from logosdb.store.engine import Run
from logosdb.store.graph.pages import Digest, StoredPage
from logosdb.store.graph.segments import Segment
from logosdb.store.graph.subgraphs import read_trees
from logosdb_schema import content as declared
from logosdb_schema.gxl import STORED_AS_IS

_WORD = re.compile(r"\w+")
_UNREAD = ("script", "style", "iframe", "noframes", "noembed")
_META_NAMES = ("name", "http-equiv", "property", "itemprop")


def content_of(
    run: Run, page: StoredPage, content: Source | Digest, number: int, *, dom: bool
) -> tuple[str, Iterable[str]]:
    """The page's attributes that come from its content, and its DOM subgraph if that is wanted."""
    if isinstance(content, Digest):
        return _digest_attrs(content), ()
    root = content.parse()
    encoding = ""
    graph: Iterable[str] = ()
    if dom:
        tree = next(read_trees(run, [page]))[1] if page.has_dom else build_tree(root)
        encoding, graph = attr("Encoding", string(content.encoding)), _dom_graph(tree, number)
    return encoding + _digest_attrs(Digest(_meta_tags(root), _tokens(root))), graph


def _digest_attrs(digest: Digest) -> str:
    meta = pairs("bag", ((string(name), string(text)) for name, text in digest.meta_tags))
    counted = [
        f"<tup><string>{it if it.isalnum() else in_text(it)}</string><int>{count}</int></tup>"
        for it, count in digest.tokens
    ]
    tokens = f"<set>{''.join(counted)}</set>"
    return f"{attr('MetaTags', meta)}\n{attr('TokenVector', tokens)}\n"


def segment_graph(segments: list[Segment], page_number: int) -> Iterator[str]:
    if segments:
        yield open_graph(f"SegmentGraph{page_number}", "segments", "Segments")
        for order, segment in enumerate(segments):
            stored = {name: getattr(segment, name) for name in STORED_AS_IS[declared.Segment]}
            content = attr("order", integer(order)) + attrs(stored)
            yield node(f"Segment{page_number}_{order}", "Segment", content)
        yield "</graph>\n"


def _meta_tags(root: LexborNode) -> list[tuple[str, str]]:
    found = []
    for meta in root.css("meta"):
        attributes = meta.attributes
        if name := next(filter(None, map(attributes.get, _META_NAMES)), None):
            found.append((name, attributes.get("content") or ""))
        elif charset := attributes.get("charset"):
            found.append(("charset", charset))
    return found


def _tokens(root: LexborNode) -> list[tuple[str, int]]:
    """The words and tags inside the body, with their counts. Takes the scripts out of `root`."""
    if (body := root.css_first("body, frameset")) is None:
        return []
    tags = Counter(map(attrgetter("tag"), body.css("*")))
    tags[body.tag] -= 1
    body.strip_tags([tag for tag in _UNREAD if tags[tag]])
    # Most of what stands between spaces is one word, and spares the slower pattern.
    tokens = Counter(body.text(separator=" ").lower().split())
    mixed = [f"{text} " * tokens.pop(text) for text in list(filterfalse(str.isalnum, tokens))]
    tokens.update(_WORD.findall("".join(mixed)))
    tokens.update({f"<{tag}>": count for tag, count in tags.items() if count})
    return sorted(tokens.items(), key=itemgetter(0))


def _dom_graph(tree: Element, page_number: int) -> Iterator[str]:
    """One flat graph: XML parsers refuse the nesting that real pages reach."""
    ids = {item: f"Dom{page_number}_{number}" for number, item in enumerate(tree.walk())}
    yield open_graph(f"DomGraph{page_number}", "dom", "Dom")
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
