"""A page's own content as the little HTML that Markdown can say, cut at its headings."""

import re
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from selectolax.lexbor import LexborNode

from logosdb.dom.permalinks import is_sign
from logosdb.template.pieces import BLOCKS, HEADINGS, UNSEEN
from logosdb.text.code_blocks import code_of, is_line_number, language_of

# Unicode keeps these for a program's own use. They pass the converter, and `restored` ends them.
_ESCAPE, _BACKSLASH, _ANCHOR = "\ufdd0", "\ufdd1", "\ufdd2"
_UNWANTED = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\xad\ufdd0-\ufdd2]")
# The converter escapes all punctuation or none. This is what could be read as markup in a line.
_MARKUP = re.compile(r"[*`\[\]~]|<(?![\s=\d])|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|!$")
_SUSPECT = re.compile("[*`\\[\\]~<>&_!\\\\\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\xad\ufdd0-\ufdd2]")

_INLINE = frozenset(["b", "del", "em", "i", "q", "s", "strong"])
_CODE = frozenset(["code", "kbd", "samp", "tt"])
_TABLE = frozenset(["caption", "table", "tbody", "td", "tfoot", "th", "thead", "tr"])
_NESTS = frozenset(["blockquote", "li", "ol", "ul"])
_EMBEDDED = frozenset(["audio", "embed", "iframe", "source", "video"])
_SILENT = (UNSEEN - _EMBEDDED) | {"datalist", "input", "rp", "title"}
_COPY = re.compile(r"\bcopy|copied|clipboard", re.IGNORECASE)
_EXPONENT = re.compile(r"[-+−]?\d+|\w")
_DEEPEST = 100
"""The converter drops what lies too deep, so deeper elements give only their text."""
_LONGEST_CELL = 1_500


@dataclass(slots=True)
class Section:
    level: int = 0
    heading: str = ""
    fragment: str | None = None
    html: list[str] = field(default_factory=list)


class _Inside(NamedTuple):
    depth: int = 0
    code: bool = False
    link: bool = False
    heading: bool = False
    grid: bool = False
    nest: bool = False
    """In a list, a quotation, a table or a link, which no section may cut."""


def restored(markdown: str) -> str:
    markdown = re.sub(f"{_ANCHOR}([0-9a-f]*){_ANCHOR}", _anchor, markdown)
    return markdown.replace(_ESCAPE, "\\").replace(_BACKSLASH, "\\\\")


def _anchor(found: re.Match[str]) -> str:
    name = re.sub(r"[^\w.:-]", lambda it: f"&#{ord(it[0])};", bytes.fromhex(found[1]).decode())
    return f'<a id="{name}"></a>'


def escaped(text: str) -> str:
    """As Markdown that shows just this text, on one line."""
    return restored(_protected(_UNWANTED.sub("", " ".join(text.split()))))


def _protected(text: str) -> str:
    return _MARKUP.sub(_ESCAPE + r"\g<0>", text).replace("\\", _BACKSLASH)


