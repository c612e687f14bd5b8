"""The rule for the records of list pages, from the nodes of a few."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import islice

from logosdb.dom.xhtml import xml_text
from logosdb.wrappers.conditions import on_page
from logosdb.wrappers.default.descriptions import (
    LABEL_TESTS,
    NAME_TESTS,
    PLACE_TESTS,
    Description,
    generalize,
)
from logosdb.wrappers.default.evidence import Evidence
from logosdb.wrappers.default.leads import lead_before, row_after
from logosdb.wrappers.default.names import is_advert, is_aside, is_aside_name, stable_prefix
from logosdb.wrappers.default.samples import Form, Sample, Spot
from logosdb.wrappers.default.shapes import kinds, overlap, same_kind, shape
from logosdb.wrappers.matcher import Matcher, Scope
from logosdb.wrappers.nodes import TEXT, Node
from logosdb.wrappers.pages import Page
from logosdb.wrappers.peers import numberless, spread_out
from logosdb_schema.wrapper_rules import MAX_LEVEL, Condition, Reading, RecordRule, Rule

_NEAR_LEVELS = 3
_MOST_PER_PAGE = 150
_MOST_DENIED = 20
_MOST_INSIDE = 15
_MOST_WAYS = 4

_Fields = Callable[[Node], list[Node]]


class ListLearner:
    """Finds the examples' peers on each page, and then rules that select just those."""

    def __init__(self, records: Sequence[Node], spread: bool, urls: Sequence[str]) -> None:
        self._urls = set(map(numberless, urls))
        self._records = records
        self._spread = spread
        self._has_rejected = False
        self._visible = not any(node.is_hidden for node in records)
        self._shapes = [shape(node) for node in self._records]
        self._kinds = frozenset.intersection(*(kinds(node) for node in self._records))
        self._known = {name for node in self._records for n in node.line for name in n.classes}
        self._peers: dict[Page, list[Node]] = {}
        self._models = list(records)
        """The examples, and a record of each other container that continues their list."""

    def peers(self, page: Page) -> list[Node]:
        """The page's nodes that stand where the examples stand, and are built like them."""
        tags = {node.tag for node in self._records}
        found = [node for tag in sorted(tags) for node in _with_tag(page, tag, self._visible)]
        closeness = {
            node: max(_closeness(node, record) for record in self._models) for node in found
        }
        # Look-alikes in another part of a page, such as a side bar, are not of its list.
        best = max([1, *closeness.values()])
        if self._kinds and best not in closeness.values() and numberless(page.url) in self._urls:
            # On a further page of the list, the containers may be named after its search.
            closeness = {n: int(any(_same_tags(n, r) for r in self._records)) for n in found}
        peers = [n for n in found if closeness[n] == best and self._is_alike(n)]
        given = [node for node in self._records if node.line[-1] is page.root]
        peers = _without_boxes(sorted({*peers, *given}, key=lambda node: node.order), given)
        self._peers[page] = peers if self._spread or not peers else self._continued(peers, given)
        return self._peers[page]

    def _continued(self, peers: list[Node], given: list[Node]) -> list[Node]:
        """With the rest of the list, if the examples fill their box."""
        row = row_after(peers[-1]) if {*peers} == {*given} else []
        after = list(filter(self._is_alike, row))
        if len(after) < len(peers):
            return peers
        self._models.append(after[0])
        return [*peers, *after]

    def add_leads(self) -> None:
        """To the peers of all pages. A place that holds several on some page is another list's."""
        for peers in self._peers.values() if not self._spread else ():
            lead = lead_before(peers[0]) if peers else None
            if not lead or any(_says_the_same(lead, peer) for peer in peers):
                continue
            each = (_with_tag(page, lead.tag, self._visible) for page in self._peers)
            counts = (
                sum(same_kind(n, lead) and _closeness(n, lead) == 2 for n in nodes)
                for nodes in each
            )
            if self._is_alike(lead) and all(count <= 1 for count in counts):
                peers.insert(0, lead)
                self._models.append(lead)

    @property
    def is_named(self) -> bool:
        return bool(self._kinds)

    def is_in_doubt(self, page: Page) -> bool:
        """Whether only plain tags, which any list may have, speak for the page's records."""
        return not self.is_named and numberless(page.url) not in self._urls

    def reject(self, page: Page) -> None:
        """Note that the page has no records, whatever it has that looks like them."""
        self._peers[page] = []
        self._has_rejected = True

    def rule(self, fields_in: _Fields, usual: int) -> RecordRule:
        """`fields_in` finds the fields in a node, and `usual` counts those that all examples have.

        To select a node with none does no harm. One with few, and no class to vouch for it, is
        no record.
        """
        if not self._spread:
            for page, found in self._peers.items():
                self._peers[page] = _without_repeats(found, self._records, fields_in)
        groups: dict[str, list[Spot]] = {}
        peers = {node for found in self._peers.values() for node in found}
        for page, found in self._peers.items():
            for node in spread_out(found, _MOST_PER_PAGE):
                least = 1 if self._kinds and self._kinds <= kinds(node) else max(usual / 2, 1)
                if node in self._records or self._spread or len(fields_in(node)) >= least:
                    groups.setdefault(node.tag, []).append(_spot(page, node))
                else:
                    peers.remove(node)

        def is_stray(node: Node) -> bool:
            return node not in peers and (self._spread or bool(fields_in(node)))

        rules: list[Rule] = []
        strays: set[Node] = set()
        for group in groups.values():
            joint = [self._rule(group, is_stray)]
            places = self._by_place(group) if joint[0][1] else []
            parts = [self._rule(place, is_stray) for place in places] if places[1:] else joint
            best = min(joint, parts, key=lambda pairs: sum(len(left) for _, left in pairs))
            rules += [rule for rule, _ in best]
            strays.update(*(left for _, left in best))
        ways = _ways_to_fields(peers, strays, fields_in) if strays and not self._spread else ()
        return RecordRule(rules=tuple(dict.fromkeys(rules)), landmarks=ways, needed=int(bool(ways)))

    def _by_place(self, group: list[Spot]) -> list[list[Spot]]:
        places: dict[Node, list[Spot]] = {}
        for spot in group:
            node = spot.node
            model = max(self._models, key=lambda m: (same_kind(node, m), _closeness(node, m)))
            places.setdefault(model, []).append(spot)
        return list(places.values())

    def _is_alike(self, node: Node) -> bool:
        if node.tag == TEXT:
            return _next_tag(node) in {"", *map(_next_tag, self._records)}
        if any(is_advert(name) and name not in self._known for name in node.classes):
            return False
        if self._kinds and self._kinds <= kinds(node):
            return True
        if self._is_other_row(node):
            return False
        own = shape(node)
        alike = max(overlap(own, other) for other in self._shapes)
        if any(same_kind(node, record) for record in self._records):
            if self._spread and not self._kinds:
                return alike >= 0.5 and self._begins_a_run(node, alike)
            return alike >= 0.4 or not all(self._shapes)
        if is_aside(node) and not any(map(is_aside, self._records)):
            return False
        # Of another class, it is a record of another kind if it has the examples' tags.
        tags = [{kind for kind in other if not kind[2]} for other in self._shapes]
        has_tags = any(len(some) >= 3 and len(some & own) >= 0.8 * len(some) for some in tags)
        return (alike >= 0.7 and len(own) >= 3) or (has_tags and not self._spread)

    def _is_other_row(self, node: Node) -> bool:
        """A row with few cells; or the first, if unlike the examples it is bold or has no digit."""
        if node.tag != "tr":
            return False
        if 2 * _cells(node) <= min(map(_cells, self._records)):
            return True
        if node.previous or not all(record.previous for record in self._records):
            return False
        numbered = all(any(map(str.isdigit, record.text)) for record in self._records)
        is_bold = _is_bold(node) and not any(map(_is_bold, self._records))
        return is_bold or (numbered and not any(map(str.isdigit, node.text)))

    def _begins_a_run(self, node: Node, alike: float) -> bool:
        """A record's other siblings may have the same tag as the first, as in pairs of rows."""
        followers = [
            r.next
            for r in self._records
            if r.next and r.next.tag == node.tag and r.next not in self._records
        ]
        return all(alike > overlap(shape(node), shape(follower)) for follower in followers)

    def _rule(self, group: list[Spot], is_stray: Callable[[Node], bool]) -> tuple[Rule, list[Node]]:
        """With the strays that it cannot leave out."""
        conditions = self._shared(group)
        form = Form(group[0].target, "inside", Reading(), every=True, visible=self._visible)
        essential = _essential(conditions)
        matcher = Matcher(form.rule(essential), blank=True)
        strays = [
            _spot(page, node)
            for page in self._peers
            for node in matcher.matches(Scope(page.root))
            if is_stray(node)
        ]
        for stray in strays[:_MOST_DENIED]:
            conditions |= _denials(stray, group)
        evidence = Evidence(conditions)
        kept = evidence.mask_of(essential)
        masks = {stray.node: evidence.mask(stray) for stray in strays}
        chosen = evidence.fewest(kept, set(masks.values()))
        left = [node for node, mask in masks.items() if mask == evidence.all]
        return form.rule(evidence.description(chosen)), left

    def _shared(self, group: list[Spot]) -> Description:
        examples = [spot for spot in group if spot.node in self._records] or group[:1]
        conditions = reduce(generalize, (spot.describe() for spot in examples))
        conditions = {c: s for c, s in conditions.items() if self._may_define_a_record(c)}
        conditions |= _contents(examples[0].node)
        if self._has_rejected:
            conditions |= _headlines(examples[0].node)
        for spot in group:
            conditions = spot.held(conditions)
        return conditions

    def _may_define_a_record(self, condition: Condition) -> bool:
        """A record's words and its place in the list are accidents, even if all seen share them."""
        if condition.test in ("contains", "before", "opens"):
            return condition[:2] == (0, "contains") and not any(map(str.isalnum, condition.value))
        if condition.level or condition.test not in LABEL_TESTS | PLACE_TESTS | {"previous_class"}:
            return True
        return condition.test == "heading" or (
            self._spread and condition.test in ("previous", "next")
        )


