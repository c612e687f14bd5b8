"""A page as wrappers see it."""

from collections.abc import Callable

from logosdb.dom import tree
from logosdb.dom.charsets import python_codec
from logosdb.dom.link_elements import base_url
from logosdb.dom.xhtml import to_xhtml
from logosdb.urls import resolve
from logosdb.wrappers.nodes import Node, lazy

# XSLT 1.0 cannot resolve a URL, so a page's XHTML carries each one resolved, under this prefix.
ABSOLUTE_PREFIX = "data-absolute-"
_URL_ATTRIBUTES = frozenset({"href", "src", "poster", "action", "cite", "data"})
_URL_ENDINGS = ("-src", "-href", "-url", "-original", "-image")


def may_hold_url(attribute: str) -> bool:
    return attribute in _URL_ATTRIBUTES or attribute.endswith(_URL_ENDINGS)


class Page:
    """`content` is a page's source, to be parsed when it is needed, or its tree."""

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
            if may_hold_url(name) and not name.startswith(ABSOLUTE_PREFIX)
        }
