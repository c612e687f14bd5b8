"""Reading what a build needs of a stored site, a few pages at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from logosdb.dom.link_elements import base_url
from logosdb.sitebuilder.labels import heading_label, page_labels
from logosdb.sitebuilder.own_content import OwnContent, PageNodes
from logosdb.sitebuilder.plan import ALL_NODES
from logosdb.store.engine import Run
from logosdb.store.graph.links import StoredLink, read_link_texts, read_links, read_target_anchors
from logosdb.store.graph.pages import StoredPage, read_sources
from logosdb.template.learner import learn_template
from logosdb.template.template import PageParts


@dataclass(frozen=True, slots=True)
class OldPage:
    nodes: PageNodes
    links: list[StoredLink]
    base: str
    """The URL against which its images are resolved."""


class OldSite:
    def __init__(self, run: Run, pages: list[StoredPage]) -> None:
        self._run = run
        self._pages = {page.id: page for page in pages}
        self._template = learn_template(run, pages)
        texts = read_link_texts(run, pages)
        self.labels = page_labels(pages, texts, self._heading)
        self.linked_fragments = read_target_anchors(run, pages)
        self.menu_places = {
            (link.target_id, link.fragment) for link in texts if link.fragment and link.sources > 2
        }
        """Places inside pages that several pages link to, as a menu does."""

    def split(self, page: StoredPage) -> PageParts:
        ((_, source),) = read_sources(self._run, [page])
        return self._template.split(source)

    def read(self, pages: list[StoredPage]) -> Iterator[tuple[StoredPage, OldPage]]:
        sources, links = read_sources(self._run, pages), read_links(self._run, pages)
        for (page, source), (_, of_page) in zip(sources, links, strict=True):
            parts = self._template.split(source)
            yield page, OldPage(PageNodes(parts), of_page, base_url(parts.tree, page.url))

    def most_telling(self, page_ids: Iterable[int]) -> StoredPage | None:
        """Of a frameset's frames, the one with most text outside links, if any has text."""
        pages = [self._pages[key] for key in dict.fromkeys(page_ids) if key in self._pages]
        sizes = {}
        for page, old in self.read(pages):
            if texts := list(OwnContent(old.nodes, ALL_NODES).texts()):
                linked = sum(len(link.text) for link in old.links)
                sizes[page] = sum(len(text.text.strip()) for text in texts) - linked
        return max(sizes, key=sizes.__getitem__, default=None)

    def _heading(self, page: StoredPage) -> str | None:
        content = OwnContent(PageNodes(self.split(page)), ALL_NODES)
        return next((heading_label(content.text_of(each)) for each in content.headings()), None)
