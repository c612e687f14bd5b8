"""Cutting pages into segments, giving them categories, and training the models for that."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from logosdb.errors import LogosError, warn
from logosdb.operations.context import Context, Names, listed, some_of
from logosdb.store.additions.detached import Owner, delete_detached
from logosdb.store.additions.places import MODEL_NODES
from logosdb.store.additions.transfer import keeping_additions
from logosdb.store.engine import Row, Run
from logosdb.store.graph import models
from logosdb.store.graph.analyses import write_analysis
from logosdb.store.graph.pages import PageFinder, StoredPage, read_pages
from logosdb.store.graph.segments import (
    Segment,
    SiteContent,
    has_segments,
    read_categories,
    read_compounds,
    read_segments,
    write_compounds,
    write_content,
)
from logosdb.store.graph.sites import StoredSite, as_text
from logosdb.store.store import Store
from logosdb_schema import content
from logosdb_schema.content import (
    CategoryRow,
    CompoundRow,
    ModelRow,
    PageCategories,
    SegmentRow,
    TrainingMethod,
)

if TYPE_CHECKING:
    from logosdb.content.categories.classifier import Classifier

Labels = str | os.PathLike[str] | Iterable[Mapping[str, object]]
Descriptions = str | os.PathLike[str] | Mapping[str, str]


def segments(context: Context, sites: Names | None, pages: Names | None = None) -> list[SegmentRow]:
    """The first call for all of a site's pages stores them."""
    names, named = context.names_with_content(sites), None if pages is None else listed(pages)

    def is_cut(name: str) -> bool:
        return context.store.read(lambda: has_segments(context.run, context.site(name).id), [name])

    def rows(finder: PageFinder) -> list[SegmentRow]:
        chosen = finder.named(named)
        found = read_or_cut(context, finder.pages, chosen)
        return [
            _segment_row(finder.site.name, page, order, segment)
            for page in chosen
            for order, segment in enumerate(found[page.id])
        ]

    uncut = [name for name in names if pages is None and not is_cut(name)]
    with context.saving_once(bool(uncut)):
        for name in uncut:
            with context.store.writing(name):
                finder = context.finder(name)
                new = SiteContent(
                    read_or_cut(context, finder.pages),
                    read_categories(context.run, finder.site.id),
                    read_compounds(context.run, finder.site.id),
                )
                _write(context, finder.site, new, "segments", {})
    return [row for name in names for row in context.read(name, rows)]


def read_or_cut(
    context: Context, pages: Sequence[StoredPage], chosen: Sequence[StoredPage] | None = None
) -> dict[int, list[Segment]]:
    """The segments of `chosen`, or of all a site's `pages`, by their ids. Nothing is written."""
    from logosdb.content.categories.evidence import cut_pages

    chosen = pages if chosen is None else chosen
    stored = {page.id: segments for page, segments in read_segments(context.run, chosen)}
    if any(stored.values()):
        return stored
    cut = cut_pages(context.run, pages, chosen, context.progress)
    return {page.id: [each.segment for each in cuts] for page, cuts in cut}


def _segment_row(site: str, page: StoredPage, order: int, segment: Segment) -> SegmentRow:
    return SegmentRow(
        site=site,
        path=page.path,
        order=order,
        heading=segment.heading,
        text=segment.text,
        blocks=segment.blocks,
        categories=segment.categories,
        first_node=segment.first_node,
        last_node=segment.last_node,
    )


def classify(
    context: Context, sites: Names | None, model: str | None, categories: Descriptions | None
) -> list[PageCategories]:
    from logosdb.content.categories.files import read_descriptions

    store, names = context.store, context.names_with_content(sites)
    if model is not None and categories is not None:
        raise LogosError("A model has its own categories. Give a model or `categories`, not both.")
    descriptions = None if categories is None else read_descriptions(categories)
    options = {"model": model and as_text(model), "categories": descriptions}
    classifier = store.read(lambda: classifier_for(store, options), [])
    rows = []
    with context.saving_once():
        for name in names:
            with store.writing(name):
                finder = context.finder(name)
                new = classifier(store.run, finder.pages, context.progress)
                _write(context, finder.site, new, "classify", options)
            rows += [_categories_row(name, page, new) for page in finder.pages]
    return rows


