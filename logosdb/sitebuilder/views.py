"""What the templates are given. The manual promises these names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from markupsafe import Markup as Html

from logosdb.sitebuilder.addresses import Address, Addresses, href_of, relative
from logosdb.sitebuilder.labels import shortened
from logosdb.sitebuilder.markup import Markup, Rewriting, plain_address
from logosdb.sitebuilder.navigation import Link, breadcrumbs, link_to, menu
from logosdb.sitebuilder.old_site import OldPage, OldSite
from logosdb.sitebuilder.own_content import OwnContent
from logosdb.sitebuilder.plan import Document, Part, Plan
from logosdb.sitebuilder.sanitiser import is_safe_link
from logosdb.store.graph.links import StoredLink
from logosdb.urls import resolve, without_fragment

_SHOWN_IN_PLACE = ("frame", "meta")


class SiteView(NamedTuple):
    name: str
    title: str
    home: str
    top: str
    """The way from the page up to the folder: empty, or `../` some times."""
    menu: Sequence[Link]


class SectionView(NamedTuple):
    id: str | None
    label: str
    level: int
    has_heading: bool
    language: str | None
    html: Html


@dataclass(slots=True)
class PageView:
    file: str
    title: str
    label: str
    is_home: bool
    parent: Link | None
    breadcrumbs: list[Link]
    children: list[Link]
    language: str | None = None
    description: str | None = None
    redirect: str | None = None
    sections: list[SectionView] = field(default_factory=list)
    contents: list[Link] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)


class Views:
    def __init__(self, site: OldSite, plan: Plan, addresses: Addresses) -> None:
        self._site, self._plan, self._addresses = site, plan, addresses
        self._home = plan.documents[0]

    def site(self, document: Document, name: str, title: str) -> SiteView:
        home, top = relative(document, self._home.file), "../" * document.file.count("/")
        return SiteView(name, title, home, top, menu(document, self._home))

    def pages(self) -> Iterator[tuple[Document, PageView]]:
        wanted = [part.page for document in self._plan.documents for part in document.parts]
        # The parts of one page follow each other, so each page is read once.
        stream = self._site.read(list(dict.fromkeys(wanted)))
        page, old = next(stream)
        for document in self._plan.documents:
            view = self._frame(document)
            for part in document.parts:
                if part.page is not page:
                    page, old = next(stream)
                self._add(view, part, old)
            yield document, view

    def _frame(self, document: Document) -> PageView:
        first = document.parts[0]
        is_whole_page = self._plan.parts[first.page.id] is first
        return PageView(
            file=document.file,
            title=(is_whole_page and first.page.title) or document.label,
            label=document.label,
            is_home=document is self._home,
            parent=link_to(document, document.parent) if document.parent else None,
            breadcrumbs=breadcrumbs(document, self._home),
            children=[link_to(document, child) for child in document.children],
            contents=_contents(document),
        )

    def _add(self, view: PageView, part: Part, old: OldPage) -> None:
        document, by_href = part.document, {link.href: link for link in old.links}
        shown: set[str] = set()

        def link(href: str) -> Address | None:
            shown.add(href)
            return self._addresses.of_link(document, by_href[href]) if href in by_href else None

        def file(source: str) -> Address | None:
            url = resolve(source, old.base)
            return self._addresses.of_file(document, without_fragment(url)) if url else None

        content = OwnContent(old.nodes, part.nodes)
        fragments = frozenset(self._site.linked_fragments.get(part.page.id, ()))
        markup = Markup(content, part, Rewriting(link, file, fragments))
        html = Html(markup.html())
        language = old.nodes.tree.attributes.get("lang") or None
        view.sections.append(
            SectionView(
                part.id, part.label, min(6, part.level + 1), markup.has_heading, language, html
            )
        )
        if part is document.parts[0]:
            view.language = language
        if part is not self._plan.parts[part.page.id]:
            return
        shown |= content.hrefs_elsewhere()
        left_out = [each for each in old.links if each.href not in shown]
        if len(document.parts) == 1:
            view.contents = _old_contents(part, content, left_out)
            view.description = content.description()
            view.redirect = None if any(content.texts()) else self._redirect(document, old)
        self._keep_links(view, document, left_out)

    def _redirect(self, document: Document, old: OldPage) -> str | None:
        """A frameset or a page that only refreshes leads on to what its reader saw."""
        shown = {link.target_id: link for link in old.links if link.tag in _SHOWN_IN_PLACE}
        if page := self._site.most_telling(shown):
            link = shown[page.id]
            if self._plan.part_with(page.id, link.target_anchor).document is document:
                return None
        elif moved := [each for each in shown.values() if each.tag == "meta" and _leaves(each)]:
            link = moved[0]
        else:
            return None
        address = self._addresses.of_link(document, link)
        return address.href if address and is_safe_link(address.href) else None

    def _keep_links(self, view: PageView, document: Document, links: list[StoredLink]) -> None:
        """Those of the old template that the new menu does not replace."""
        known = {link.href for link in (*view.links, *view.children, *view.contents)}
        for link in links:
            part = self._plan.parts.get(link.target_id)
            if link.type == "broken" or (part and not self._is_beyond_menu(link, part)):
                continue
            address = self._addresses.of_link(document, link)
            if address and address.href not in known and is_safe_link(address.href):
                known.add(address.href)
                label = link.text or address.label or plain_address(address.href)
                view.links.append(Link(shortened(label), address.href))

    def _is_beyond_menu(self, link: StoredLink, target: Part) -> bool:
        if link.type == "inside":
            return False
        is_place = (link.target_id, link.target_anchor) in self._site.menu_places
        is_framed = link.tag in _SHOWN_IN_PLACE and link.type != "kernel"
        is_named_anew = link.text.lower() != target.label.lower()
        return (is_place and is_named_anew) or is_framed or target.page.level is None


def _leaves(link: StoredLink) -> bool:
    return link.type in ("outside", "resource")


def _old_contents(part: Part, content: OwnContent, links: list[StoredLink]) -> list[Link]:
    """The old template's links into the page, unless so few that they only skip the menu."""
    inside = [link for link in links if link.type == "inside" and link.text]
    names = content.fragments() if inside else set()
    labels = {
        href_of(part.document, part, part.anchor(link.target_anchor)): shortened(link.text)
        for link in inside
        if link.target_anchor is not None and link.target_anchor in names
    }
    return [Link(label, href) for href, label in labels.items()] if len(labels) > 2 else []


def _contents(document: Document) -> list[Link]:
    """The document's sections, nested as their pages were, down to the third level."""
    top: list[Link] = []
    lists = [top]
    for part in document.parts[1:]:
        if part.level <= 3:
            below: list[Link] = []
            lists[part.level - 1].append(Link(part.label, href_of(document, part), False, below))
            lists[part.level :] = [below]
    return top
