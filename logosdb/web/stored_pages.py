"""A stranger's page, made inert.

Three guards stand, and each alone keeps scripts from running: the markup is rebuilt from a list of
harmless tags and attributes, the reply's policy forbids every request, and the frame is sandboxed.
The first also removes what policies do not cover, such as `<link rel=preconnect>` and links.
"""

from html import escape
from xml.parsers import expat

import nh3

import logosdb
from logosdb.dom.tags import VOID_TAGS

POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none';"
    " form-action 'none'; frame-ancestors 'self'; sandbox allow-same-origin"
)

_KEPT_TAGS = """a abbr address article aside b bdi bdo big blockquote br button caption center cite
code col colgroup data dd del details dfn div dl dt em fieldset figcaption figure font footer h1 h2
h3 h4 h5 h6 header hr i img ins kbd label legend li main mark nav nobr ol p pre q rp rt ruby s samp
section small span strike strong style sub summary sup table tbody td tfoot th thead time tr tt u ul
var wbr"""
_KEPT_ATTRIBUTES = """align alt bgcolor border cellpadding cellspacing class color colspan datetime
dir face height hidden id lang nowrap open rowspan size span start style title valign width"""
_TAGS = frozenset(_KEPT_TAGS.split())
_ATTRIBUTES = frozenset(_KEPT_ATTRIBUTES.split())
_FRAMES = frozenset({"frame", "iframe"})
_UNSEEN = _FRAMES | {"script", "title", "noframes", "template", "svg", "noembed", "datalist"}
_WITHOUT_A_BOX = frozenset({"html", "head", "body", "meta", "link", "base", "source", "param"})
_AS_BLOCKS = frozenset({"form", "frameset", "hgroup", "menu", "noscript", "option", "search"})
_OWN_ATTRIBUTES = frozenset({"data-node", "data-href", "data-src", "data-frame", "data-menu"})

_STYLE = """
html { color-scheme: light; background: #fff }
body { font: 15px/1.45 system-ui, sans-serif; margin: 18px; overflow-wrap: break-word }
:where(a[data-href]) { color: #1a56b8; text-decoration: underline; cursor: pointer }
:where(a[data-frame]) { display: block; margin: 8px 0; padding: 10px; border: 1px dashed #999;
  contain: inline-size; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
:where([data-menu]) { display: inline-block; max-height: 3em; padding: 0 6px; overflow: auto;
  border: 1px solid #bbb; border-radius: 4px; vertical-align: middle }
a[data-frame]::before { content: "Frame: " attr(data-href) }
:where(img:not([src])) { display: inline-block; min-width: 16px; min-height: 16px;
  max-width: 100%; overflow: hidden; background: #8882; color: #666; font-size: 12px }
"""


def inert_page(site: str, page: str, db: logosdb.Database) -> str:
    return inert_html(db.site(site).xhtml(page))


def notice(message: str) -> str:
    return _document(f"<p>{escape(message.encode(errors='replace').decode())}</p>")


def inert_html(xhtml: str) -> str:
    """Each text gets an element of its own, and each node its number in the DOM as `data-node`."""
    writer = _Writer()
    parser = expat.ParserCreate()  # unlike libxml2, it takes any depth
    parser.StartElementHandler = writer.start
    parser.EndElementHandler = writer.end
    parser.CharacterDataHandler = writer.text.append
    parser.CommentHandler = lambda _: writer.end_text()  # a comment parts two texts
    parser.Parse(xhtml, True)
    body = nh3.clean(
        "".join(writer.pieces),
        tags={*_TAGS, "stored-text"},
        clean_content_tags={"script"},
        attributes={"*": {*_ATTRIBUTES, *_OWN_ATTRIBUTES}, "img": {"src"}},
        url_schemes={"data"},
        url_relative="deny",
        link_rel=None,
    )
    return _document(body, writer.body_attributes)


def _document(body: str, body_attributes: str = "") -> str:
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><style>{_STYLE}</style></head>'
        f"<body{body_attributes}>{body}</body></html>"
    )


class _Writer:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.text: list[str] = []
        self.body_attributes = ""
        self._count = 0
        self._open: list[tuple[str, str]] = []
        self._unseen = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.end_text()
        if tag in _FRAMES and not self._unseen and "data-absolute-src" in attributes:
            address = escape(attributes["data-absolute-src"])
            self.pieces.append(
                f'<a data-node="{self._count}" data-frame data-href="{address}"></a>'
            )
        self._unseen += tag in _UNSEEN
        shown = "" if self._unseen or tag in _WITHOUT_A_BOX else _shown_tag(tag)
        if shown:
            self.pieces.append(f'<{shown} data-node="{self._count}"{_written(tag, attributes)}>')
        elif tag == "body":
            self.body_attributes = _written(tag, attributes)
        self._open.append((tag, shown))
        self._count += 1

    def end(self, _: str) -> None:
        self.end_text()
        tag, shown = self._open.pop()
        self._unseen -= tag in _UNSEEN
        if shown and shown not in VOID_TAGS:
            self.pieces.append(f"</{shown}>")

    def end_text(self) -> None:
        if not self.text:
            return
        text = "".join(self.text)
        self.text.clear()
        if self._unseen:
            pass
        elif self._open[-1][0] == "style":
            self.pieces.append(text.replace("<!--", "").replace("<", "\\3c "))
        elif text.strip():
            self.pieces.append(
                f'<stored-text data-node="{self._count}">{escape(text)}</stored-text>'
            )
        else:
            self.pieces.append(text)
        self._count += 1


def _shown_tag(tag: str) -> str:
    return tag if tag in _TAGS else "div" if tag in _AS_BLOCKS else "span"


def _written(tag: str, attributes: dict[str, str]) -> str:
    kept = {name: value for name, value in attributes.items() if name in _ATTRIBUTES}
    if tag == "a" and "href" in attributes:
        kept["data-href"] = attributes.get("data-absolute-href", "")
    if tag == "img" and "src" in attributes:
        if attributes["src"].startswith("data:image/"):
            kept["src"] = attributes["src"]
        else:
            kept["data-src"] = attributes.get("data-absolute-src", "")
    if tag == "a" and "name" in attributes:
        kept.setdefault("id", attributes["name"])  # a link's fragment may name either
    if tag == "select":
        kept["data-menu"] = ""
    if tag == "details":
        kept["open"] = ""
    return "".join(f' {name}="{escape(value)}"' for name, value in kept.items())
