"""Links to a known faulty target that authors have written since the baseline."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from logosdb.audit.baseline import Baseline
from logosdb.audit.checks import OF_MARKUP
from logosdb.audit.faults import Fault, WrittenLink, fault_of, template_hrefs
from logosdb.store.engine import Run
from logosdb.store.graph.pages import StoredPage, read_sources
from logosdb.template.template import Template


class NewLinks:
    """A template takes its faults to every new page, and that makes none of them new."""

    def __init__(
        self, run: Run, baseline: Baseline, template: Callable[[], Template | None], pages: int
    ) -> None:
        self._run = run
        self._baseline = baseline
        self._template = template
        self._site_pages = pages
        self._template_hrefs: dict[StoredPage, Counter[str]] = {}

    def split(self, fault: Fault) -> tuple[Fault | None, Fault | None]:
        """The known part of a fault, and the new part."""
        if fault.check in OF_MARKUP:
            fresh = self._baseline.new_pages(fault)
            rest = [page for page in fault.pages if page not in fresh]
            before, since = (replace(fault, pages=it, count=len(it)) for it in (rest, list(fresh)))
            return before if rest else None, since if fresh else None
        if not self._baseline.accepts(fault):
            return None, fault
        new = list(self._new_links(fault))
        if not new:
            return fault, None
        places = {(link.page.id, link.order) for link, _ in new}
        old = [each for each in fault.links if (each[0].page.id, each[0].order) not in places]
        return fault_of(old, fault.target) if old else None, fault_of(new, fault.target)

    def _new_links(self, fault: Fault) -> Iterator[WrittenLink]:
        if (extent := self._baseline.extent(fault)) is None:
            return
        links: dict[StoredPage, list[WrittenLink]] = defaultdict(list)
        for each in fault.links:
            if not each[0].is_shared:
                links[each[0].page].append(each)
        names = {page: self._baseline.name(page.url) for page in links}
        known = {page for page in links if names[page] in extent.pages}
        # Each page that no longer has the fault took at least one link with it.
        at_least = sum(len(links[page]) for page in known) + len(extent.pages - {*names.values()})
        has_grown = extent.links is not None and at_least > extent.links
        suspects = [page for page in links if page not in known or (has_grown and links[page][1:])]

        texts = {page: tuple(written.text for _, written in on) for page, on in links.items()}
        repeats = Counter(texts.values())
        template = self._template() if suspects else None
        # What half the site repeats is the template's, wherever it stands. Without content,
        # repetition is all there is to go by.
        many = max(2, self._site_pages / 2) if template else 2
        suspects = [page for page in suspects if repeats[texts[page]] < many]
        unread = [page for page in suspects if page not in self._template_hrefs]
        if template:
            for page, source in read_sources(self._run, unread):
                self._template_hrefs[page] = template_hrefs(template, source)
        everywhere = Counter(written.text for _, written in fault.links)
        pages_with = Counter(text for own in texts.values() for text in set(own))
        # A link on a line of its own may look like a menu's, but other pages repeat a menu's text.
        unique = {text for text, pages in pages_with.items() if pages == 1}
        if sum(not unique.isdisjoint(own) for own in texts.values()) >= max(3, many):
            unique.clear()  # the template words its link anew for each page
        for page in suspects:
            excused = self._template_hrefs.get(page, Counter())
            yield from (each for each in links[page] if each[1].text in unique)
            repeated = [each for each in links[page] if each[1].text not in unique]
            yield from _beyond(excused, repeated, everywhere)


def _beyond(
    excused: Counter[str], links: list[WrittenLink], everywhere: Counter[str]
) -> Iterator[WrittenLink]:
    """A page's links but for so many of each `href`, those with the commonest texts."""
    left = {written.href.strip(): excused[written.href.strip()] for _, written in links}
    for link, written in sorted(links, key=lambda each: -everywhere[each[1].text]):
        left[written.href.strip()] -= 1
        if left[written.href.strip()] < 0:
            yield link, written
