"""Segments and their categories."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING

from logosdb.errors import LogosError, warn
from logosdb.handles import DatabaseHandle, SiteHandle
from logosdb.progress import Progress
from logosdb.store import models
from logosdb.store.additions.detached import Owner, delete_detached
from logosdb.store.additions.transfer import keeping_additions
from logosdb.store.analyses import write_analysis
from logosdb.store.engine import Row, Run
from logosdb.store.pages import StoredPage, read_pages
from logosdb.store.segments import (
    Segment,
    SiteContent,
    has_segments,
    read_categories,
    read_compounds,
    read_segments,
    write_compounds,
    write_content,
)
from logosdb.store.sites import StoredSite, as_text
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
    from logosdb.content.classifying import Classifier

File = str | os.PathLike[str]


class DatabaseCategories(DatabaseHandle):
    def segments(self, sites: str | Iterable[str] | None = None) -> list[SegmentRow]:
        """`Site.segments` for `sites`, or for all."""
        chosen = self._with_content(sites)
        is_cut = all(site._is_cut() for site in chosen)
        with nullcontext() if is_cut else self._store.writing():
            return [row for site in chosen for row in site.segments()]

    def classify(
        self,
        model: str | None = None,
        *,
        categories: File | Mapping[str, str] | None = None,
        sites: str | Iterable[str] | None = None,
    ) -> list[PageCategories]:
        """`Site.classify` for `sites`, or for all."""
        chosen = self._with_content(sites)
        options = _options(model, categories)
        classifier = self._store.read(lambda: classifier_for(self._store, options), [])
        with self._store.writing():
            return [row for site in chosen for row in site._classify(classifier, options)]

    def compounds(self, sites: str | Iterable[str] | None = None) -> list[CompoundRow]:
        """`Site.compounds` for `sites`, or for all that have been classified."""
        chosen = [SiteCategories(self._store, self._progress, it) for it in self._site_names(sites)]
        waiting = [] if sites is not None else [it for it in chosen if not it._is_classified()]
        if waiting and waiting != chosen:
            listed = ", ".join(repr(site.name) for site in waiting[:5])
            listed += f" and {len(waiting) - 5} more" * (len(waiting) > 5)
            warn(f"Left out for want of categories: {listed}. Run `logosdb classify` first.")
            chosen = [site for site in chosen if site not in waiting]
        return [row for site in chosen for row in site.compounds()]

    def _with_content(self, names: str | Iterable[str] | None) -> list[SiteCategories]:
        names = self._names_with_content(names)
        return [SiteCategories(self._store, self._progress, name) for name in names]

    def train(
        self,
        name: str,
        labels: File | Iterable[Mapping[str, object]],
        *,
        method: TrainingMethod = "default",
        categories: File | Mapping[str, str] | None = None,
        sites: str | Iterable[str] | None = None,
    ) -> list[CategoryRow]:
        """Learn categories from labelled pages, and store the model in the place of any `name`.

        `labels` is a CSV file of `site,path,labels`, or such rows. `categories` describes the
        labels, as for `Site.classify`. Returns each category's figures under cross-validation.
        """
        from logosdb.content.category_files import read_descriptions, read_labels
        from logosdb.content.examples import find_labelled

        if method not in ("default", "paper"):
            raise LogosError(f"There is no method {method!r}. Use 'default' or 'paper'.")
        if method == "paper" and categories is not None:
            raise LogosError("The paper's method uses no descriptions. Leave out --categories.")
        if not name.strip():
            raise LogosError("A model needs a name. Give one, such as 'sections'.")
        described = None if categories is None else read_descriptions(categories)
        rows = read_labels(labels, described or ())
        chosen = None if sites is None else self._site_names(sites)
        store = self._store
        with store.reading({row.site for row in rows}.union(chosen or ())):
            labelled = find_labelled(store.run, rows, chosen)
            from logosdb.content.training import train  # slow to import, so after the checks

            data, figures = train(store.run, labelled, method, described, self._progress)
        model, pages = models.StoredModel(method, data), sum(len(it.labels) for it in labelled)
        with store.writing():
            models.write_model(store, as_text(name), model, pages, figures)
        return figures

    def models(self) -> list[ModelRow]:
        """The trained models, in the order of their names."""
        return self._store.read(lambda: models.read_models(self._store.run), [])

    def model_figures(self, name: str) -> list[CategoryRow]:
        """What `train` returned for this model."""
        return self._store.read(lambda: models.read_figures(self._store.run, as_text(name)), [])

    def drop_model(self, name: str) -> None:
        """Remove a model. Pages keep the categories that it gave them."""
        with self._store.writing(), self._store.engine.transaction() as run:
            models.read_figures(run, as_text(name))
            models.delete_model(run, as_text(name))
            delete_detached(run, Owner.of_model(as_text(name)).key)


class SiteCategories(SiteHandle):
    def segments(self, pages: str | Iterable[str] | None = None) -> list[SegmentRow]:
        """The segments of `pages`, or of all, in order. They have categories after `classify`.

        The first call for all pages stores them in the graph. Naming pages writes nothing.
        """
        store = self._store
        names = [pages] if isinstance(pages, str) else None if pages is None else list(pages)

        def read() -> list[SegmentRow]:
            finder = self._finder()
            chosen = finder.pages if names is None else [*dict.fromkeys(map(finder.find, names))]
            found = read_or_cut(store, finder.pages, self._progress, chosen)
            return [
                _segment_row(self.name, page, order, segment)
                for page in chosen
                for order, segment in enumerate(found[page.id])
            ]

        if names is None and not self._is_cut():
            with store.writing(self.name):
                finder = self._finder()
                site_id = finder.site.id
                new = SiteContent(
                    read_or_cut(store, finder.pages, self._progress),
                    read_categories(store.run, site_id),
                    read_compounds(store.run, site_id),
                )
                self._write(finder.site, new, "segments", {})
        return store.read(read, [self.name])

    def classify(
        self, model: str | None = None, *, categories: File | Mapping[str, str] | None = None
    ) -> list[PageCategories]:
        """Give categories to segments, pages and compound documents, and store them all.

        They are a trained `model`'s; or `categories`, a CSV file of `category,description` or such
        a mapping; or else the 13 of conference sites.
        """
        options = _options(model, categories)
        classifier = self._store.read(lambda: classifier_for(self._store, options), [])
        return self._classify(classifier, options)

    def _write(self, site: StoredSite, new: SiteContent, command: str, options: Row) -> None:
        store = self._store
        with (
            store.switching(site.name) as run,
            keeping_additions(store, run, Owner.of_site(site), [content.Segment, content.Compound]),
        ):
            write_content(store, run, site.id, site.name, new)
            write_analysis(run, site.name, command, **options)

    def _classify(self, classifier: Classifier, options: Row) -> list[PageCategories]:
        store = self._store
        with store.writing(self.name):
            finder = self._finder()
            new = classifier(store.run, finder.pages, self._progress)
            self._write(finder.site, new, "classify", options)
        return [
            PageCategories(site=self.name, path=page.path, categories=list(new.categories[page.id]))
            for page in finder.pages
        ]

    def compounds(self) -> list[CompoundRow]:
        """The compound documents that `classify` found, in the order of their leaders' paths."""

        def read() -> list[CompoundRow]:
            finder = self._finder()
            if not read_categories(self._store.run, finder.site.id):
                raise LogosError(
                    f"The site {self.name!r} has no categories yet. Run `logosdb classify` first."
                )
            paths = {page.id: page.path for page in finder.pages}
            return [
                CompoundRow(
                    site=self.name,
                    category=compound.category,
                    leader=paths[compound.leader_id],
                    pages=[paths[page_id] for page_id in compound.page_ids],
                )
                for compound in read_compounds(self._store.run, finder.site.id)
            ]

        return self._store.read(read, [self.name])

    def _is_classified(self) -> bool:
        run = self._store.run
        return bool(self._store.read(lambda: read_categories(run, self._stored().id), [self.name]))

    def _is_cut(self) -> bool:
        run = self._store.run
        return self._store.read(lambda: has_segments(run, self._stored().id), [self.name])