def _categories_row(site: str, page: StoredPage, content: SiteContent) -> PageCategories:
    ranked = sorted(content.scores[page.id].items(), key=lambda item: -item[1])
    return PageCategories(
        site=site,
        path=page.path,
        categories=list(content.categories[page.id]),
        scores={name: float(f"{score:.4g}") for name, score in ranked},
    )


def classifier_for(store: Store, options: Row) -> Classifier:
    from logosdb.content.categories.classifier import described, trained
    from logosdb.content.categories.files import read_descriptions

    if options["model"] is None:
        return described(options.get("categories") or read_descriptions(None))
    return trained(models.read_model(store.run, options["model"]))


def _write(
    context: Context, site: StoredSite, new: SiteContent, command: str, options: Row
) -> None:
    with context.changing(site, [content.Segment, content.Compound]) as run:
        write_content(context.store, run, site.id, site.name, new)
        write_analysis(run, site.name, command, **options)


def compounds(context: Context, sites: Names | None) -> list[CompoundRow]:
    def rows(finder: PageFinder) -> list[CompoundRow] | None:
        if not read_categories(context.run, finder.site.id):
            return None
        paths = {page.id: page.path for page in finder.pages}
        return [
            CompoundRow(
                site=finder.site.name,
                category=compound.category,
                leader=paths[compound.leader_id],
                pages=[paths[page_id] for page_id in compound.page_ids],
            )
            for compound in read_compounds(context.run, finder.site.id)
        ]

    found = {name: context.read(name, rows) for name in context.site_names(sites)}
    if waiting := [name for name in found if found[name] is None]:
        if sites is not None or waiting == [*found]:
            raise LogosError(
                f"The site {waiting[0]!r} has no categories yet. Run `logosdb classify` first."
            )
        warn(f"Left out for want of categories: {some_of(waiting)}. Run `logosdb classify` first.")
    return [row for each in found.values() for row in each or ()]


def refresh_compounds(store: Store, run: Run, site: StoredSite) -> None:
    """For a site whose kernel has changed. `run` is that of the change."""
    from logosdb.content.categories.compounds import find_compounds

    if read_categories(run, site.id):
        pages = read_pages(run, site.id)
        segments = {page.id: found for page, found in read_segments(run, pages)}
        write_compounds(store, run, site.id, site.name, find_compounds(pages, segments))


def train(
    context: Context,
    name: str,
    labels: Labels,
    method: TrainingMethod,
    categories: Descriptions | None,
    sites: Names | None,
) -> list[CategoryRow]:
    from logosdb.content.categories.files import read_descriptions, read_labels
    from logosdb.content.categories.labelled_pages import find_labelled

    if method not in ("default", "paper"):
        raise LogosError(f"There is no method {method!r}. Use 'default' or 'paper'.")
    if method == "paper" and categories is not None:
        raise LogosError("The paper's method uses no descriptions. Leave out --categories.")
    if not name.strip():
        raise LogosError("A model needs a name. Give one, such as 'sections'.")
    described = None if categories is None else read_descriptions(categories)
    rows = read_labels(labels, described or ())
    chosen = None if sites is None else context.site_names(sites)
    store = context.store
    with store.reading({row.site for row in rows}.union(chosen or ())):
        labelled = find_labelled(store.run, rows, chosen)
        from logosdb.content.categories.trainer import train  # slow to import, so after the checks

        data, figures = train(store.run, labelled, method, described, context.progress)
    model, pages = models.StoredModel(method, data), sum(len(it.labels) for it in labelled)
    with (
        store.writing(),
        store.engine.transaction() as run,
        keeping_additions(store, run, Owner.of_model(as_text(name)), MODEL_NODES),
    ):
        models.write_model(store, run, as_text(name), model, pages, figures)
    return figures


def model_rows(context: Context) -> list[ModelRow]:
    return context.store.read(lambda: models.read_models(context.run), [])


def model_figures(context: Context, name: str) -> list[CategoryRow]:
    return context.store.read(lambda: models.read_figures(context.run, as_text(name)), [])


def drop_model(context: Context, name: str) -> None:
    name = as_text(name)
    with context.store.writing(), context.store.engine.transaction() as run:
        models.read_figures(run, name)
        models.delete_model(run, name)
        delete_detached(run, Owner.of_model(name).key)
