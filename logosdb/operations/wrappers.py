"""Learning wrappers from a site's pages, running them, and keeping both in the database."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from logosdb.errors import WrapperError, warn
from logosdb.operations.context import Context, Names, listed
from logosdb.operations.sites import expand
from logosdb.store.additions.detached import Owner
from logosdb.store.additions.transfer import keeping_additions
from logosdb.store.engine import Run
from logosdb.store.graph import wrappers as stored
from logosdb.store.graph.analyses import EXTRACT, delete_analyses, write_page_analysis
from logosdb.store.graph.pages import PageFinder, StoredPage, read_sources
from logosdb.store.graph.record_history import renew_last_stored
from logosdb.store.graph.sites import as_text
from logosdb.store.graph.subgraphs import read_trees
from logosdb.user_files import read_text
from logosdb.wrappers.example_files import read_examples
from logosdb.wrappers.examples import examples_from
from logosdb.wrappers.extraction import Extraction, extract_rows, new_tally, report_on
from logosdb.wrappers.pages import Page
from logosdb.wrappers.paper.learner import Bounds
from logosdb.wrappers.peers import likely_peers, spread_out
from logosdb.wrappers.runner import runner_for
from logosdb.wrappers.site_parts import SiteParts, example_paths, pages_left_out
from logosdb.wrappers.tally import SUGGESTIONS, Tally
from logosdb.wrappers.traits import Traits
from logosdb.wrappers.wrapper import Wrapper, wrapper_from_json, wrapper_row
from logosdb_schema.wrapper_format import Definition
from logosdb_schema.wrappers import (
    Method,
    Record,
    RecordRow,
    Suggestion,
    WrapperRow,
    property_names,
)

Examples = Iterable[Mapping[str, object]] | str | os.PathLike[str]

_PREVIEW = 5


def learn(
    context: Context,
    site: str,
    name: str,
    examples: Examples,
    *,
    many: bool,
    types: Mapping[str, str] | None,
    method: Method,
    bounds: tuple[int, int, int],
    store: bool,
    survey: int,
) -> Wrapper:
    from logosdb.wrappers.induction import induce

    if method not in ("default", "paper"):
        raise WrapperError(f"There is no method {method!r}. Use 'default' or 'paper'.")
    _check_name(name)
    (limits := Bounds(*bounds)).check()
    rows = read_examples(examples) if isinstance(examples, str | os.PathLike) else examples
    given = examples_from(rows)

    def learned(finder: PageFinder) -> Wrapper:
        """The example pages are read from their DOM subgraphs, if any. The others are parsed."""
        placed = [replace(example, page=finder.find(example.page).path) for example in given]
        own, run = finder.named([example.page for example in placed]), context.run
        encodings = {page.id: source.encoding for page, source in read_sources(run, own)}
        pages = {p.path: Page(p.url, tree, encodings[p.id]) for p, tree in read_trees(run, own)}
        others = finder.named(likely_peers([page.path for page in finder.pages], list(pages)))
        unlabelled = (page for _, page in _parsed(context, others))
        paper = limits if method == "paper" else None
        definition = induce(
            name, site, placed, pages, unlabelled, many=many, paper=paper, types=types
        )
        language = next(filter(None, (page.language for page in pages.values())), "")
        chosen = {*spread_out(finder.pages, survey), *own}
        tried = sorted({*chosen, *others}, key=lambda page: page.path)
        trial = _trial(context, finder, _untyped(definition), tried)
        verdict = _site_parts(context, finder, trial.definition).judge(
            finder.named(trial.tally.matched if paper is None else ())
        )
        definition = definition.model_copy(update={"left_out": tuple(verdict.left_out)})
        definition = _with_notations(context, finder, definition, trial, language)
        if definition != trial.definition or len(chosen) < len(tried):
            trial = _trial(context, finder, definition, [p for p in tried if p in chosen])
        return _with_report(trial, own, verdict.in_doubt)

    if not store:
        return context.read(site, learned)
    with context.store.writing(site):
        expand(context, site, [example.page for example in given])
        wrapper = learned(context.finder(site))
        _write(context, wrapper)
    return wrapper


class _Trial(NamedTuple):
    """A run of a wrapper while it is learned."""

    definition: Definition
    rows: list[RecordRow]
    tally: Tally


def _trial(
    context: Context, finder: PageFinder, definition: Definition, pages: Sequence[StoredPage]
) -> _Trial:
    tally = new_tally(definition, is_baseline=True)
    return _Trial(definition, list(records(context, finder, definition, pages, tally)), tally)


def _untyped(definition: Definition) -> Definition:
    fields = tuple(field.model_copy(update={"conversion": None}) for field in definition.fields)
    return definition.model_copy(update={"fields": fields})


def _site_parts(context: Context, finder: PageFinder, definition: Definition) -> SiteParts:
    runner = runner_for(definition)

    def traits(pages: Sequence[StoredPage]) -> Traits:
        return Traits((page, runner.records(page)) for _, page in _parsed(context, pages))

    return SiteParts(definition, finder, traits, context.run)


def _with_notations(
    context: Context, finder: PageFinder, definition: Definition, trial: _Trial, language: str
) -> Definition:
    """Settled from the texts that the trial found, or where they leave a doubt, from all pages'."""
    from logosdb.wrappers.notations import AmbiguityError, with_notations

    if not any(field.conversion for field in definition.fields):
        return definition
    left_out = {page.url for page in pages_left_out(definition, finder)}
    try:
        rows = [row for row in trial.rows if row["page"] not in left_out]
        return with_notations(definition, rows, language)
    except AmbiguityError:
        if len(trial.tally.matched) + len(trial.tally.unmatched) == len(finder.pages):
            raise
    rows = _trial(context, finder, _untyped(definition), finder.pages).rows
    return with_notations(definition, rows, language)


