"""The links and loads that leave the site, judged by what the other sites answer."""

from collections.abc import Callable, Iterator, Mapping, Set
from urllib.parse import unquote, urlsplit

from logosdb.audit.subject import Subject
from logosdb.store.graph.checked_links import read_checked_links
from logosdb.store.graph.link_survey import FaultyLink, faulty_load, names_an_element
from logosdb.store.graph.loads import read_loads
from logosdb.store.graph.sites import StoredSite
from logosdb.urls import is_web, without_fragment
from logosdb_schema.outside import Answer

Answers = Callable[[StoredSite, Set[str]], Mapping[str, Answer]]
"""Gives an answer for each of a site's targets."""


def outside_urls(subject: Subject) -> dict[int, str]:
    """By their ids. A CDN answers under `/cdn-cgi/` itself, and only to browsers."""
    return {
        url_id: without_fragment(facts.url)
        for url_id, facts in subject.survey.urls.items()
        if facts.state == "outside" and is_web(facts.url)
        if not (urlsplit(facts.url).path.startswith("/cdn-cgi/") or _is_own(subject, facts.url))
    }


def _is_own(subject: Subject, url: str) -> bool:
    """A build may name its own pages and files by addresses that are not published yet."""
    rest = subject.scope.remainder(subject.publication.local(url))
    if rest is None:
        return False
    file = subject.file(unquote(rest.partition("?")[0]))
    return bool(subject.page_at(url) or (file and file.is_file()))


def faulty_links(subject: Subject, answers: Answers, fragments: bool) -> Iterator[FaultyLink]:
    links = list(_links(subject, fragments))
    found = answers(subject.site, {link.target for link in links})
    for link in links:
        if (answer := found[link.target]).verdict != "works":
            link = link._replace(detail=answer.reason + link.detail)
            yield link if answer.verdict == "broken" else link._replace(check="not-judged")


def _links(subject: Subject, fragments: bool) -> Iterator[FaultyLink]:
    """Each as it would be reported, but for the reason."""
    urls = outside_urls(subject)
    pages = [page for page in subject.pages if urls and page.id not in subject.stray_templates]
    for page, links in read_checked_links(subject.run, pages):
        for link in sorted(links):
            if url := urls.get(link.target_id):
                url += f"#{link.fragment}" * (fragments and names_an_element(link.fragment))
                detail = f", redirected from {link.via}" * bool(link.via)
                yield FaultyLink("broken-outside-link", page, link.order, url, detail)
    for page, loads in read_loads(subject.run, pages):
        for load in loads:
            if url := urls.get(load.target_id):
                yield faulty_load("broken-outside-link", page, load, url, "")