def _ways_to_fields(peers: set[Node], strays: set[Node], fields_in: _Fields) -> tuple[Rule, ...]:
    """The tags from a record down to its first field. A box around records has a longer way."""

    def way(record: Node) -> tuple[str, ...]:
        line = next(iter(fields_in(record)), record).line
        return tuple(n.tag for n in line[: line.index(record)] if n.tag != TEXT)

    ways = sorted(set(map(way, peers)))
    if len(ways) > _MOST_WAYS or not all(0 < len(tags) < MAX_LEVEL for tags in ways):
        return ()
    rules = tuple(
        Form("element", "inside", Reading()).rule(
            [
                *(Condition(n, "tag", tag) for n, tag in enumerate(tags)),
                Condition(len(tags), "record"),
            ]
        )
        for tags in ways
    )
    matchers = [Matcher(rule, blank=True) for rule in rules]
    helps = any(not any(m.first(Scope(stray)) for m in matchers) for stray in strays)
    return rules if helps else ()


def _without_boxes(peers: list[Node], given: list[Node]) -> list[Node]:
    """Of two that are one inside the other, one is the record. A reply may lie within its post."""
    known = set(peers)
    twins = [
        (node, box)
        for node in peers
        for box in node.line[1:4]
        if box in known and (box.text == node.text or not same_kind(box, node))
    ]
    dropped = {node if box in given else box for node, box in twins} - set(given)
    return [node for node in peers if node not in dropped]


