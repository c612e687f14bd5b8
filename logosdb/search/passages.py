"""A page's own content as passages: its sections, with the long ones cut into pieces."""

import re
from dataclasses import dataclass, field, replace

from selectolax.lexbor import LexborNode

from logosdb.dom.permalinks import without_sign
from logosdb.template.pieces import BLOCKS, UNSEEN

LONGEST = 1_500
"""Characters. Words that are further apart than this say little about each other."""

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LONGEST_NAME = 200
_NAMES = "dt, dfn, caption, td:first-child, th:first-child"
_STRESSED = "em, strong, b, i"
_MARKED = f"{', '.join(_HEADINGS)}, dl, {_NAMES}, {_STRESSED}, [id], a[name], a[href]"
# Noncharacters, which no text should hold.
_MARK = re.compile("\ufdd0(\\d{1,9})\ufdd1")
_SENTENCE_END = re.compile(r".*[.!?。]\s?|.*\s", re.DOTALL)


@dataclass(slots=True)
class Passage:
    fragment: str | None = None
    heading: str | None = None
    opens_section: bool = True
    text: str = ""
    defined: list[str] = field(default_factory=list)
    stressed: list[str] = field(default_factory=list)
    links: list[tuple[str, str]] = field(default_factory=list)
    """Each `href`, with its text."""
    anchors: list[str] = field(default_factory=list)
    """The names by which a link can point into it."""


@dataclass(frozen=True, slots=True)
class _Element:
    tag: str
    anchor: str | None = None
    text: str = ""
    href: str | None = None


def passages_of(body: LexborNode) -> list[Passage]:
    """`body` has lost its template, and is changed further."""
    body.strip_tags(list(UNSEEN))
    for button in reversed(body.css("pre button, pre + button, button:has(+ pre)")):  # "Copy"
        button.decompose()
    for block in body.css(", ".join(BLOCKS - {"body"})):
        block.insert_before(" ")
        block.insert_after(" ")
    # Marks in the text let the parser do the walk, which is many times quicker.
    nodes = list({node.mem_id: node for node in body.css(_MARKED) if node.tag != "body"}.values())
    elements = [*map(_element, nodes), _Element("/dl")]
    for number, node in enumerate(nodes):
        node.insert_before(f"\ufdd0{number}\ufdd1")
        if node.tag == "dl":
            node.insert_after(f"\ufdd0{len(nodes)}\ufdd1")
    first, *rest = _MARK.split(body.text())
    outline = _Outline()
    outline.add_text(first)
    for mark, text in zip(rest[::2], rest[1::2], strict=True):
        if int(mark) < len(elements):
            outline.add(elements[int(mark)])
        outline.add_text(text)
    return outline.finished()


def _element(node: LexborNode) -> _Element:
    tag, attributes = node.tag or "", node.attributes
    anchor = _anchor(node)
    if tag in _HEADINGS or tag == "dt":
        inner = map(_anchor, node.css("[id], a[name]"))
        anchor = anchor or next(filter(None, inner), None)
    elif tag not in ("a", "dfn", "caption", "td", "th", "em", "strong", "b", "i"):
        return _Element(tag, anchor)
    text = without_sign(" ".join(node.text().split()))[:_LONGEST_NAME]
    return _Element(tag, anchor, text, attributes.get("href") if tag == "a" else None)


def _anchor(node: LexborNode) -> str | None:
    return node.id or (node.attributes.get("name") if node.tag == "a" else None) or None


class _Outline:
    def __init__(self) -> None:
        self._passages = [Passage()]
        self._around_lists: list[Passage] = []
        self._anchors: list[str] = []
        """Those met since the last word, which belong to whatever comes next."""

    def add(self, element: _Element) -> None:
        tag, text = element.tag, element.text
        self._anchors += filter(None, [element.anchor])
        if text and (tag in _HEADINGS or (tag == "dt" and element.anchor)):
            fragment = element.anchor or (self._anchors[-1] if self._anchors else None)
            self._passages.append(Passage(fragment, text, opens_section=tag != "dt"))
        last = self._passages[-1]
        if tag == "dl":
            self._around_lists.append(last)
        elif tag == "/dl" and self._around_lists:
            if (section := self._around_lists.pop()).heading != last.heading:
                self._go_on_with(section)
        elif not text or tag in _HEADINGS:
            return
        elif tag == "a":
            last.links += [(element.href, text)] if element.href else []
        else:
            (last.stressed if tag in ("em", "strong", "b", "i") else last.defined).append(text)

    def add_text(self, text: str) -> None:
        if not text or text.isspace():
            self._passages[-1].text += text[:1]
            return
        self._passages[-1].anchors += self._anchors
        self._anchors = []
        text, start = (
            f"{' ' * text[0].isspace()}{' '.join(text.split())}{' ' * text[-1].isspace()}",
            0,
        )
        while len(text) - start > (room := LONGEST - len(self._passages[-1].text)):
            end = _SENTENCE_END.match(text, start, start + max(room, 0))
            if not end and room < LONGEST / 2:  # the sentence or word is let end
                end = _SENTENCE_END.match(text, start, start + LONGEST // 2)
                if len(text) - start < LONGEST / 10:
                    break
            stop = end.end() if end else start + LONGEST // 2
            self._passages[-1].text += text[start:stop]
            self._go_on_with(self._passages[-1])
            start = stop
        self._passages[-1].text += text[start:]

    def _go_on_with(self, section: Passage) -> None:
        self._passages.append(Passage(section.fragment, section.heading, opens_section=False))

    def finished(self) -> list[Passage]:
        tidy = (replace(it, text=" ".join(it.text.split())) for it in self._passages)
        return [passage for passage in tidy if passage.text] or [Passage()]
