"""A stranger's page, made inert.

Three guards stand, and each alone keeps scripts from running: the markup is rebuilt from a list of
harmless tags and attributes, the reply's policy forbids scripts and other servers, and the frame is
sandboxed. The first also removes what policies do not cover, such as `<link rel=preconnect>`.
"""

from html import escape
from urllib.parse import unquote
from xml.parsers import expat

import nh3

from logosdb.dom.loads import css_loads, srcset_urls
from logosdb.dom.tags import VOID_TAGS
from logosdb.web.page_addresses import Addresses
from logosdb.web.stylesheets import relocated

POLICY = (
    "default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self' data:;"
    " font-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self';"
    " sandbox allow-same-origin"
)

_KEPT_TAGS = """a abbr address article aside b bdi bdo big blockquote br button caption center cite
code col colgroup data dd del details dfn div dl dt em fieldset figcaption figure font footer h1 h2
h3 h4 h5 h6 header hr i img input ins kbd label legend li main mark nav nobr ol p picture pre q rp
rt ruby s samp section small span strike strong style sub summary sup table tbody td tfoot th thead
time tr tt u ul var wbr"""
_KEPT_ATTRIBUTES = """align alt bgcolor border cellpadding cellspacing checked class color colspan
datetime dir face for height hidden id lang media nowrap open placeholder role rowspan size span
start style title type valign value width
cx cy d fill fill-rule points r rx ry stroke stroke-linecap stroke-linejoin stroke-width transform
viewBox x x1 x2 y y1 y2"""
_TAGS = frozenset(_KEPT_TAGS.split())
_SHAPES = frozenset(
    {"svg", "g", "path", "circle", "ellipse", "line", "polygon", "polyline", "rect"}
)
_ATTRIBUTES = frozenset(_KEPT_ATTRIBUTES.split())
_FOR_STYLES = ("data-", "aria-")
_OWN_NAMES = "node href src frame menu target fragment sought marked label pointed"
_OWN_ATTRIBUTES = frozenset(f"data-{name}" for name in _OWN_NAMES.split())
_ABSOLUTE = "data-absolute-"
_FRAMES = frozenset({"frame", "iframe"})
_UNSEEN = _FRAMES | {"script", "title", "noframes", "template", "noembed", "datalist"}
_WITHOUT_A_BOX = frozenset({"html", "head", "body", "meta", "link", "base", "source", "param"})
_AS_BLOCKS = frozenset({"form", "frameset", "hgroup", "menu", "noscript", "option", "search"})

_STYLE = """
:where(html) { color-scheme: light; background: #fff }
:where(a[data-href]) { color: #1a56b8; text-decoration: underline; cursor: pointer }
:where(a[data-frame]) { display: block; margin: 8px 0; padding: 10px; border: 1px dashed #999;
  contain: inline-size; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
:where([data-menu]) { display: inline-block; max-height: 3em; padding: 0 6px; overflow: auto;
  border: 1px solid #bbb; border-radius: 4px; vertical-align: middle }
a[data-frame]::before { content: "Frame: " attr(data-href) }
:where(img:not([src])) { display: inline-block; min-width: 16px; min-height: 16px;
  max-width: 100%; overflow: hidden; background: #8882; color: #666; font-size: 12px }
:where(html.unstyled svg) { max-width: 1.5em; max-height: 1.5em }
:where(html.unstyled img) { max-width: 100% }
:where(html.unstyled body) { font: 15px/1.45 system-ui, sans-serif; margin: 18px;
  overflow-wrap: break-word }
"""


def notice(message: str) -> str:
    return _document(f"<p>{escape(message.encode(errors='replace').decode())}</p>", {})


def inert_html(xhtml: str, addresses: Addresses | None = None, sought: str | None = None) -> str:
    """Each text gets an element of its own, and each node its number in the DOM as `data-node`.

    What links to the address `sought`, or loads it, gets `data-sought`.
    """
    writer = _Writer(addresses or Addresses(), sought and unquote(sought))
    parser = expat.ParserCreate()  # unlike libxml2, it takes any depth
    parser.StartElementHandler = writer.start
    parser.EndElementHandler = writer.end
    parser.CharacterDataHandler = writer.text.append
    parser.CommentHandler = lambda _: writer.end_text()  # a comment parts two texts
    parser.Parse(xhtml, True)
    body = nh3.clean(
        "".join(writer.pieces),
        tags={*_TAGS, *_SHAPES, "stored-text"},
        clean_content_tags={"script"},
        attributes={"*": {*_ATTRIBUTES}, "img": {"src"}},
        generic_attribute_prefixes={*_FOR_STYLES},
        url_schemes={"data"},
        link_rel=None,
    )
    return _document(body, writer.of_outermost)


def _document(body: str, attributes: dict[str, str]) -> str:
    return (
        f'<!doctype html><html{attributes.get("html", "")}><head><meta charset="utf-8">'
        f'<style id="logosdb">{_STYLE}</style></head>'
        f"<body{attributes.get('body', '')}>{body}</body></html>"
    )


