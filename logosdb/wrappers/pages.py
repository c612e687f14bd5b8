"""A page as wrappers see it."""

from collections.abc import Callable

from logosdb.dom import tree
from logosdb.dom.charsets import python_codec
from logosdb.dom.link_elements import base_url
from logosdb.dom.tree_source import source_of
from logosdb.dom.xhtml import to_xhtml
from logosdb.urls import resolve
from logosdb.wrappers.images import LAZY_ATTRIBUTES, LAZY_TAGS
from logosdb.wrappers.nodes import Node, lazy
from logosdb.wrappers.spans import fill_rows

# XSLT 1.0 cannot resolve a URL, so a page's XHTML carries each one resolved, under this prefix.
ABSOLUTE_PREFIX = "data-absolute-"
_URL_ATTRIBUTES = frozenset({"href", "src", "poster", "action", "cite", "data", *LAZY_ATTRIBUTES})
_URL_ENDINGS = ("-src", "-href", "-url", "-original", "-image")


def may_hold_url(attribute: str) -> bool:
    return attribute in _URL_ATTRIBUTES or attribute.endswith(_URL_ENDINGS)


class Page:
    """`content` is a page's source, to be parsed when it is needed, or its tree."""

    has_copied_cells = False

    def __init__(
        self, url: str, content: tree.Source | tree.Element, encoding: str = "utf-8"
    ) -> None:
        self.url = url
        self._content = content
        self._encoding = content.encoding if isinstance(content, tree.Source) else encoding

    @lazy
    def root(self) -> Node:
        content = self._content
        return Node(content.parse() if isinstance(content, tree.Source) else content)

    @lazy
    def with_grids(self) -> "Page":
        """The page with each table cell in all the slots that it spans."""
        content = self._content
        source = content if isinstance(content, tree.Source) else source_of(content, self._encoding)
        page, parsed = Page(self.url, content, self._encoding), source.parse()
        page.has_copied_cells, page.root = fill_rows(parsed), Node(parsed)
        return page

    @lazy
    def language(self) -> str:
        """As the page declares it, or else empty."""
        attributes = self.root.attributes
        name = attributes.get("lang") or attributes.get("xml:lang") or ""
        for meta in self.root.by_tag.get("meta", []) if not name else ():
            key = meta.attributes.get("http-equiv") or meta.attributes.get("property", "")
            if key.lower() in ("content-language", "og:locale"):
                name = name or meta.attributes.get("content", "")
        return name.strip().replace("_", "-").lower()

    def release(self) -> None:
        """Free its parsed tree now, so that the next page's fits in. Its nodes are void then."""
        if grids := self.__dict__.pop("with_grids", None):
            grids.release()
        if root := self.__dict__.pop("root", None):
            root.release()

    def absolute(self, address: str) -> str:
        return self._resolver(address) or address

    @lazy
    def _resolver(self) -> Callable[[str], str | None]:
        codec = python_codec(self._encoding)
        assert not isinstance(self.root.source, str)
        base = base_url(self.root.source, self.url, codec)
        return lambda address: resolve(address, base, codec)

    def xhtml(self) -> str:
        content = self._content
        return to_xhtml(content.tree() if isinstance(content, tree.Source) else content, self._urls)

    def _urls(self, element: tree.Element) -> dict[str, str]:
        return {
            ABSOLUTE_PREFIX + name: self.absolute(value)
            for name, value in element.attributes.items()
            if may_hold_url(name) or (element.tag in LAZY_TAGS and name.startswith("data-"))
            if not name.startswith(ABSOLUTE_PREFIX)
        }