def _with_report(trial: _Trial, labelled: list[StoredPage], doubts: list[Suggestion]) -> Wrapper:
    """The wrapper with what it finds on the site now, for the user and for later checks."""
    definition, rows, tally = trial
    for path in sorted(example_paths(definition)[1].intersection(tally.matched)):
        warn(
            f"The page {path} is given as one of another template, but the rules cannot tell"
            " it from the others. Name the pages to extract, or leave out its records."
        )
    wrapper = Wrapper(definition.model_copy(update={"baseline": tally.baseline()}))
    wrapper.report = report = report_on(wrapper.definition, tally)
    urls = {page.url for page in labelled}
    unseen = [row for row in rows if row["page"] not in urls]
    report["preview"] = spread_out(unseen or rows, _PREVIEW)
    report["label_next"] = [*doubts[:1], *report["label_next"]][:SUGGESTIONS]
    return wrapper


def extract(
    context: Context,
    site: str,
    wrapper: Wrapper | str,
    pages: Names | None,
    store: bool,
    under: str | None = None,
) -> Extraction:
    chosen = read_wrapper(context, wrapper) if isinstance(wrapper, str) else wrapper
    definition, named = chosen.definition, None if pages is None else listed(pages)
    tally = new_tally(definition)

    def stream() -> Iterator[RecordRow]:
        with context.store.reading([site]):
            finder = context.finder(site)
            yield from records(
                context, finder, definition, chosen_pages(finder, named, under), tally
            )

    if not store:
        return Extraction(definition, stream(), tally)
    for field, name in property_names(chosen.fields).items():
        if name != field:
            warn(f"Every record has a property {field!r}, so that field is stored as {name!r}.")
    with context.store.writing(site):
        finder = context.finder(site)
        on = chosen_pages(finder, named, under)
        rows = list(records(context, finder, definition, on, tally))
        paths = None if named is None and under is None else [page.path for page in on]
        with context.changing(finder.site, [Record]) as run:
            write_records(context, run, site, chosen, on, rows, paths)
            renew_last_stored(run, site, chosen.name, None if paths is None else on, rows)
    return Extraction(definition, rows, tally)


