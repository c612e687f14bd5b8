"""Which pages need a browser. Every page of every site is asked, so most are told by a glance."""

import re
from contextlib import suppress

from selectolax.lexbor import LexborNode, SelectolaxError

from logosdb.dom.encodings import decode, encoding_of
from logosdb.dom.limits import parse_within_limit
from logosdb.dom.link_elements import LINK_SELECTOR, link_address
from logosdb.dom.tree import parse_html
from logosdb.dom.xml_syntax import is_xml
from logosdb.errors import PageLimitError, SourceError
from logosdb.sources.browser.script_menus import has_few_links, lacks_menu, may_lack_menu
from logosdb.sources.documents import Document, Kind, SiteSource
from logosdb.sources.options import SourceOptions

PLACEHOLDER = 60
"""Characters of a text such as "Loading, please wait"."""
_BESIDE_A_MOUNT_POINT = 400
_WITH_MENUS = 1_500
_START_BYTES = 20_000
_MOST_PIECES = 60
"""Links and paragraphs."""

_SCRIPT = re.compile(rb"<script", re.IGNORECASE)
_RUNS = re.compile(rb"<script|\sonload\s*=|\sshadowrootmode\s*=", re.IGNORECASE)
_WAITING = re.compile(r"loading|please wait|\.\.\.|…", re.IGNORECASE)
_ROUTE_LINK = re.compile(rb"""href=["']?#(?:!/|/|!)\w""")
_UNSEEN = re.compile(rb"<(script|style|noscript|template|svg)\b(?:[^<]++|<(?!/\1))*+")
_UNSEEN_TAGS = ["script", "style", "noscript"]
_TAG = re.compile(rb"<[^<>]*+>\s*+")
_PROGRAM = (
    "script:not([type]), script[type=''], script[type=module i], script[type*=javascript i],"
    " script[type*=babel i]"
)
_MOUNT_POINT = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #q-app, #svelte, #swagger-ui, app-root, redoc,"
    " router-view, router-outlet, [ng-view], ng-view, [ui-view], ui-view"
)
_MAIN = "main, [role=main], #main, #content, #view, #outlet"
_TEMPLATE = "a[href], nav, header, footer, aside"
_CONTENT = "h1, h2, h3, img, iframe, video, audio, object, embed, form, input, a[href]"


def check_options(render: str, wait_for: str | None) -> None:
    if render not in ("auto", "always", "never"):
        raise SourceError(f"render is auto, always or never, not {render!r}.")
    if wait_for is None:
        return
    if render == "never":
        raise SourceError("--wait-for is for rendered pages, and --render never has none.")
    try:
        parse_html("").css_first(wait_for)
    except SelectolaxError:
        raise SourceError(f"--wait-for takes a CSS selector, not {wait_for!r}.") from None


def pages_to_render(site: SiteSource, options: SourceOptions) -> list[Document]:
    def is_wanted(page: Document) -> bool:
        with suppress(OSError):  # the pipeline meets the same error, and reports it
            if page.read and not is_xml(page.content_type, page.path):
                return needs_browser(page.read(), page.content_type, options.render)
        return False

    pages = (each for each in site.documents if each.kind is Kind.PAGE)
    return [] if options.render == "never" else list(filter(is_wanted, pages))


def needs_browser(body: bytes, content_type: str | None, render: str) -> bool:
    if render == "always":
        return bool(_RUNS.search(body))
    return render == "auto" and is_shell(body, content_type)


def is_shell(body: bytes, content_type: str | None = None) -> bool:
    """Whether the page leaves its content or its menu to its scripts."""
    if not _SCRIPT.search(body):
        return False
    # What the start of a page has enough of, all of it has.
    start = body[:_START_BYTES]
    for_content = _ROUTE_LINK.search(body) or (_has_few_pieces(start) and _has_little_text(body))
    for_menu = has_few_links(start) and may_lack_menu(body)
    if not (for_content or for_menu):
        return False
    try:
        root = _parse(body, content_type)
    except PageLimitError:
        return False  # The pipeline meets the same limit, and reports it.
    if root.css_first(_PROGRAM) is None:
        return False
    if for_menu and lacks_menu(root):
        return True
    return bool(for_content) and (_has_routes(root) or _lacks_content(root))


def lacks_content(rendered: bytes, served: bytes) -> bool:
    """Whether a page that a browser was given is still the shell that it was."""
    if not _has_little_text(rendered):
        return False
    try:
        root = _parse(rendered, None)
    except PageLimitError:
        return False
    text = own_text(root)
    is_as_before = not text or _WAITING.search(text) or text == own_text(_parse(served, None))
    return bool(is_as_before) and _lacks_content(_parse(rendered, None)) and is_shell(served)


def text_of(root: LexborNode) -> str:
    """Takes what is not shown out of the tree."""
    root.strip_tags(_UNSEEN_TAGS)
    body = root.css_first("body")
    return " ".join(body.text(separator=" ").split()) if body else ""


def own_text(root: LexborNode) -> str:
    """Takes links and menus out of the tree too."""
    for node in reversed(root.css(_TEMPLATE)):
        node.decompose()
    return text_of(root)


def _parse(body: bytes, content_type: str | None) -> LexborNode:
    return parse_within_limit(decode(body, encoding_of(body, content_type)))


def _without_scripts(body: bytes) -> bytes:
    head, *scripts = body.split(b"<script")
    return b"".join([head, *(each.partition(b"</script>")[2] for each in scripts)])


def _has_few_pieces(body: bytes) -> bool:
    markup = _without_scripts(body)
    return markup.count(b"</a>") + markup.count(b"</p>") <= _MOST_PIECES


def _has_little_text(body: bytes) -> bool:
    if not _has_few_pieces(body):
        return False
    return len(_TAG.sub(b"", _UNSEEN.sub(b"", _without_scripts(body).lower()))) < _WITH_MENUS


def _has_routes(root: LexborNode) -> bool:
    """Whether it links to several routes of its own. One `#!more` is as often a button."""
    links = root.css("a[href^='#/'], a[href^='#!']")
    names = {(link.attributes["href"] or "")[1:] for link in links} - {"!"}
    return len(names - {node.id for node in root.css("[id]")}) > 1


def _lacks_content(root: LexborNode) -> bool:
    if (body := root.css_first("body")) is None:
        return False
    has_links = any(link_address(node) for node in root.css(LINK_SELECTOR))
    body.strip_tags(_UNSEEN_TAGS)
    has_mount_point = any(map(_is_vacant, body.css(_MOUNT_POINT)))
    empty = [node for node in body.css(":empty, :blank") if not _length(node) and _is_vacant(node)]
    has_empty_main = any(node in empty for node in body.css(_MAIN))
    has_component = any("-" in (node.tag or "") for node in empty)
    is_bare = not has_links and (_is_vacant(body) or any(node.id for node in empty))
    length = len(own_text(root))
    if has_mount_point:
        return length < _BESIDE_A_MOUNT_POINT
    has_place = has_empty_main or (has_component and body.css_first(_CONTENT) is None)
    return (is_bare or has_place) and length < PLACEHOLDER


def _is_vacant(node: LexborNode) -> bool:
    return _length(node) < PLACEHOLDER and node.css_first(_CONTENT) is None


def _length(node: LexborNode) -> int:
    return len(" ".join(node.text().split()))
