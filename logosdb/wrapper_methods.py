"""The methods of a database and of a site that concern wrappers."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from logosdb.errors import WrapperError, warn
from logosdb.handles import DatabaseHandle, SiteHandle
from logosdb.store import wrappers as stored
from logosdb.store.pages import PageFinder, StoredPage, read_sources
from logosdb.store.sites import as_text
from logosdb.store.subgraphs import expand, read_trees
from logosdb.wrappers.example_files import read_examples, read_text
from logosdb.wrappers.examples import Example, examples_from
from logosdb.wrappers.extraction import Extraction, extract_rows, new_tally, report_on
from logosdb.wrappers.induction import induce
from logosdb.wrappers.learning.learner import UNLABELLED_PAGES
from logosdb.wrappers.learning.samples import spread_out
from logosdb.wrappers.pages import Page
from logosdb.wrappers.paper.learner import Bounds
from logosdb.wrappers.sampling import likely_peers
from logosdb.wrappers.wrapper import Wrapper
from logosdb_schema.wrapper_format import Definition
from logosdb_schema.wrappers import Method, RecordRow, WrapperRow

_SURVEYED_PAGES = 2_000
_PREVIEW = 5


class _WrapperStorage(DatabaseHandle):
    def _read_wrapper(self, name: str) -> Wrapper:
        text = self._store.read(lambda: stored.read_definition(self._store.run, as_text(name)), [])
        return Wrapper._from_json(text, f"The wrapper {name!r}")

    def _write_wrapper(self, wrapper: Wrapper) -> None:
        method, text = wrapper._definition.method, wrapper.to_json()
        with self._store.writing(), self._store.engine.transaction() as run:
            stored.write_wrapper(run, wrapper.name, method, wrapper.fields, text)


class DatabaseWrappers(_WrapperStorage):
    def wrappers(self) -> list[WrapperRow]:
        """The wrappers, in the order of their names."""
        texts = self._store.read(lambda: stored.read_definitions(self._store.run), [])
        return [
            WrapperRow(
                wrapper=definition.name,
                method=definition.method,
                many=definition.many,
                fields=[field.name for field in definition.fields],
                examples=len(definition.examples),
                site=definition.site,
            )
            for definition in (Wrapper._from_json(t, "A stored wrapper")._definition for t in texts)
        ]

    def wrapper(self, name: str) -> Wrapper:
        """The wrapper with this name."""
        return self._read_wrapper(name)

    def load_wrapper(self, path: str | os.PathLike[str], name: str | None = None) -> Wrapper:
        """Store the wrapper in a JSON file, under `name` or its own. It replaces one of that name."""
        definition = Wrapper._from_json(read_text(path), str(path))._definition
        wrapper = Wrapper(definition.model_copy(update={"name": _checked(name or definition.name)}))
        self._write_wrapper(wrapper)
        return wrapper

    def drop_wrapper(self, name: str) -> None:
        """Remove a wrapper, and the records that it has stored."""
        with self._store.writing(), self._store.engine.transaction() as run:
            stored.read_definition(run, as_text(name))
            stored.delete_wrapper(run, as_text(name))


class SiteWrappers(_WrapperStorage, SiteHandle):
    def learn(
        self,
        name: str,
        examples: Iterable[Mapping[str, object]] | str | os.PathLike[str],
        *,
        many: bool = False,
        method: Method = "default",
        height: int = 5,
        left: int = 3,
        right: int = 3,
    ) -> Wrapper:
        """Learn a wrapper from example records, or a file of them, and store it under `name`.

        `many` says that pages are lists. `height`, `left` and `right` bound the paper's method.
        """
        if method not in ("default", "paper"):
            raise WrapperError(f"There is no method {method!r}. Use 'default' or 'paper'.")
        name, bounds = _checked(name), Bounds(height, left, right)
        bounds.check()
        is_file = isinstance(examples, str | os.PathLike)
        given = examples_from(read_examples(examples) if is_file else examples)  # type: ignore[arg-type]
        with self._store.writing(self.name):
            finder = self._finder()
            given = [replace(example, page=finder.find(example.page).path) for example in given]
            definition = self._induce(
                name, given, finder, many, bounds if method == "paper" else None
            )
            wrapper = self._surveyed(definition, finder)
            self._write_wrapper(wrapper)
        return wrapper

    def _induce(
        self, name: str, given: list[Example], finder: PageFinder, many: bool, paper: Bounds | None
    ) -> Definition:
        run = self._store.run
        own = [finder.find(path) for path in dict.fromkeys(example.page for example in given)]
        expand(self._store, own, self._progress)
        encodings = {page.id: source.encoding for page, source in read_sources(run, own)}
        pages = {p.path: Page(p.url, tree, encodings[p.id]) for p, tree in read_trees(run, own)}
        others = likely_peers([page.path for page in finder.pages], list(pages), UNLABELLED_PAGES)
        unlabelled = (page for _, page in self._pages([finder.find(path) for path in others]))
        return induce(name, self.name, given, pages, unlabelled, many=many, paper=paper)

    def _surveyed(self, definition: Definition, finder: PageFinder) -> Wrapper:
        """The wrapper with what it finds on the site now, for the user and for later checks."""
        labelled = [finder.find(str(example["page"])) for example in definition.examples]
        chosen = {*spread_out(finder.pages, _SURVEYED_PAGES), *labelled}
        pages = self._pages([page for page in finder.pages if page in chosen], "Trying the wrapper")
        tally = new_tally(definition)
        rows = list(extract_rows(definition, self.name, pages, tally))
        wrapper = Wrapper(definition.model_copy(update={"baseline": tally.baseline()}))
        wrapper.report = report_on(wrapper._definition, tally)
        urls = {page.url for page in labelled}
        wrapper.report["preview"] = spread_out(
            [r for r in rows if r["page"] not in urls] or rows, _PREVIEW
        )
        return wrapper

    def extract(
        self,
        wrapper: Wrapper | str,
        pages: str | Iterable[str] | None = None,
        *,
        store: bool = False,
    ) -> Extraction:
        """The records of `pages`, or of all. Without `store`, each page is read when its turn comes.

        `store` writes them into the graph, in the place of the wrapper's earlier ones on those pages.
        """
        wrapper = self._read_wrapper(wrapper) if isinstance(wrapper, str) else wrapper
        definition, tally = wrapper._definition, new_tally(wrapper._definition)
        names = [pages] if isinstance(pages, str) else None if pages is None else list(pages)

        def rows() -> Iterator[RecordRow]:
            with self._store.reading([self.name]):
                chosen = self._pages(self._named(names), "Extracting")
                yield from extract_rows(definition, self.name, chosen, tally)

        if not store:
            return Extraction(definition, rows(), tally)
        properties = stored.property_names(wrapper.fields)
        with self._store.writing(self.name):
            records = list(rows())
            chosen = self._named(names)
            stored.replace_records(
                self._store, self.name, wrapper.name, properties, chosen, records
            )
        for field, name in properties.items():
            if name != field:
                warn(
                    f"A record has a property {field!r} of its own, so that field is stored as {name!r}."
                )
        return Extraction(definition, records, tally)

    def xhtml(self, page: str) -> str:
        """A page as well-formed XML, for a wrapper's XPath and XSLT."""
        return self._store.read(
            lambda: next(self._pages(self._named([page])))[1].xhtml(), [self.name]
        )

    def _named(self, names: Sequence[str] | None) -> list[StoredPage]:
        finder = self._finder()
        return finder.pages if names is None else list(dict.fromkeys(map(finder.find, names)))

    def _pages(self, pages: Sequence[StoredPage], stage: str = "") -> Iterator[tuple[str, Page]]:
        for done, (page, source) in enumerate(read_sources(self._store.run, pages)):
            if stage:
                self._progress(stage, done, len(pages))
            yield page.path, Page(page.url, source)


def _checked(name: str) -> str:
    if not name.strip() or not name.isprintable():
        raise WrapperError(f"{name!r} cannot be a wrapper's name. Choose a word such as 'books'.")
    return name
