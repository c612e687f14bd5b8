"""Where the examples' elements held the value alone, and an unlabelled one holds more beside it.

A search term in bold belongs to the value. A badge, a note or a second price does not.
"""

from collections.abc import Mapping, Sequence

from logosdb.dom.visibility import UNREAD_TAGS
from logosdb.wrappers.default.names import words
from logosdb.wrappers.default.patterns import Pattern, spelling_of
from logosdb.wrappers.default.samples import Sample, Spot
from logosdb.wrappers.nodes import TEXT, Node
from logosdb.wrappers.values import PLAIN, plain_text

_LONGEST_PHRASE = 120
_FORMATTING_TAGS = "a abbr b br cite code em font i mark nobr q span strong sub sup u wbr"
_FORMATTING = frozenset(_FORMATTING_TAGS.split())
_HIGHLIGHT_WORDS = "highlight highlighted hilite hl hit match keyword term query search bold found"
_HIGHLIGHTS = frozenset(_HIGHLIGHT_WORDS.split())
_BADGE_WORDS = "badge label tag flag new sale count note icon small type date year info hidden sr"
_BADGES = frozenset(_BADGE_WORDS.split())

_Kind = tuple[str, tuple[str, ...]]


def trimmed(pattern: Pattern, found: Mapping[Sample, Sequence[Spot]]) -> dict[Sample, list[Spot]]:
    """For each sample whose nodes hold too much: the texts that are its values, if clear."""
    nodes = [member.spot.node for member in pattern.members]
    if pattern.form.target == "text" or pattern.form.reading != PLAIN:
        return {}
    if any(len(node.text) > _LONGEST_PHRASE for node in nodes):
        return {}
    rigid = pattern.spellings
    expected = {_kind(child) for node in nodes for child in node.elements[1:]}
    expected |= {kind for spots in found.values() for s in spots for kind in _amid_text(s.node)}
    if pattern.form.every and not any(child.tag == "br" for n in nodes for child in n.elements):
        expected.discard(("br", ()))
    simple = all(len(_texts(node)) == 1 for node in nodes)
    changed = {}
    for sample, spots in found.items() if simple else ():
        each = [_values_in(spot, rigid, expected, pattern.form.every) for spot in spots]
        if any(texts is not None for texts in each):
            changed[sample] = [
                spot._replace(node=text)
                for spot, texts in zip(spots, each, strict=True)
                for text in (_texts(spot.node) if texts is None else texts)
            ]
    return changed


def _values_in(spot: Spot, rigid: set[str], expected: set[_Kind], many: bool) -> list[Node] | None:
    """None where the node is a value as it is."""
    node = spot.node
    texts = _texts(node)
    if len(texts) < 2 or spelling_of(plain_text(node)) in rigid:
        return None
    if fitting := [text for text in texts if spelling_of(plain_text(text)) in rigid]:
        return fitting if many or len(fitting) == 1 else []
    own = [text for text in texts if text.parent is node]
    added = [child for child in node.children if child.tag != TEXT and _kind(child) not in expected]
    if many and len(own) > 1 and any(child.tag == "br" for child in added):
        return own
    if node.tag == "td" and node.parent is spot.sample.scope.root:
        added = [child for child in added if child.classes]  # a cell's paragraphs are its value
    if len(own) == 1 and any(
        child.text and _is_attachment(child, spot.sample.scope.root.parent is not None)
        for child in added
    ):
        return own
    return None


def _texts(node: Node) -> list[Node]:
    texts = node.by_tag.get(TEXT, [])
    read = (text for text in texts if text.text.strip() and text.line[1].tag not in UNREAD_TAGS)
    return [text for text in read if text.is_hidden == node.is_hidden]


def _kind(node: Node) -> _Kind:
    return node.tag, tuple(node.classes)


def _amid_text(node: Node) -> list[_Kind]:
    """The kinds of child that stand between two texts of the node, as part of a sentence."""
    places = [child.index for child in node.children if child.tag == TEXT and child.text.strip()]
    between = node.children[places[0] : places[-1]] if places else []
    return [_kind(child) for child in between if child.tag != TEXT]


def _is_attachment(node: Node, in_list: bool) -> bool:
    if node.tag not in _FORMATTING:
        return True
    named = words(" ".join(node.classes))
    if not in_list and not named:
        return node.tag in ("span", "font")
    # Lists are often search results, where a class of any name may mark a search term.
    return not named & _HIGHLIGHTS and bool(named & _BADGES if in_list else named)
