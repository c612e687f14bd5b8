"""Telling a link, a segment or an element from its peers, in terms that outlast an ingest."""

import hashlib
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from logosdb.dom.tree import Element, Node

Fingerprints = list[int | None]
"""The surest first. Two members are counterparts where they have one of these in common."""


class Member(NamedTuple):
    """One of a group of peers, such as the links of a page."""

    key: int
    """A node's id, or a link's order."""
    text: str | None
    """For a person to know it by."""
    content: Hashable
    """Equal for those that only their neighbours and their order tell apart."""
    traits: Sequence[Hashable] = ()
    """Each may outlast a change of the content. It counts where no peer has it too."""


def fingerprints(members: Sequence[Member]) -> list[Fingerprints]:
    """For each of a group, in its order.

    Of two equal links, the second is "the second of two". It has no counterpart in a page that has
    only one, unless that one has its neighbours: a guess would put a user's code on the wrong link.
    """
    own = [_hash(member.content) for member in members]
    before, after = [None, *own], [*own[1:], None]
    columns = [
        _numbered(list(zip(own, before, after, strict=False))),
        _numbered(list(zip(own, after, strict=False))),
        _numbered(list(zip(own, before, strict=False))),
        _numbered(own),
    ]
    for rank in range(max((len(member.traits) for member in members), default=0)):
        traits = [each.traits[rank] if rank < len(each.traits) else None for each in members]
        counts = Counter(traits)
        columns.append([None if it is None or counts[it] > 1 else it for it in traits])
    return [
        [None if key is None else _hash((rank, key)) for rank, key in enumerate(keys)]
        for keys in zip(*columns, strict=True)
    ]


def _numbered(keys: Sequence[Hashable]) -> list[Hashable]:
    counts, seen = Counter(keys), Counter[Hashable]()
    numbered: list[Hashable] = []
    for key in keys:
        seen[key] += 1
        numbered.append((key, seen[key], counts[key]))
    return numbered


def _hash(key: Hashable) -> int:
    """The same in every process and release, for texts, numbers and tuples of them."""
    return int.from_bytes(hashlib.blake2b(ascii(key).encode(), digest_size=7).digest())


def dom_members(root: Element, first_id: int) -> dict[str, list[Member]]:
    """A subgraph's members by label. Its ids follow the root's, in document order."""
    nodes = list(root.walk())
    texts: dict[Node, int] = {}
    for node in reversed(nodes):
        below = tuple(map(texts.get, node.children)) if isinstance(node, Element) else node.text
        texts[node] = _hash(below)
    members: dict[str, list[Member]] = {"Element": [], "Text": []}
    for key, node in enumerate(nodes, first_id):
        if isinstance(node, Element):
            name = node.attributes.get("id")
            traits = (name and (node.tag, name), (node.tag, texts[node]), _start_tag(node))
            content = (_start_tag(node), texts[node])
            members["Element"].append(Member(key, f"<{node.tag}>", content, traits))
        else:
            parent = _start_tag(node.parent or root)
            members["Text"].append(Member(key, node.text, (parent, node.text), (node.text, parent)))
    return members


def _start_tag(element: Element) -> Hashable:
    return element.tag, *element.attributes.items()


def naming_field(records: Sequence[Mapping[str, object]]) -> str | None:
    """The field that most likely names a wrapper's records: the wordiest that no two share.

    A name or a URL is such a field. A price may be, too, but it passes from one product to another.
    """
    letters = {}
    for name in sorted({name for record in records for name in record}):
        values = [str(record.get(name, "")) for record in records]
        count = sum(character.isalpha() for value in values for character in value)
        if len({*values}) == len(values) and count * 2 > sum(map(len, values)):
            letters[name] = count
    return max(letters, key=letters.__getitem__, default=None)
