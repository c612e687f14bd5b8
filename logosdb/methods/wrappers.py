"""Learning wrappers, and running them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from logosdb.errors import WrapperError
from logosdb.handles import DatabaseHandle, SiteHandle
from logosdb.store.sites import as_text
from logosdb.store.wrappers import delete_wrapper, read_definition
from logosdb_schema.wrappers import Method, RecordRow, WrapperRow

if TYPE_CHECKING:
    from logosdb.wrappers.extraction import Extraction
    from logosdb.wrappers.storing import SitePages
    from logosdb.wrappers.wrapper import Wrapper


class DatabaseWrappers(DatabaseHandle):
    def wrappers(self) -> list[WrapperRow]:
        """The wrappers, in the order of their names."""
        from logosdb.wrappers.storing import read_wrappers

        return [wrapper._row() for wrapper in read_wrappers(self._store)]

    def wrapper(self, name: str) -> Wrapper:
        """The wrapper with this name."""
        from logosdb.wrappers.storing import read_wrapper

        return read_wrapper(self._store, name)

    def load_wrapper(self, path: str | os.PathLike[str], name: str | None = None) -> Wrapper:
        """Store the wrapper in a JSON file under `name`, or its own, in the place of any other."""
        from logosdb.user_files import read_text
        from logosdb.wrappers.storing import check_name, write_wrapper
        from logosdb.wrappers.wrapper import Wrapper

        definition = Wrapper._from_json(read_text(path), str(path))._definition
        wrapper = Wrapper(definition.model_copy(update={"name": name or definition.name}))
        check_name(wrapper.name)
        write_wrapper(self._store, wrapper)
        return wrapper

    def drop_wrapper(self, name: str) -> None:
        """Remove a wrapper, and the records that it has stored."""
        with self._store.writing(), self._store.engine.transaction() as run:
            read_definition(run, as_text(name))
            delete_wrapper(self._store, run, as_text(name))


class SiteWrappers(SiteHandle):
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
        store: bool = True,
        survey: int = 2_000,
    ) -> Wrapper:
        """Learn a wrapper from example records, or a file of them, and store it under `name`.

        `many` says that pages are lists. `height`, `left` and `right` bound the paper's method.
        Without `store`, nothing is written. The report covers the examples' pages, and `survey`
        pages from all over the site.
        """
        from logosdb.wrappers.example_files import read_examples
        from logosdb.wrappers.examples import examples_from
        from logosdb.wrappers.paper.learner import Bounds
        from logosdb.wrappers.storing import check_name, write_wrapper

        if method not in ("default", "paper"):
            raise WrapperError(f"There is no method {method!r}. Use 'default' or 'paper'.")
        check_name(name)
        bounds = Bounds(height, left, right)
        bounds.check()
        rows = read_examples(examples) if isinstance(examples, str | os.PathLike) else examples
        given = examples_from(rows)
        paper = bounds if method == "paper" else None
        if not store:
            return self._store.read(
                lambda: self._pages().learn(name, given, many, paper, survey), [self.name]
            )
        with self._store.writing(self.name):
            site = self._pages()
            site.expand([example.page for example in given])
            wrapper = site.learn(name, given, many, paper, survey)
            write_wrapper(self._store, wrapper)
        return wrapper

    def extract(
        self,
        wrapper: Wrapper | str,
        pages: str | Iterable[str] | None = None,
        *,
        store: bool = False,
    ) -> Extraction:
        """The records of `pages`, or of all. Each page is read when its turn comes.

        `store` reads them all at once, and writes the records into the graph, in the place of the
        wrapper's earlier ones on those pages.
        """
        from logosdb.wrappers.extraction import Extraction, new_tally
        from logosdb.wrappers.storing import read_wrapper

        chosen = read_wrapper(self._store, wrapper) if isinstance(wrapper, str) else wrapper
        names = [pages] if isinstance(pages, str) else None if pages is None else list(pages)
        tally = new_tally(chosen._definition)

        def stream() -> Iterator[RecordRow]:
            with self._store.reading([self.name]):
                site = self._pages()
                yield from site.rows(chosen, site.named(names), tally)

        if not store:
            return Extraction(chosen._definition, stream(), tally)
        with self._store.writing(self.name):
            site = self._pages()
            rows = list(site.rows(chosen, site.named(names), tally))
            site.keep(chosen, names, rows)
        return Extraction(chosen._definition, rows, tally)

    def xhtml(self, page: str) -> str:
        """A page as well-formed XML, for a wrapper's XPath and XSLT."""

        def read() -> str:
            site = self._pages()
            return next(site.parsed(site.named([page])))[1].xhtml()

        return self._store.read(read, [self.name])

    def _pages(self) -> SitePages:
        from logosdb.wrappers.storing import SitePages

        return SitePages(self._store, self._finder(), self._progress)