def _without_repeats(peers: list[Node], given: Sequence[Node], fields_in: _Fields) -> list[Node]:
    """Without a box that shows a few of the list's records again, such as the top results."""

    def texts_in(node: Node) -> tuple[str, ...]:
        return tuple(field.text for field in fields_in(node))

    boxes: dict[Node | None, list[Node]] = {}
    for node in peers:
        boxes.setdefault(node.parent, []).append(node)
    longest = max(boxes.values(), key=len, default=[])
    texts = {texts_in(node) for node in longest} if len(boxes) > 1 else set()
    repeats = {
        parent
        for parent, box in boxes.items()
        if 2 * len(box) < len(longest)
        and not any(node in given for node in box)
        and all(len(own := texts_in(node)) > 1 and own in texts for node in box)
    }
    return [node for node in peers if node.parent not in repeats]


def _says_the_same(one: Node, other: Node) -> bool:
    return bool(other.text) and (one.text in other.text or other.text in one.text)


def _is_bold(row: Node) -> bool:
    texts = (text for text in row.by_tag.get(TEXT, ()) if text.text.strip())
    ways = (text.line[1 : text.depth - row.depth] for text in texts)
    return all(any(above.tag in ("b", "strong", "th") for above in way) for way in ways)


def _cells(row: Node) -> int:
    return sum(child.tag != TEXT for child in row.children)


