"""One of the two sites that are compared."""

from functools import cached_property

from logosdb.portable_urls import portable
from logosdb.progress import Progress
from logosdb.store.engine import Run
from logosdb.store.graph.checked_links import read_redirects
from logosdb.store.graph.link_survey import Survey
from logosdb.store.graph.pages import StoredPage, read_pages, without_content
from logosdb.store.graph.sites import StoredSite
from logosdb.template.learner import learn_template
from logosdb.template.template import Template
from logosdb.urls import Scope

Pairs = list[tuple[StoredPage, StoredPage]]
"""Each a page of the old version and one of the new."""

_MOST_STEPS = 20


class Version:
    def __init__(self, run: Run, site: StoredSite, progress: Progress) -> None:
        self.run = run
        self.site = site
        self.pages = read_pages(run, site.id)
        self.paths: dict[int | None, str] = {page.id: page.path for page in self.pages}
        self.survey = Survey(run, site, self.pages, progress)
        self.has_content = not without_content(run, self.pages)
        self._scope = Scope(site.scope)

    @cached_property
    def template(self) -> Template:
        return learn_template(self.run, self.pages)

    def name(self, url: str) -> str:
        return portable(url, self._scope)

    def broken(self) -> dict[tuple[int, str], tuple[StoredPage, str]]:
        """By page id and the target's name, the links to a missing target or fragment."""
        return {
            (link.page.id, self.name(link.target)): (link.page, link.target)
            for link in self.survey.faulty
            if link.check in ("broken-link", "missing-fragment")
        }

    def forwards(self) -> dict[str, int]:
        """By the name of each address that redirects or refreshes, the id of where that ends."""
        steps = read_redirects(self.run, self.site.id)
        steps |= {page_id: target for page_id, (_, target) in self.survey.refreshes.items()}
        found = {}
        for start, end in steps.items():
            for _ in range(_MOST_STEPS):
                end = steps.get(end, end)
            if end not in steps:
                found[self.name(self.survey.url_of[start])] = end
        return found
