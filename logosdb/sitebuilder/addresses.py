"""Where a stored link or image leads in the built site."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from logosdb.sitebuilder.names import safe_path
from logosdb.sitebuilder.originals import Originals
from logosdb.sitebuilder.plan import Document, Part, Plan
from logosdb.sitebuilder.sanitiser import is_safe_link
from logosdb.store.graph.links import StoredLink, StoredUrl
from logosdb.urls import host_of, is_web, resolve

_SAFE_IN_URL = "/!$&'()*+,=@"
_SCRIPTS = ("javascript:", "vbscript:")


class Address(NamedTuple):
    href: str
    is_missing: bool = False
    """Known to lead nowhere until the user adds a file."""
    label: str | None = None
    """Of the page that it leads to."""


def relative(start: Document, file: str) -> str:
    """An `href` that works wherever the folder is published, and from the disk."""
    here, there = start.file.split("/")[:-1], file.split("/")
    shared = 0
    while shared < min(len(here), len(there) - 1) and here[shared] == there[shared]:
        shared += 1
    return "../" * (len(here) - shared) + quote("/".join(there[shared:]), safe=_SAFE_IN_URL)


def href_of(start: Document, part: Part, fragment: str | None = None) -> str:
    name = part.id if fragment is None else fragment
    mark = "" if name is None else "#" + quote(name, safe=_SAFE_IN_URL + ":?")
    return mark if mark and part.document is start else relative(start, part.document.file) + mark


class Addresses:
    def __init__(self, plan: Plan, urls: Mapping[int, StoredUrl], originals: Originals) -> None:
        self.copies: dict[str, Path | bytes] = {}
        """By their names in the built site, the files to copy, or what is safe of them."""
        self.not_copied: set[str] = set()
        self.broken: set[str] = set()
        """The URLs that led nowhere in the old site too."""
        self.refused: set[str] = set()
        """The URLs whose scheme may start a program."""
        self._states = {resolve(url.url): url.state for url in urls.values()}
        self._plan, self._urls, self._originals = plan, urls, originals
        self._names: dict[str, str | None] = {}

    def of_link(self, start: Document, link: StoredLink) -> Address | None:
        if link.target_id in self._plan.parts:
            part = self._plan.part_with(link.target_id, link.target_anchor)
            if link.target_anchor is not None:
                fragment: str | None = part.anchor(link.target_anchor)
            else:
                fragment = None if part.id else link.fragment
            return Address(href_of(start, part, fragment), label=part.label)
        target = self._urls.get(link.target_id)
        if target is None or (url := resolve(target.url)) is None:
            return None
        if link.type in ("outside", "nonweb") and (as_written := resolve(link.href)):
            if not (is_safe_link(as_written) or as_written.startswith(_SCRIPTS)):
                self.refused.add(as_written)
            return Address(as_written)
        _, mark, fragment = link.href.strip().partition("#")
        address = self.of_file(start, url)
        return address._replace(href=address.href + mark + fragment)

    def of_file(self, start: Document, url: str) -> Address:
        """Its copy; else its place on the old site; else, where that has none, in the folder."""
        path = self._originals.path_of(url) if is_web(url) else None
        if path is None:
            return Address(url)
        if path not in self._names:
            self._names[path] = self._copy(path)
        if name := self._names[path]:
            return Address(relative(start, name))
        state = self._states.get(url)  # none in a site that was stored without its LOADS
        was_broken = state == "broken" if state else self._originals.never_had(path)
        (self.broken if was_broken else self.not_copied).add(url)
        if not host_of(url).endswith(".localhost"):
            return Address(url)
        _, mark, query = url.partition("?")
        return Address((relative(start, path.lstrip("/")) or "./") + mark + query, is_missing=True)

    def _copy(self, path: str) -> str | None:
        wish = safe_path([step for step in path.split("/") if step])
        if (file := self._originals.file(path, wish)) is None:
            return None
        name = self._plan.names.take(wish, path)
        self.copies[name] = file
        return name