def _options(model: str | None, categories: File | Mapping[str, str] | None) -> Row:
    from logosdb.content.category_files import read_descriptions

    if model is not None and categories is not None:
        raise LogosError("A model has its own categories. Give a model or `categories`, not both.")
    descriptions = None if categories is None else read_descriptions(categories)
    return {"model": model and as_text(model), "categories": descriptions}


def classifier_for(store: Store, options: Row) -> Classifier:
    from logosdb.content.category_files import read_descriptions
    from logosdb.content.classifying import described, trained

    if options["model"] is None:
        return described(options.get("categories") or read_descriptions(None))
    return trained(models.read_model(store.run, options["model"]))


def read_or_cut(
    store: Store,
    pages: Sequence[StoredPage],
    progress: Progress,
    chosen: Sequence[StoredPage] | None = None,
) -> dict[int, list[Segment]]:
    """The segments of `chosen`, or of all a site's `pages`, by their ids. Nothing is written."""
    from logosdb.content.evidence import cut_pages

    chosen = pages if chosen is None else chosen
    stored = {page.id: segments for page, segments in read_segments(store.run, chosen)}
    if any(stored.values()):
        return stored
    cut = cut_pages(store.run, pages, chosen, progress)
    return {page.id: [each.segment for each in cuts] for page, cuts in cut}


def refresh_compounds(store: Store, run: Run, site: StoredSite) -> None:
    """For a site whose kernel has changed. `run` is that of the change."""
    from logosdb.content.compounds import find_compounds

    if read_categories(run, site.id):
        pages = read_pages(run, site.id)
        segments = {page.id: found for page, found in read_segments(run, pages)}
        write_compounds(store, run, site.id, site.name, find_compounds(pages, segments))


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
