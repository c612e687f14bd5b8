"""The faults of a page's place in its site."""

from collections.abc import Iterator

from logosdb.audit.faults import Fault
from logosdb.audit.subject import Subject
from logosdb.store.graph.details import read_details
from logosdb_schema.hypertext import Page

_OF_A_SEQUENCE = frozenset(["next", "prev", "previous", "up", "first", "last", "prefetch"])


def not_rendered(subject: Subject) -> Iterator[Fault]:
    ids = (page.id for page in subject.pages)
    details = read_details(subject.run, Page, ids, ["unrendered_reason"])
    for page in subject.pages:
        if reason := details[page.id].get("unrendered_reason"):
            yield Fault("not-rendered", [page], None, 1, reason)


def orphans(subject: Subject) -> Iterator[Fault]:
    survey = subject.survey
    fine = subject.not_for_readers | subject.unlisted | subject.copies | _declared(subject)
    for page in subject.pages:
        if page.depth is None and page.id not in fine and not subject.is_empty(page):
            detail = (
                "only orphans link to it" if page.id in survey.linked else "nothing links to it"
            )
            detail += "" if survey.site.complete else ", in this incomplete copy"
            yield Fault("orphan", [page], None, 1, detail)


def _declared(subject: Subject) -> set[int]:
    """What a `<link>` offers as the site's index, search or translation, and all behind that."""
    urls = {
        link.url
        for page, profile in subject.profiled
        if page.depth is not None
        for link in profile.markup.related
        if _OF_A_SEQUENCE.isdisjoint(link.rel.split())
    }
    pending = [page.id for url in urls if (page := subject.page_at(url))]
    found = set(pending)
    for page_id in pending:
        pending += (further := subject.survey.from_orphans.get(page_id, set()) - found)
        found |= further
    return found


def dead_ends(subject: Subject) -> Iterator[Fault]:
    survey = subject.survey
    fine = survey.with_exit | survey.in_frames | survey.framed
    fine |= subject.not_for_readers | subject.print_versions
    for page in subject.pages if len(subject.pages) > 1 else ():
        if page.id not in fine and not subject.is_empty(page):
            yield Fault("dead-end", [page], None, 1, "no link to another page")


def deep_pages(subject: Subject, max_depth: int) -> Iterator[Fault]:
    for page in subject.pages:
        if page.depth is not None and page.depth > max_depth:
            clicks = f"{page.depth:,} click{'s' * (page.depth > 1)}"
            yield Fault("deep-page", [page], None, 1, f"{clicks} from the root")