@dataclass(slots=True)
class Cleaner:
    """Reads one page."""

    template: Set[int]
    """The `mem_id` of each node to leave out."""
    address: Callable[[str], str | None]
    """Where an `href` or a `src` is to lead, if anywhere."""
    anchors: Set[str]
    """The fragments that links must still find."""
    plain: bool
    _sections: list[Section] = field(default_factory=lambda: [Section()])
    _names: list[str] = field(default_factory=list)
    """The ids since the last text."""

    def sections(self, body: LexborNode) -> list[Section]:
        pending: list[tuple[Iterator[LexborNode], _Inside, str]] = [(iter([body]), _Inside(), "")]
        while pending:
            siblings, inside, end = pending[-1]
            for node in siblings:
                if node.mem_id in self.template:
                    continue
                if node.is_text_node:
                    self._text(node.text_content or "", inside)
                elif node.is_element_node and (opened := self._open(node, inside)):
                    pending.append((node.iter(include_text=True), *opened))
                    break
            else:
                self._write(end)
                pending.pop()
        return self._sections

    def _write(self, html: str) -> None:
        self._sections[-1].html.append(html)

    def _text(self, text: str, inside: _Inside) -> None:
        if self._names and not (text.isspace() or inside.code or inside.link):
            self._write_anchors()
        if _SUSPECT.search(text):
            text = _UNWANTED.sub("", text)
            text = escape(text if self.plain or inside.code else _protected(text), quote=False)
        self._write(text.replace("\n", " "))

    def _write_anchors(self) -> None:
        for name in self._names:
            if name in self.anchors:
                self._write(f"{_ANCHOR}{name.encode().hex()}{_ANCHOR}")
        self._names.clear()

    def _open(self, node: LexborNode, inside: _Inside) -> tuple[_Inside, str] | None:
        """Writes an element's start. Returns its end, unless its children are not to be read."""
        tag, names = node.tag or "", node.attributes
        if name := names.get("id") or (tag == "a" and names.get("name")):
            self._names.append(name)
        if tag == "span":
            return None if names.get("class") == "katex-html" else (inside, "")
        if tag in _SILENT or _is_control(node, tag) or self._wrote_whole(node, tag, inside):
            return None
        if inside.depth > _DEEPEST:
            self._write(" " * (tag in BLOCKS))
            return inside, " " * (tag in BLOCKS)
        if tag == "a":
            return self._link(node, inside)
        if tag in HEADINGS and not inside.nest:
            self._start_section(node, tag)
        if tag in _CODE and not inside.code:
            self._write_anchors()
        written, attributes, within = self._form(node, tag, inside)
        if not written:
            return inside, " " * (tag in ("button", "label", "option"))
        self._write(f"<{written}{attributes}>")
        return within._replace(depth=inside.depth + 1), f"</{written}>"

    def _form(self, node: LexborNode, tag: str, inside: _Inside) -> tuple[str, str, _Inside]:
        """The tag and the attributes to write, and what holds for the children."""
        if tag in _CODE or tag in _INLINE:
            written = "" if inside.code else "code" if tag in _CODE else tag
            return written, "", inside._replace(code=True) if tag in _CODE else inside
        if tag == "table":
            is_grid = _is_grid(node, self.template)
            inside = inside._replace(grid=is_grid, nest=inside.nest or is_grid)
        if tag in _TABLE and inside.grid:
            return tag, _numbers(node, "colspan", "rowspan"), inside
        if tag in _NESTS:
            return tag, _numbers(node, "start"), inside._replace(nest=True)
        if tag in HEADINGS:
            return tag, "", inside._replace(heading=True, nest=True)
        if tag == "sup" and not node.css_first("a") and _EXPONENT.fullmatch(node.text()):
            self._write("^")
        return "p" if tag == "p" else "div" if tag in BLOCKS else "", "", inside

    def _wrote_whole(self, node: LexborNode, tag: str, inside: _Inside) -> bool:
        if tag in ("br", "hr"):
            self._write(f"<{tag}>")
        elif tag in ("pre", "xmp", "listing"):
            self._write_anchors()
            code = escape(_UNWANTED.sub("", code_of(node)), quote=False)
            language = language_of(node)
            attribute = f' class="language-{language}"' if language else ""
            self._write(f"<pre><code{attribute}>{code}</code></pre>" if code.strip() else "")
        elif tag == "img":
            self._image(node, inside)
        elif tag == "math":
            tex = node.css_first("annotation")
            formula = node.attrs.get("alttext") or (tex or node).text()
            self._write(f"<code>{escape(_UNWANTED.sub('', formula))}</code>")
        elif tag == "svg":
            self._text(" ".join(label.text() for label in node.css("text")), inside)
        elif tag in _EMBEDDED and (source := node.attrs.get("src")):
            if not (self.plain or inside.link) and (url := self.address(source)):
                self._write(f' <a href="{escape(url)}">')
                self._text(node.attrs.get("title") or url, inside._replace(link=True))
                self._write("</a> ")
        else:
            return tag == "iframe"
        return True

    def _image(self, node: LexborNode, inside: _Inside) -> None:
        names = node.attributes
        if self.plain or {names.get("width"), names.get("height")} & {"0", "1"}:
            return
        candidates = (names.get("srcset") or "").split()
        source = names.get("data-src") or names.get("src") or "".join(candidates[:1]).rstrip(",")
        alt = " ".join((names.get("alt") or "").split())
        if source and (url := self.address(source)):
            alt = _protected(_UNWANTED.sub("", alt.replace("[", "(").replace("]", ")")))
            self._write(f'<img src="{escape(url)}" alt="{escape(alt)}">')
        else:
            self._text(alt, inside)

    def _link(self, node: LexborNode, inside: _Inside) -> tuple[_Inside, str] | None:
        href = node.attrs.get("href")
        if href is None:
            return inside, ""
        if _is_permalink(node, href):
            return None
        is_bare = self.plain or inside.link or (inside.heading and href.startswith("#"))
        if is_bare or not (url := self.address(href)):
            return inside, ""
        if not inside.code:
            self._write_anchors()
        self._write(f'<a href="{escape(url)}">')
        return inside._replace(depth=inside.depth + 1, link=True, nest=True), "</a>"

    def _start_section(self, heading: LexborNode, tag: str) -> None:
        inner = heading.css_first("[id], a[name]")
        own = inner and (inner.attrs.get("id") or inner.attrs.get("name"))
        name = own or (self._names[-1] if self._names else None)
        text = " ".join(heading.text().split())
        for link in heading.css("a[href]"):
            if _is_permalink(link, link.attrs.get("href") or ""):
                sign = link.text().strip()
                text = text.removesuffix(sign) if text.endswith(sign) else text.removeprefix(sign)
        fragment = quote(name, safe="/:@!$&'*+,;=") if name else None
        self._sections.append(Section(int(tag[1]), text.strip(), fragment))


def _is_permalink(link: LexborNode, href: str) -> bool:
    if "#" not in href:
        return False
    is_named = "headerlink" in (link.attrs.get("class") or "")
    text = link.text().strip()
    return is_named or ((not text or is_sign(text)) and not link.css_first("img"))


def _is_control(node: LexborNode, tag: str) -> bool:
    """A copy button, or the numbers beside a listing. Other buttons may say something."""
    if tag in ("button", "clipboard-copy"):
        text = node.text().strip()
        return len(text.split()) <= 3 and bool(_COPY.search(f"{text} {node.attrs.get('class')}"))
    return tag == "td" and is_line_number(node)


def _numbers(node: LexborNode, *names: str) -> str:
    values = ((name, node.attrs.get(name) or "") for name in names)
    return "".join(f' {name}="{it}"' for name, it in values if it.isdecimal() and len(it) < 4)


def _is_grid(table: LexborNode, template: Set[int]) -> bool:
    """Whether it holds data. One that lays out a page or a listing is read cell by cell."""
    if table.attrs.get("role") == "presentation":
        return False
    below = table.traverse()
    next(below)
    has_head = has_code = False
    for node in below:
        if node.tag == "table" or node.tag in HEADINGS or node.mem_id in template:
            return False
        has_head, has_code = has_head or node.tag == "th", has_code or node.tag == "pre"
    if has_head or has_code:
        return not has_code
    cells = table.css("td")
    is_wide = table.css_first("td + td") is not None
    return is_wide and all(len(cell.text()) <= _LONGEST_CELL for cell in cells)
