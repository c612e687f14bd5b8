"""What search engines and screen readers miss in a page's markup."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from logosdb.audit.faults import MANY_PAGES, Fault, nearest_first
from logosdb.audit.subject import Subject
from logosdb.store.graph.pages import StoredPage
from logosdb.urls import resolve
from logosdb_schema.findings import Check


def faults(subject: Subject) -> Iterator[Fault]:
    yield from of_pages(_lacks(subject))
    images = defaultdict(list)
    for page, profile in subject.profiled:
        for src in profile.markup.without_alt:
            images[(src and resolve(src, page.url)) or src].append((page, src))
    for url, uses in images.items():
        pages = nearest_first(dict(uses))
        yield Fault("missing-alt", pages, url[:300], len(uses), "no alt", written=dict(uses))


def _lacks(subject: Subject) -> Iterator[tuple[Check, StoredPage, str]]:
    for page, profile in subject.shown:
        if not page.title:
            yield "missing-title", page, "no title"
        if not profile.description:
            yield "missing-description", page, "no description"
        if profile.markup.h1 == 0:
            yield "missing-h1", page, "no h1"
        elif profile.markup.h1 > 1:
            yield "multiple-h1", page, "more than one h1"
    for page, profile in subject.profiled:
        for reason in dict.fromkeys(reason for reason, _, _ in profile.markup.json_ld_faults):
            yield "invalid-json-ld", page, reason


def of_pages(found: Iterable[tuple[Check, StoredPage, str]]) -> Iterator[Fault]:
    """What many pages have wrong in the same way comes from their template, and is one fault."""
    alike = defaultdict(list)
    for check, page, detail in found:
        alike[check, detail].append(page)
    for (check, detail), pages in alike.items():
        for group in [pages] if len(pages) >= MANY_PAGES else ([page] for page in pages):
            yield Fault(check, nearest_first(group), None, len(group), detail)
