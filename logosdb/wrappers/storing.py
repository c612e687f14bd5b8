"""Wrappers at work on a database: learning from its pages, and keeping the results in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from logosdb.errors import WrapperError, warn
from logosdb.progress import Progress
from logosdb.store import wrappers as stored
from logosdb.store.additions.detached import Owner
from logosdb.store.additions.transfer import keeping_additions
from logosdb.store.analyses import EXTRACT, write_page_analysis
from logosdb.store.engine import Run
from logosdb.store.expansion import expand_pages
from logosdb.store.pages import PageFinder, StoredPage, read_sources
from logosdb.store.sites import as_text
from logosdb.store.store import Store
from logosdb.store.subgraphs import read_trees
from logosdb.wrappers.examples import Example
from logosdb.wrappers.extraction import extract_rows, new_tally, report_on
from logosdb.wrappers.induction import induce
from logosdb.wrappers.pages import Page
from logosdb.wrappers.paper.learner import Bounds
from logosdb.wrappers.sampling import likely_peers, spread_out
from logosdb.wrappers.tally import Tally
from logosdb.wrappers.wrapper import Wrapper
from logosdb_schema.wrapper_format import Definition
from logosdb_schema.wrappers import Record, RecordRow, property_names

_PREVIEW = 5


def read_wrapper(store: Store, name: str) -> Wrapper:
    text = store.read(lambda: stored.read_definition(store.run, as_text(name)), [])
    return Wrapper._from_json(text, f"The wrapper {name!r}")


def read_wrappers(store: Store) -> list[Wrapper]:
    texts = store.read(lambda: stored.read_definitions(store.run), [])
    return [Wrapper._from_json(text, "A stored wrapper") for text in texts]


def write_wrapper(store: Store, wrapper: Wrapper) -> None:
    method, text = wrapper._definition.method, wrapper.to_json()
    with store.writing(), store.engine.transaction() as run:
        stale = stored.delete_records(store, run, wrapper.name)
        stored.write_wrapper(run, wrapper.name, method, wrapper.fields, text)
    if stale:
        warn(
            f"The {stale:,} record(s) that the earlier {wrapper.name!r} had stored were removed."
            " `extract --store` stores them anew."
        )


def check_name(name: str) -> None:
    if not name.strip() or not name.isprintable():
        raise WrapperError(f"{name!r} cannot be a wrapper's name. Choose a word such as 'books'.")


def _foreign_pages(definition: Definition) -> set[str]:
    """The example pages that have no value at all."""
    rows = [(str(row["page"]), sum(map(bool, row.values())) > 1) for row in definition.examples]
    return {page for page, _ in rows} - {page for page, is_filled in rows if is_filled}


@dataclass
class SitePages:
    """A site's pages, for as long as the store's `reading` or `writing` lasts."""

    store: Store
    finder: PageFinder
    progress: Progress

    def named(self, names: Sequence[str] | None) -> list[StoredPage]:
        finder = self.finder
        return finder.pages if names is None else list(dict.fromkeys(map(finder.find, names)))

    def parsed(self, pages: Sequence[StoredPage], stage: str = "") -> Iterator[tuple[str, Page]]:
        for done, (page, source) in enumerate(read_sources(self.store.run, pages)):
            if stage:
                self.progress(stage, done, len(pages))
            yield page.path, Page(page.url, source)

    def expand(self, names: Sequence[str]) -> None:
        expand_pages(self.store, self.finder.site, self.named(names), self.progress)

    def learn(
        self, name: str, given: list[Example], many: bool, paper: Bounds | None, survey: int
    ) -> Wrapper:
        """The example pages are read from their DOM subgraphs, if any. The others are parsed."""
        given = [replace(example, page=self.finder.find(example.page).path) for example in given]
        own, run = self.named([example.page for example in given]), self.store.run
        encodings = {page.id: source.encoding for page, source in read_sources(run, own)}
        pages = {p.path: Page(p.url, tree, encodings[p.id]) for p, tree in read_trees(run, own)}
        others = self.named(likely_peers([page.path for page in self.finder.pages], list(pages)))
        unlabelled = (page for _, page in self.parsed(others))
        site = self.finder.site.name
        return self._tried(
            induce(name, site, given, pages, unlabelled, many=many, paper=paper), own, survey
        )

    def rows(
        self, wrapper: Wrapper, pages: Sequence[StoredPage], tally: Tally
    ) -> Iterator[RecordRow]:
        parsed = self.parsed(pages, "Extracting")
        return extract_rows(wrapper._definition, self.finder.site.name, parsed, tally)

    def keep(self, wrapper: Wrapper, names: Sequence[str] | None, rows: list[RecordRow]) -> None:
        """Store the records of the named pages, or of all, whole or not at all."""
        for field, name in property_names(wrapper.fields).items():
            if name != field:
                warn(f"Every record has a property {field!r}, so that field is stored as {name!r}.")
        store, site, pages = self.store, self.finder.site, self.named(names)
        paths = None if names is None else [page.path for page in pages]
        with (
            store.switching(site.name) as run,
            keeping_additions(store, run, Owner.of_site(site), [Record]),
        ):
            self.write(run, wrapper, pages, rows, paths)

    def write(
        self,
        run: Run,
        wrapper: Wrapper,
        pages: Sequence[StoredPage],
        rows: list[RecordRow],
        paths: Sequence[str] | None,
    ) -> None:
        site, fields = self.finder.site.name, wrapper.fields
        properties = property_names(fields)
        stored.replace_records(self.store, run, site, wrapper.name, properties, pages, rows)
        command = EXTRACT + wrapper.name
        write_page_analysis(run, site, command, paths, wrapper=wrapper.to_json(), fields=fields)

    def _tried(self, definition: Definition, labelled: list[StoredPage], survey: int) -> Wrapper:
        """The wrapper with what it finds on the site now, for the user and for later checks."""
        chosen = {*spread_out(self.finder.pages, survey), *labelled}
        tally = new_tally(definition)
        rows = list(
            self.rows(Wrapper(definition), [p for p in self.finder.pages if p in chosen], tally)
        )
        for path in sorted(_foreign_pages(definition).intersection(tally.matched)):
            warn(
                f"The page {path} is given as one of another template, but the rules cannot tell"
                " it from the others. Name the pages to extract, or leave out its records."
            )
        wrapper = Wrapper(definition.model_copy(update={"baseline": tally.baseline()}))
        wrapper.report = report_on(wrapper._definition, tally)
        urls = {page.url for page in labelled}
        wrapper.report["preview"] = spread_out(
            [r for r in rows if r["page"] not in urls] or rows, _PREVIEW
        )
        return wrapper
