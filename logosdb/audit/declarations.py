"""What `<link>` elements and sitemaps declare, held against the site."""

from collections import defaultdict
from collections.abc import Iterator

from logosdb.audit.faults import MANY_PAGES, Fault, nearest_first
from logosdb.audit.markup_checks import of_pages
from logosdb.audit.subject import Subject
from logosdb.store.graph.checked_links import UrlFacts
from logosdb.store.graph.link_survey import FaultyLink, check_for, why
from logosdb.store.graph.pages import StoredPage
from logosdb.urls import is_web
from logosdb_schema.findings import Check

_NOT_ON_THE_WEB = "no web address"


class Declarations:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._urls = {facts.url: facts for facts in subject.survey.urls.values()}

    def _facts(self, url: str) -> UrlFacts | None:
        return self._urls.get(self._subject.publication.local(url))

    def _end(self, facts: UrlFacts) -> UrlFacts | None:
        """Where its redirects end, if that is no page."""
        return self._urls.get(self._subject.survey.steps_from(facts.url)[-1])

    def _missing(self, url: str) -> str | None:
        """Why nothing is there, if that is so."""
        subject = self._subject
        if facts := self._facts(url):
            end = self._end(facts)
            return why(end) if end and check_for(end, "broken-link") == "broken-link" else None
        return "no such file" if not subject.page_at(url) and subject.lacks_file(url) else None

    def _moved(self, url: str) -> str | None:
        """Where it redirects, if it does."""
        facts, page = self._facts(url), self._subject.page_at(url)
        start = facts.url if facts else page.url if page else url
        steps = self._subject.survey.steps_from(start)
        return f"redirects to {steps[-1]}" if steps[1:] else None

    def broken_links(self) -> Iterator[FaultyLink]:
        subject, reasons = self._subject, dict[str, str | None]()
        for page, profile in subject.profiled:
            for place, (rel, href, url, hreflang) in enumerate(profile.markup.related):
                # An error page stands at many addresses, and names its own as it likes.
                if "manifest" in rel or (hreflang and page.id in subject.error_pages):
                    continue
                if url not in reasons:
                    reasons[url] = self._missing(url) if is_web(url) else None
                if reason := reasons[url]:
                    detail, target = f"{reason}; in <link> as {rel}", subject.publication.local(url)
                    yield FaultyLink("broken-link", page, -1 - place, target, detail, href, True)

    def canonicals(self) -> Iterator[Fault]:
        subject = self._subject
        found: dict[tuple[Check, str], dict[StoredPage, str]] = defaultdict(dict)
        for page, profile in subject.profiled:
            if not (url := profile.canonical) or page.id in subject.not_for_readers:
                continue
            if reason := self._missing(url) if is_web(url) else _NOT_ON_THE_WEB:
                found["broken-canonical", reason][page] = url
            elif reason := self._moved(url):
                found["redirected-canonical", "redirects"][page] = url
        for (check, reason), urls in found.items():
            # A template that builds the address wrongly gives each page another.
            is_one = len(set(urls.values())) >= MANY_PAGES and len(urls) * 2 >= len(subject.pages)
            groups = defaultdict(list)
            for page, url in urls.items():
                groups["" if is_one else url].append(page)
            for pages in map(nearest_first, groups.values()):
                url = urls[pages[0]]
                detail = self._moved(url) if check == "redirected-canonical" else reason
                targets = sorted({urls[page] for page in pages})
                more = f", at {len(targets):,} addresses" * (len(targets) > 1)
                yield Fault(check, pages, url, len(pages), f"{detail}{more}", targets=targets)

    def translations(self) -> Iterator[Fault]:
        subject = self._subject
        named = {
            page: {
                other: link.href
                for link in profile.markup.related
                if link.hreflang and (other := subject.page_at(link.url))
            }
            for page, profile in subject.profiled
            if page.id not in subject.not_for_readers and page.id not in subject.copies
        }
        unanswered: dict[StoredPage, dict[StoredPage, str]] = defaultdict(dict)
        for page, others in named.items():
            for other, href in others.items():
                if other in named and page not in named[other]:
                    unanswered[other][page] = href
        for other, hrefs in unanswered.items():
            pages, detail = nearest_first(hrefs), "it has no hreflang that leads back"
            yield Fault("hreflang-no-return", pages, other.url, len(pages), detail, written=hrefs)

    def sitemap(self) -> Iterator[Fault]:
        subject = self._subject
        listed = subject.listed()
        forwarding = listed & subject.survey.refreshes.keys()
        top = nearest_first(subject.pages)[:1]
        stubs = [page.url for page in subject.pages if page.id in forwarding]
        for url in sorted([it.url for it in self._urls.values() if it.in_sitemap] + stubs):
            if reason := self._missing(url) or self._moved(url):
                yield Fault("sitemap-mismatch", top, url, 1, f"in the sitemap; {reason}")
        yield from of_pages(
            ("noindex-in-sitemap", page, "noindex, and in the sitemap")
            for page, profile in subject.profiled
            if page.id in listed and profile.is_noindex and page.id not in subject.not_for_readers
        )
        yield from of_pages(
            ("not-in-sitemap", page, "the sitemap lacks it")
            for page, _ in subject.shown
            if listed and page.id not in listed
            if page.depth is not None or not subject.is_empty(page)
        )
