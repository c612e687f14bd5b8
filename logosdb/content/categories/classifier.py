"""Giving categories to a site's segments, pages and compound documents."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from logosdb.content.categories.compounds import find_compounds
from logosdb.content.categories.evidence import cut_pages, gather
from logosdb.content.categories.model import SegmentModel
from logosdb.progress import Progress
from logosdb.store.engine import Run
from logosdb.store.graph.models import StoredModel
from logosdb.store.graph.pages import StoredPage, read_sources
from logosdb.store.graph.segments import SiteContent

if TYPE_CHECKING:
    from logosdb.content.categories.paper import PaperModel

Classifier = Callable[[Run, Sequence[StoredPage], Progress], SiteContent]
"""Takes all pages of a site."""


def described(descriptions: Mapping[str, str]) -> Classifier:
    return partial(_by_segment, SegmentModel.untrained(descriptions))


def trained(model: StoredModel) -> Classifier:
    if model.method == "default":
        return partial(_by_segment, SegmentModel.from_data(model.data))
    from logosdb.content.categories.paper import PaperModel

    return partial(_by_page, PaperModel.from_data(model.data))


def _by_segment(
    model: SegmentModel, run: Run, pages: Sequence[StoredPage], progress: Progress
) -> SiteContent:
    segments, categories, scores = {}, {}, {}
    for evidence in gather(run, pages, pages, progress):
        scores[evidence.page.id], found = model.judge(evidence)
        categories[evidence.page.id] = sorted(set[str]().union(*found))
        segments[evidence.page.id] = [
            replace(cut.segment, categories=names)
            for cut, names in zip(evidence.cuts, found, strict=True)
        ]
    return SiteContent(segments, categories, find_compounds(pages, segments), scores)


def _by_page(
    model: "PaperModel", run: Run, pages: Sequence[StoredPage], progress: Progress
) -> SiteContent:
    """The paper's method knows pages alone, so each segment gets all of its page's categories."""
    scores = {page.id: model.scores_of(source) for page, source in read_sources(run, pages)}
    categories = {key: [name for name in own if own[name] > 0] for key, own in scores.items()}
    segments = {
        page.id: [replace(cut.segment, categories=categories[page.id]) for cut in cuts]
        for page, cuts in cut_pages(run, pages, pages, progress)
    }
    return SiteContent(segments, categories, find_compounds(pages, segments), scores)
