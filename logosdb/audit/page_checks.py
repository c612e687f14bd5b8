"""The faults of pages, as against those of links."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from hashlib import sha256

from logosdb.audit.faults import Fault, nearest_first
from logosdb.dom.tree import Element, Source, Text
from logosdb.parallel import ordered_map
from logosdb.progress import Progress
from logosdb.store.engine import Run
from logosdb.store.graph.details import read_details
from logosdb.store.graph.link_survey import Survey
from logosdb.store.graph.pages import StoredPage, read_sources
from logosdb.template.template import Template
from logosdb_schema.findings import Check
from logosdb_schema.hypertext import Page

_SUBSTANTIAL = 100
"""Less text than this, such as "To be announced", does not make pages copies by itself."""


def not_rendered(run: Run, pages: list[StoredPage]) -> Iterator[Fault]:
    details = read_details(run, Page, (page.id for page in pages), ["unrendered_reason"])
    for page in pages:
        if reason := details[page.id].get("unrendered_reason"):
            yield Fault("not-rendered", [page], None, 1, reason)


def orphans(survey: Survey) -> Iterator[Fault]:
    for page in survey.pages:
        if page.depth is None:
            detail = (
                "only orphans link to it" if page.id in survey.linked else "nothing links to it"
            )
            detail += "" if survey.site.complete else ", in this incomplete copy"
            yield Fault("orphan", [page], None, 1, detail)


def dead_ends(survey: Survey) -> Iterator[Fault]:
    fine = survey.with_exit | survey.in_frames | survey.framed | survey.refreshes.keys()
    for page in survey.pages if len(survey.pages) > 1 else ():
        if page.id not in fine:
            yield Fault("dead-end", [page], None, 1, "no link to another page")


def deep_pages(survey: Survey, max_depth: int) -> Iterator[Fault]:
    for page in survey.pages:
        if page.depth is not None and page.depth > max_depth:
            clicks = f"{page.depth:,} click{'s' * (page.depth > 1)}"
            yield Fault("deep-page", [page], None, 1, f"{clicks} from the root")


def duplicate_titles(survey: Survey) -> Iterator[Fault]:
    """A page that redirects, or stands in a frame, shows its title to nobody."""
    hidden = survey.in_frames | survey.refreshes.keys()
    titled = ((page, page.title) for page in survey.pages if page.title and page.id not in hidden)
    for pages in _repeated(titled):
        yield _group("duplicate-title", pages, pages[0].title or "")


def duplicate_pages(
    run: Run, survey: Survey, template: Template, progress: Progress
) -> Iterator[Fault]:
    def signed(
        pages: list[StoredPage], sign: Callable[[Source], str]
    ) -> Iterator[tuple[StoredPage, bytes]]:
        sources = (source for _, source in read_sources(run, pages))
        hashes = ordered_map(partial(_hashed, sign), sources)
        for done, (page, hashed) in enumerate(zip(pages, hashes, strict=True)):
            progress(f"Comparing the pages of {survey.site.name}", done, len(pages))
            yield page, hashed

    pages = [page for page in survey.pages if page.id not in survey.refreshes]
    # Text alone is quick to get, and tells nearly all pages apart.
    suspects = [page for same in _repeated(signed(pages, template.own_text)) for page in same]
    for copies in _repeated(signed(suspects, partial(_content, template))):
        yield _group("duplicate-page", copies, "the same content")


def _hashed(sign: Callable[[Source], str], source: Source) -> bytes:
    return sha256(sign(source).encode(errors="replace")).digest()


def _content(template: Template, source: Source) -> str:
    """Text, and what is embedded: the pages of a gallery differ in an image alone."""
    parts = template.split(source)
    nodes = list(parts.own_nodes())
    text = " ".join("".join(node.text for node in nodes if isinstance(node, Text)).split())
    if len(text) < _SUBSTANTIAL:
        return " ".join(source.html().split())
    shown = (node for node in parts.tree.walk() if isinstance(node, Element))
    own = set(nodes)
    embedded = (
        (node.attributes.get("src") or node.attributes.get("data") or "").lstrip("./")
        for node in shown
        if node in own or node.tag == "iframe"
    )
    return "\n".join([text, *filter(None, embedded)])


def _repeated(keyed: Iterable[tuple[StoredPage, Hashable]]) -> list[list[StoredPage]]:
    groups = defaultdict(list)
    for page, key in keyed:
        groups[key].append(page)
    return [nearest_first(pages) for pages in groups.values() if len(pages) > 1]


def _group(check: Check, pages: list[StoredPage], detail: str) -> Fault:
    return Fault(check, pages, pages[1].url, len(pages), detail)
