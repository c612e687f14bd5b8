"""All that tells a page's functions: its segments, what it is called, and its place."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from logosdb.content.categories.words import stems
from logosdb.content.segments.cuts import Cut, cut_page
from logosdb.progress import Progress
from logosdb.store.engine import Run
from logosdb.store.graph.links import read_page_names
from logosdb.store.graph.pages import StoredPage, read_sources
from logosdb.template.learner import learn_template

_ANCHORS_KEPT = 5


@dataclass(frozen=True, slots=True)
class PageEvidence:
    page: StoredPage
    cuts: list[Cut]
    site_words: frozenset[str]
    """The stems that most titles of the site have, and that so tell nothing."""
    anchors: list[str]
    """The commonest texts of the links to it from other pages."""
    parent_anchors: list[str]
    """The same for its parent in the kernel, unless that is the root."""


def cut_pages(
    run: Run, pages: Sequence[StoredPage], chosen: Sequence[StoredPage], progress: Progress
) -> Iterator[tuple[StoredPage, list[Cut]]]:
    """`pages` are all of a site's, which show its template."""
    template = learn_template(run, pages)
    for done, (page, source) in enumerate(read_sources(run, chosen)):
        progress("Segmenting", done, len(chosen))
        yield page, cut_page(template.split(source))


def gather(
    run: Run, pages: Sequence[StoredPage], chosen: Sequence[StoredPage], progress: Progress
) -> Iterator[PageEvidence]:
    anchors = _anchors(run, pages)
    in_titles = Counter(word for page in pages for word in set(stems(page.title or "")))
    usual = frozenset(word for word, count in in_titles.items() if count > max(2, len(pages) / 2))
    for page, cuts in cut_pages(run, pages, chosen, progress):
        has_topic_above = page.parent_id is not None and (page.level or 0) > 1
        yield PageEvidence(
            page,
            cuts,
            site_words=usual,
            anchors=anchors.get(page.id, []),
            parent_anchors=anchors.get(page.parent_id or 0, []) if has_topic_above else [],
        )


def _anchors(run: Run, pages: Sequence[StoredPage]) -> dict[int, list[str]]:
    texts: dict[int, Counter[str]] = defaultdict(Counter)
    for target, text in read_page_names(run, pages):
        texts[target][text[:200]] += 1
    return {
        page_id: [text for text, _ in counts.most_common(_ANCHORS_KEPT)]
        for page_id, counts in texts.items()
    }
