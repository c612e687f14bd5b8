"""Storing for a site's new copy what had been stored for its old one, computed anew."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from logosdb.errors import LogosError, NotFoundError
from logosdb.operations import corpus
from logosdb.operations.categories import classifier_for, read_or_cut
from logosdb.operations.context import Context
from logosdb.progress import no_progress
from logosdb.store.engine import Row
from logosdb.store.graph.analyses import (
    EXTRACT,
    read_analyses,
    stored_commands,
    write_analysis,
    write_page_analysis,
)
from logosdb.store.graph.measures import write_measures
from logosdb.store.graph.models import read_models
from logosdb.store.graph.pages import NoContentError, PageFinder, StoredPage, read_pages
from logosdb.store.graph.record_history import LAST_STORED, read_last_stored
from logosdb.store.graph.segments import SiteContent, read_categories, read_segments, write_content
from logosdb.store.graph.sites import StoredSite, read_sites
from logosdb.store.graph.subgraphs import expand
from logosdb.store.graph.wrappers import pages_with_records, read_definition
from logosdb_schema.measures import Aspect

if TYPE_CHECKING:
    from logosdb.store.copies.replacement import Replacement

_OF_CORPUS = ("regions text", "regions markup", "grammar")


class Analyses:
    """Make it while the old copy is there."""

    def __init__(self, context: Context, old: StoredSite | None) -> None:
        self._context, self._store, self._progress = context, context.store, context.progress
        self._options: dict[str, Row] = {}
        self._categories: dict[tuple[str, str | None], list[str]] = {}
        """By path and heading, where it is not known what gave them."""
        if old is not None:
            self._options = self._read(old)

    @property
    def is_empty(self) -> bool:
        return not self._options

    def _read(self, old: StoredSite) -> dict[str, Row]:
        """A site from GXL or from format 1 has results alone, so their options are inferred."""
        run = self._store.run
        known = read_analyses(run, old.name)
        for command in stored_commands(run, old.id) - known.keys():
            known[command] = self._inferred(old, command)
        for command in (it for it in known if it.startswith(EXTRACT)):
            last = read_last_stored(self._store, old, command.removeprefix(EXTRACT))
            known[command][LAST_STORED] = last or []
        if "classify" in known:
            known.pop("segments", None)
            if known["classify"].get("model") not in (None, *self._models()):
                known["classify"] = self._unknown_classifier(old)
        return known

    def _models(self) -> list[str]:
        return [row["model"] for row in read_models(self._store.run)]

    def _inferred(self, old: StoredSite, command: str) -> Row:
        run = self._store.run
        if command == "classify":
            return self._infer_classifier(old)
        if command in _OF_CORPUS:
            sites = [it for it in read_sites(run) if command in stored_commands(run, it.id)]
            return {
                "sites": [it.name for it in sites if command not in read_analyses(run, it.name)]
            }
        if command.startswith(EXTRACT):
            return self._infer_pages(old, command.removeprefix(EXTRACT))
        return {}

    def _infer_pages(self, old: StoredSite, name: str) -> Row:
        """A wrapper had run on all pages, unless it finds records on more than have them."""
        from logosdb.operations import wrappers
        from logosdb.wrappers.extraction import new_tally

        store = self._store
        paths, finder = pages_with_records(store.run, old.id, name), PageFinder(store.run, old)
        with suppress(NotFoundError, NoContentError):
            definition = wrappers.read_wrapper(self._context, name).definition
            tally = new_tally(definition)
            list(wrappers.records(self._context, finder, definition, finder.pages, tally))
            if {*tally.matched} <= {*paths}:
                return {"paths": None}
        return {"paths": paths}

    def _infer_classifier(self, old: StoredSite) -> Row:
        store = self._store
        pages, stored = read_pages(store.run, old.id), read_categories(store.run, old.id)
        for model in (None, *self._models()):
            try:
                found = classifier_for(store, {"model": model})(store.run, pages, no_progress)
            except LogosError:
                break
            if found.categories == stored:
                return {"model": model}
        return self._unknown_classifier(old)

    def _unknown_classifier(self, old: StoredSite) -> Row:
        run = self._store.run
        for page, segments in read_segments(run, read_pages(run, old.id)):
            self._categories |= {(page.path, it.heading): it.categories or [] for it in segments}
        return {"unknown": True}

    def repeat(self, replacement: Replacement, *, with_dom: bool) -> list[str]:
        """On the hidden copy, so that readers get it whole. Returns what to tell the user."""
        run, done, notes = self._store.run, list[str](), list[str]()
        if not self._options:
            return []
        finder = PageFinder(run, replacement.site())
        present = stored_commands(run, finder.site.id)  # GXL brings its own
        for command, options in sorted(self._options.items()):
            if command in _OF_CORPUS:
                write_analysis(run, finder.site.name, command, **options)
            if command in (*_OF_CORPUS, *present) or (command == "expand" and not with_dom):
                continue
            try:
                notes += self._repeat(command, options, finder, replacement)
                done.append(command)
            except (NotFoundError, NoContentError) as error:
                notes.append(_failure(command, error))
        return [_success(done), *notes] if done else notes

    def _repeat(
        self, command: str, options: Row, finder: PageFinder, replacement: Replacement
    ) -> Iterator[str]:
        store, site, pages = self._store, finder.site, finder.pages
        if options.get("paths") is not None:
            paths = {replacement.renames.path_of(path) for path in options["paths"]}
            options = options | {"paths": sorted({*options["paths"], *paths})}
            pages = [page for page in pages if page.path in paths]
        if command == "expand":
            expand(store, pages, self._progress)
        elif command == "metrics":
            measures = corpus.measure(self._context, pages, options.get("types", ()))
            write_measures(store.run, measures.by_id())
        elif command.startswith(EXTRACT):
            yield from self._extract(command.removeprefix(EXTRACT), options, finder, pages)
            return
        elif options.get("unknown"):
            write_content(store, store.run, site.id, site.name, self._carried(pages, replacement))
            yield (
                "Segments kept the categories that they had, as what gave those is no longer known."
                " Run `logosdb classify` again for new and changed ones."
            )
            return
        else:
            write_content(store, store.run, site.id, site.name, self._cut(command, options, pages))
        write_analysis(store.run, site.name, command, **options)

    def _cut(self, command: str, options: Row, pages: Sequence[StoredPage]) -> SiteContent:
        if command == "classify":
            return classifier_for(self._store, options)(self._store.run, pages, self._progress)
        return SiteContent(read_or_cut(self._context, pages))

    def _carried(self, pages: Sequence[StoredPage], replacement: Replacement) -> SiteContent:
        from logosdb.content.categories.compounds import find_compounds

        path_of, paths = replacement.renames.path_of, {page.id: page.path for page in pages}
        known = {(path_of(path), heading): it for (path, heading), it in self._categories.items()}
        segments = {
            page: [replace(it, categories=known.get((paths[page], it.heading), [])) for it in found]
            for page, found in read_or_cut(self._context, pages).items()
        }
        categories = {
            page: sorted({name for segment in found for name in segment.categories or ()})
            for page, found in segments.items()
        }
        return SiteContent(segments, categories, find_compounds(pages, segments))

    def _extract(
        self, name: str, options: Row, finder: PageFinder, pages: Sequence[StoredPage]
    ) -> Iterator[str]:
        from logosdb.operations import wrappers
        from logosdb.wrappers.extraction import new_tally, report_on
        from logosdb.wrappers.wrapper import wrapper_from_json

        run = self._store.run
        text = options.get("wrapper") or read_definition(run, name)
        wrapper = wrapper_from_json(text, f"The wrapper {name!r}")
        context, site, tally = self._context, finder.site.name, new_tally(wrapper.definition)
        rows = list(wrappers.records(context, finder, wrapper.definition, pages, tally))
        wrappers.write_records(context, run, site, wrapper, pages, rows, options["paths"])
        write_page_analysis(run, site, EXTRACT + name, (), **{LAST_STORED: options[LAST_STORED]})
        if options["paths"] is None and report_on(wrapper.definition, tally)["drift"]:
            yield f"The wrapper {name!r} has drifted. `logosdb extract {name} --check` tells how."


def repeat_on_corpus(context: Context, sites: Sequence[str]) -> dict[str, list[str]]:
    """What compares sites, once all `sites` are stored. Returns what to tell the user of each."""
    run = context.run
    notes: dict[str, list[str]] = {}
    for command in _OF_CORPUS:
        done: set[str] = set()
        for name in sites:
            if name in done or not (options := read_analyses(run, name).get(command)):
                continue
            # A site that has since been compared with others is no longer one of these.
            members = [
                site.name
                for site in read_sites(run)
                if site.name in options["sites"]
                and read_analyses(run, site.name).get(command, options) == options
            ]
            done.update(members)
            try:
                if command == "grammar":
                    corpus.grammar(context, members, store=True)
                else:
                    on: Aspect = "text" if command.endswith("text") else "markup"
                    corpus.regions(context, members, on, options.get("groups"), store=True)
                note = _success([command])
            except LogosError as error:
                note = _failure(command, error)
            for member in members:
                notes.setdefault(member, []).append(note)
    return notes


def _success(commands: list[str]) -> str:
    return f"Computed and stored again: {', '.join(commands)}."


def _failure(command: str, error: LogosError) -> str:
    return f"What `{command}` had stored could not be computed again. {error}"