class _Writer:
    def __init__(self, addresses: Addresses, sought: str | None) -> None:
        self.pieces: list[str] = []
        self.text: list[str] = []
        self.of_outermost: dict[str, str] = {}
        """The attributes of `html` and `body`."""
        self._addresses, self._sought = addresses, sought
        self._count = 0
        self._open: list[tuple[str, str]] = []
        self._unseen = 0
        self._drawings = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.end_text()
        if not self._unseen and not self._drawings:
            self.pieces.append(self._stand_in(tag, attributes))
        self._drawings += tag == "svg"
        self._unseen += self._is_unseen(tag)
        shown = "" if self._unseen or tag in _WITHOUT_A_BOX else self._shown_tag(tag)
        if shown:
            written = self._written(tag, attributes)
            self.pieces.append(f'<{shown} data-node="{self._count}"{written}>')
        elif tag in ("html", "body"):
            self.of_outermost.setdefault(tag, self._written(tag, attributes))
        self._open.append((tag, shown))
        self._count += 1

    def end(self, _: str) -> None:
        self.end_text()
        tag, shown = self._open.pop()
        self._unseen -= self._is_unseen(tag)
        self._drawings -= tag == "svg"
        if shown and shown not in VOID_TAGS:
            self.pieces.append(f"</{shown}>")

    def end_text(self) -> None:
        if not self.text:
            return
        text = "".join(self.text)
        self.text.clear()
        if self._unseen or self._drawings:
            pass
        elif self._open[-1][0] == "style":
            css = relocated(text, self._addresses.file)
            self.pieces.append(css.replace("<!--", "").replace("<", "\\3c "))
        elif text.strip():
            self.pieces.append(
                f'<stored-text data-node="{self._count}">{escape(text)}</stored-text>'
            )
        else:
            self.pieces.append(text)
        self._count += 1

    def _is_unseen(self, tag: str) -> bool:
        """Of a drawing, only plain shapes stay, which is enough for icons."""
        return tag not in _SHAPES if self._drawings else tag in _UNSEEN

    def _shown_tag(self, tag: str) -> str:
        return tag if tag in _TAGS or self._drawings else "div" if tag in _AS_BLOCKS else "span"

    def _stand_in(self, tag: str, attributes: dict[str, str]) -> str:
        """For a frame, a link; for a stylesheet's `<link>`, an import."""
        if tag in _FRAMES and f"{_ABSOLUTE}src" in attributes:
            link = _as_text(self._link(attributes, "src") | self._if_sought(attributes))
            return f'<a data-node="{self._count}" data-frame{link}></a>'
        relations = attributes.get("rel", "").lower().split() if tag == "link" else []
        if "stylesheet" in relations and not {"alternate", "disabled"} & {*relations, *attributes}:
            media = _as_text({"media": attributes.get("media", "all")})
            return f'<style{media}>@import "{self._file(attributes, "href")}";</style>'
        return ""

    def _written(self, tag: str, attributes: dict[str, str]) -> str:
        kept = {name: value for name, value in attributes.items() if _is_kept(name)}
        if "(" in kept.get("style", ""):
            kept["style"] = relocated(kept["style"], self._addresses.file)
        if tag in ("a", "area") and "href" in attributes:
            kept |= self._link(attributes, "href")
        if tag == "img":
            kept |= self._image(attributes)
        if tag == "a" and "name" in attributes:
            kept.setdefault("id", attributes["name"])  # a link's fragment may name either
        if tag == "input" and kept.get("type", "").lower() in ("password", "file", "image"):
            kept["type"] = "text"
        if tag == "select":
            kept["data-menu"] = ""
        if tag == "details":
            kept["open"] = ""
        return _as_text(kept | self._if_sought(attributes))

    def _link(self, attributes: dict[str, str], name: str) -> dict[str, str]:
        link = {"data-href": attributes.get(_ABSOLUTE + name, attributes[name])}
        if target := self._addresses.links.get(attributes[name]):
            link["data-target"] = target.url
            if target.fragment:
                link["data-fragment"] = target.fragment
        return link

    def _image(self, attributes: dict[str, str]) -> dict[str, str]:
        if attributes.get("src", "").startswith("data:image/"):
            return {"src": attributes["src"]}
        if "src" in attributes:
            absolute = attributes.get(f"{_ABSOLUTE}src", attributes["src"])
            return {"src": self._file(attributes, "src"), "data-src": absolute}
        candidates = _candidates(attributes)
        return {"src": self._addresses.file(candidates[0])} if candidates else {}

    def _file(self, attributes: dict[str, str], name: str) -> str:
        return self._addresses.file(attributes.get(name, ""), attributes.get(_ABSOLUTE + name))

    def _if_sought(self, attributes: dict[str, str]) -> dict[str, str]:
        if not self._sought:
            return {}
        named = [
            *(
                self._addresses.names(attributes[name], attributes.get(_ABSOLUTE + name))
                for name in ("href", "src", "poster", "data")
                if name in attributes
            ),
            *map(self._addresses.names, _candidates(attributes)),
            *(self._addresses.names(it.href) for it in css_loads(attributes.get("style", ""))),
        ]
        return {"data-sought": ""} if any(self._sought in names for names in named) else {}


def _is_kept(name: str) -> bool:
    is_own = name in _OWN_ATTRIBUTES or name.startswith(_ABSOLUTE)
    return name in _ATTRIBUTES or (name.startswith(_FOR_STYLES) and not is_own)


def _candidates(attributes: dict[str, str]) -> list[str]:
    return srcset_urls(attributes.get("srcset", ""))


def _as_text(attributes: dict[str, str]) -> str:
    return "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