def chosen_pages(finder: PageFinder, named: Names | None, under: str | None) -> list[StoredPage]:
    pages = finder.named(named)
    below = set(pages if under is None else finder.subtree(finder.find(under)))
    return [page for page in pages if page in below]


def records(
    context: Context,
    finder: PageFinder,
    definition: Definition,
    pages: Sequence[StoredPage],
    tally: Tally,
) -> Iterator[RecordRow]:
    left_out = {page.path for page in pages_left_out(definition, finder)}
    parsed = _parsed(context, pages, "Extracting")
    return extract_rows(definition, finder.site.name, parsed, tally, left_out)


def write_records(
    context: Context,
    run: Run,
    site: str,
    wrapper: Wrapper,
    pages: Sequence[StoredPage],
    rows: list[RecordRow],
    paths: Sequence[str] | None,
) -> None:
    """`paths` are those that the user named, and None for all."""
    name, fields = wrapper.name, wrapper.fields
    stored.replace_records(context.store, run, site, name, property_names(fields), pages, rows)
    write_page_analysis(run, site, EXTRACT + name, paths, wrapper=wrapper.to_json(), fields=fields)


def xhtml(context: Context, site: str, page: str) -> str:
    return context.read(site, lambda finder: next(_parsed(context, finder.named(page)))[1].xhtml())


def _parsed(
    context: Context, pages: Sequence[StoredPage], stage: str = ""
) -> Iterator[tuple[str, Page]]:
    for done, (page, source) in enumerate(read_sources(context.run, pages)):
        if stage:
            context.progress(stage, done, len(pages))
        yield page.path, Page(page.url, source)


def wrapper_rows(context: Context) -> list[WrapperRow]:
    texts = context.store.read(lambda: stored.read_definitions(context.run), [])
    return [wrapper_row(wrapper_from_json(text, "A stored wrapper").definition) for text in texts]


def read_wrapper(context: Context, name: str) -> Wrapper:
    text = context.store.read(lambda: stored.read_definition(context.run, as_text(name)), [])
    return wrapper_from_json(text, f"The wrapper {name!r}")


def load_wrapper(context: Context, path: str | os.PathLike[str], name: str | None) -> Wrapper:
    definition = wrapper_from_json(read_text(path), str(path)).definition
    wrapper = Wrapper(definition.model_copy(update={"name": name or definition.name}))
    _check_name(wrapper.name)
    _write(context, wrapper)
    return wrapper


def drop_wrapper(context: Context, name: str) -> None:
    with context.store.writing(), context.store.engine.transaction() as run:
        stored.read_definition(run, as_text(name))
        _delete_records(context, run, as_text(name))
        stored.delete_wrapper(run, as_text(name))


def _delete_records(context: Context, run: Run, wrapper: str) -> int:
    """Those of all sites. What users have added to them waits for the wrapper's next records."""
    count = 0
    for site in stored.sites_with_records(run, wrapper):
        with keeping_additions(context.store, run, Owner.of_site(site), [Record]):
            count += stored.delete_records(run, site.id, wrapper)
    delete_analyses(run, command=EXTRACT + wrapper)
    return count


def _write(context: Context, wrapper: Wrapper) -> None:
    store, method = context.store, wrapper.definition.method
    with store.writing(), store.engine.transaction() as run:
        stale = _delete_records(context, run, wrapper.name)
        stored.write_wrapper(run, wrapper.name, method, wrapper.fields, wrapper.to_json())
    if stale:
        warn(
            f"The {stale:,} record(s) that the earlier {wrapper.name!r} had stored were removed."
            " `extract --store` stores them anew."
        )


def _check_name(name: str) -> None:
    if not name.strip() or not name.isprintable() or name.startswith("-"):  # that is a flag
        raise WrapperError(f"{name!r} cannot be a wrapper's name. Choose a word such as 'books'.")