def _spot(page: Page, node: Node) -> Spot:
    return Spot(Sample(page, Scope(page.root)), node, "inside")


def _with_tag(page: Page, tag: str, visible: bool) -> Iterator[Node]:
    form = Form("text" if tag == TEXT else "element", "inside", Reading(), True, visible=visible)
    conditions = [] if tag == TEXT else [Condition(0, "tag", tag)]
    return Matcher(form.rule(conditions), blank=tag != TEXT).matches(Scope(page.root))


def _closeness(node: Node, record: Node) -> int:
    """2 if all their ancestors are of a kind, 1 if the nearest are, else 0."""
    if node.tag != record.tag:
        return 0
    pairs = list(zip(node.line[1:], record.line[1:], strict=False))
    named = bool(kinds(node) & kinds(record))
    for level, (mine, theirs) in enumerate(pairs):
        if mine is theirs:
            return 2
        if mine.tag == theirs.tag in ("body", "html"):
            continue
        if is_aside(mine) and not is_aside(theirs):
            return 0
        if not _same_container(mine, theirs, strictly=not named or level > _NEAR_LEVELS):
            return int(level >= (1 if named else _NEAR_LEVELS))
    return 2 if len(node.line) == len(record.line) else 1


def _same_tags(node: Node, record: Node) -> bool:
    same = [above.tag for above in node.line] == [above.tag for above in record.line]
    return same and sum(map(is_aside, node.line)) <= sum(map(is_aside, record.line))


def _same_container(one: Node, other: Node, *, strictly: bool) -> bool:
    if not same_kind(one, other):
        return False
    ids = {stable_prefix(name := node.attributes.get("id", "")) or name for node in (one, other)}
    return len(ids) == 1 or bool(kinds(one)) or not strictly


def _next_tag(node: Node) -> str:
    return node.next.tag if node.next else ""


def _contents(node: Node) -> Description:
    """What is inside a node: enough to tell a record from a header, a spacer or its second row."""
    found = {Condition(0, "children", number=count): 0.62 - count / 50 for count in (2, 3, 4)}
    for below in node.elements[1:_MOST_INSIDE]:
        found[Condition(0, "descendant", below.tag)] = 0.65
        found |= {Condition(0, "descendant_class", name): 0.75 for name in below.classes[:2]}
    return {c: strength for c, strength in found.items() if xml_text(c.value) == c.value}


def _headlines(node: Node) -> Description:
    """What the page is called: all that tells its list from one with the same tags elsewhere."""
    found: Description = {}
    for tag in ("title", "h1", "h2"):
        for element in islice(on_page(node, tag), 2):
            start = re.split(r"\d|[-|:–] ", element.text[:60])[0].strip()
            if start and start.isprintable():
                found[Condition(0, "headline", start, tag)] = 0.8
    return found


def _denials(stray: Spot, group: list[Spot]) -> Description:
    """What the stray is and no record is: by its classes, contents and place."""
    node = stray.node
    found = {c: strength / 3 for c, strength in _contents(node).items() if c.test != "children"}
    found[Condition(0, "previous", number=1)] = 0.25
    for level, above in enumerate(node.line[:-1][:6]):
        for name in above.classes:
            strength = 3.5 if is_aside_name(name) else 0.7
            found[Condition(level, "class", name)] = strength * 0.9**level
    conditions = {c._replace(negated=True): strength for c, strength in found.items()}
    for spot in group:
        conditions = spot.held(conditions)
    return conditions


def _essential(conditions: Description) -> list[Condition]:
    """The record's tag and name, and its nearest named container, which keep other lists out."""
    ranked = sorted((c for c in conditions if not c.negated), key=lambda c: -conditions[c])
    own = [c for c in ranked if c.test in NAME_TESTS and not c.level and conditions[c] >= 1.4]
    around = [
        c for c in ranked if c.test in NAME_TESTS and 0 < c.level <= 2 and conditions[c] >= 1.2
    ]
    around += [c for c in ranked if c.test.startswith("inside")]
    return [*(c for c in conditions if c.test == "tag" and c.level <= 1), *own[:1], *around[:1]]
