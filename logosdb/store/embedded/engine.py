"""The embedded engine: kglite, holding one file's graph in memory. Saving is the commit."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import kglite

from logosdb.errors import QueryError, StoreError
from logosdb.files import temporary_folder
from logosdb.store.bulk import create_nodes, create_relationships
from logosdb.store.cypher.outside_reads import refuse_outside_reads
from logosdb.store.cypher.text import quoted
from logosdb.store.embedded import bulk as embedded_bulk
from logosdb.store.embedded.dialect.functions import FAILURE
from logosdb.store.embedded.dialect.statements import translated
from logosdb.store.embedded.leftovers import (
    draft_prefix,
    remove_unfinished_saves,
    remove_unpacked_columns,
)
from logosdb.store.embedded.link_writer import BulkWriter
from logosdb.store.embedded.memory import TOO_LARGE, bounded_memory
from logosdb.store.embedded.migration import migrate
from logosdb.store.embedded.names import PREFIX, own_statement, stored, stored_value
from logosdb.store.embedded.size import warn_if_large
from logosdb.store.embedded.trailer import append_overview, read_overview
from logosdb.store.embedded.values import plain_entity, plain_value
from logosdb.store.engine import (
    CHANGES,
    DAMAGED_PAGE,
    NEEDS_WRITE,
    PAGE_IS_OURS,
    WRITER_PATIENCE_SECONDS,
    Answer,
    BusyError,
    Columns,
    Row,
    Run,
)
from logosdb.store.stored_site import Overview

_OWN_TIMEOUT_MS = 3_600_000
_UNKNOWN_PROPERTY = re.compile(r"Schema error: Unknown property '(.*?)' on (.*?)\.(?: Did|\s*\n|$)")
_NO_LOOK_AROUND = (
    "The embedded engine cannot look ahead or behind in a regular expression."
    " Write a condition for each part, as in `x =~ '.*html' AND NOT x =~ 'old.*'`."
)
_RENUMBERED_PAGE = f"MATCH (p:LogosPage) WHERE p.{quoted(stored('id'))} <> p.id RETURN 1 LIMIT 1"


class EmbeddedEngine:
    shared_with_others = False
    commits_at_end = True
    # To delete a relationship, kglite walks past all newer ones of both its nodes, and within one
    # statement it takes them in no order.
    deletes_at_once = (1, 500)

    def __init__(self, location: str) -> None:
        self.location = location
        self._path = Path(os.path.realpath(os.path.expanduser(location)))  # noqa: PTH111
        self.state_folder = self._path.parent / f"{self._path.name}.crawls"
        self.index_path = self._path.parent / f"{self._path.name}.search"
        self.files_folder = self._path.parent / f"{self._path.name}.files"
        self._graph: kglite.KnowledgeGraph | None = None
        self._loaded: tuple[int, int, int] | None = None
        self._overview: tuple[str | None, Overview | None] = None, None
        self._is_writing = False
        self._is_private = False
        kglite.set_query_warning_policy("silent")

    def connect(self, *, create: bool = False) -> None:
        if self._is_writing:
            return
        version = self._file_version()
        if version is None:
            if not create:
                raise StoreError(
                    f"There is no database at {self.location}. Create it with"
                    " `logosdb ingest SOURCE`, or name another database."
                )
            if not self._path.parent.is_dir():
                raise StoreError(f"Cannot create {self.location}: its folder does not exist.")
            self._graph = kglite.KnowledgeGraph()
        elif self._graph is None or version != self._loaded:
            self._graph = None
            self._graph = self._load()
        self._graph.set_auto_vacuum(None)  # a vacuum changes element ids, so it waits for the save
        with self._explained():
            migrate(self._graph)
        self._loaded = version

    def version(self) -> str | None:
        version = self._file_version() if os.access(self._path, os.R_OK) else None
        return version and f"{version} {self._path.stat().st_ctime_ns}"

    def overview(self) -> Overview | None:
        if self._graph is not None or (version := self.version()) is None:
            return None
        if self._overview[0] != version:
            self._overview = version, read_overview(self._path)
        return self._overview[1]

    def _file_version(self) -> tuple[int, int, int] | None:
        try:
            status = self._path.stat()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise StoreError(f"Cannot open {self.location}: {error.strerror}.") from error
        if not self._path.is_file():
            raise StoreError(f"{self.location} is not a file. Name a database file.")
        return (status.st_ino, status.st_mtime_ns, status.st_size) if status.st_size else None

    def _load(self) -> kglite.KnowledgeGraph:
        remove_unpacked_columns()
        try:
            return kglite.load(str(self._path), write_budget=None, defer_index_rebuild=True)
        except (kglite.KgError, OSError) as error:
            # Loading writes temporary files, and kglite calls a failure of that a bad format.
            if isinstance(error, kglite.FileFormatError) and "os error" not in str(error):
                raise StoreError(
                    f"{self.location} is not a logosdb database, or is damaged, or comes from a"
                    " newer release. It was left as it is. Name another database."
                ) from error
            raise StoreError(
                f"Cannot open {self.location}: {error}. Check its permissions, and the room in"
                f" {temporary_folder()} (TMPDIR names another folder)."
            ) from error

    @property
    def _open_graph(self) -> kglite.KnowledgeGraph:
        if self._graph is None:
            self.connect()
        assert self._graph is not None
        return self._graph

    def run(self, cypher: str, /, **parameters: Any) -> list[Row]:
        statement = own_statement(cypher)
        if statement.reads_maps:
            ids = statement.assigns_maps
            parameters = {name: stored_value(each, ids=ids) for name, each in parameters.items()}
        with self._explained():
            rows = self._cypher(statement.cypher, parameters, timeout_ms=_OWN_TIMEOUT_MS).to_list()
        if statement.reads_maps or statement.makes_maps:
            return [{name: plain_value(each) for name, each in row.items()} for row in rows]
        return rows

    def _cypher(self, cypher: str, parameters: Row, **options: Any) -> kglite.ResultView:
        """kglite takes in a pattern only properties that the label has had, so it is shown them."""
        graph, shown = self._open_graph, set()
        while True:
            try:
                return cast("kglite.ResultView", graph.cypher(cypher, params=parameters, **options))
            except kglite.SchemaError as error:
                unknown = _UNKNOWN_PROPERTY.search(str(error))
                if unknown is None or unknown.groups() in shown:
                    raise
            shown.add(unknown.groups())
            name, label = map(quoted, unknown.groups())
            was_read_only = graph.read_only()
            graph.read_only(False)
            graph.cypher(f"CREATE (n:{label}) SET n.{name} = null DELETE n")
            graph.read_only(was_read_only)

    def add_nodes(self, run: Run, labels: Sequence[str], columns: Columns) -> None:
        columns = {**columns, "title": (None,) * len(columns["id"])}  # or kglite invents one
        if len(columns["id"]) < embedded_bulk.LEAST_ROWS:
            return create_nodes(run, labels, columns)
        with self._explained():
            return embedded_bulk.add_nodes(self._open_graph, labels, columns)

    def add_relationships(
        self, run: Run, start: str, name: str, end: str, columns: Columns
    ) -> None:
        graph = self._open_graph
        # Only the first bulk load of a type keeps parallel relationships. A later one merges them.
        would_merge = name == "LINKS_TO" and name in (
            it["type"] for it in graph.relationship_types()
        )
        if would_merge or len(columns["start"]) < embedded_bulk.LEAST_ROWS:
            return create_relationships(run, start, name, end, columns)
        with self._explained():
            created = embedded_bulk.add_relationships(graph, start, name, end, columns)
        if created != len(columns["start"]):
            raise StoreError(
                f"The database {self.location} failed: it merged {name} relationships."
            )
        return None

    def link_writer(self, site_id: int) -> BulkWriter:
        return BulkWriter(self, site_id)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except kglite.KgError as error:
            raise StoreError(f"The database {self.location} failed: {error}") from error

    @contextmanager
    def transaction(self, *, bounded: bool = False) -> Iterator[Run]:
        yield self.run

    @contextmanager
    def writing(
        self, lock: int | None, *, create: bool = False, patience: float = WRITER_PATIENCE_SECONDS
    ) -> Iterator[None]:
        if self._is_writing:
            yield
            return
        self.connect(create=create)
        with self._file_lock(patience):
            remove_unfinished_saves(self._path)
            self.connect(create=create)
            self._is_writing = True
            try:
                yield
                self._save()
            except BaseException:
                self._graph = None
                raise
            finally:
                self._is_writing = False

    @contextmanager
    def _file_lock(self, patience: float) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(self._path.with_name(f".{self._path.name}.writer"), timeout=patience)
        try:
            lock.acquire()
        except Timeout as error:
            raise BusyError(
                f"Another process is writing to {self.location}. Try again when it has finished."
            ) from error
        except OSError as error:
            raise StoreError(f"Cannot write to {self.location}: {error.strerror}.") from error
        try:
            yield
        finally:
            lock.release()

    def is_held_by_another(self, lock: int) -> bool:
        return False  # what another writer does shows only when it has ended

    def expect_nodes(self, count: int) -> None:
        warn_if_large(count)

    def keep_private(self) -> None:
        self._is_private = True

    def _save(self) -> None:
        graph = self._open_graph
        try:
            graph.vacuum()
            # The draft lies in a folder that only the owner can enter, until it has its mode.
            with TemporaryDirectory(prefix=draft_prefix(self._path), dir=self._path.parent) as top:
                draft = Path(top, "graph")
                graph.save(str(draft), layout="compact")  # a quarter of the default's size
                append_overview(draft, self.run)
                mode = (self._path if self._path.exists() else draft).stat().st_mode
                draft.chmod(mode & ~0o077 if self._is_private else mode)
                draft.replace(self._path)
            _flush_folder(self._path.parent)
        except (kglite.KgError, OSError) as error:
            free = shutil.disk_usage(self._path.parent).free // 2**20
            raise StoreError(
                f"Cannot save {self.location} ({free:,} MiB free): {error}. The database is as it"
                " was before. Make room or fix the cause, and run the command again."
            ) from error
        self._loaded = self._file_version()
        warn_if_large(graph.shape[0])

    def ask(
        self, cypher: str, parameters: Mapping[str, Any], *, write: bool, timeout: float
    ) -> Answer:
        if not write:
            refuse_outside_reads(cypher)
        query = translated(cypher)
        result = self._attempt(query.cypher, parameters, write, timeout)
        if write and (self.run(DAMAGED_PAGE) or self.run(_RENUMBERED_PAGE)):
            raise QueryError(PAGE_IS_OURS)
        names = {name: name for name in result.columns} if query.columns is None else query.columns
        rows = [
            {name: plain_value(row[column], public=True) for column, name in names.items()}
            for row in (result.to_list() if names else ())
        ]
        counts = result.stats or {}
        changes = {name: counts[name] for name in CHANGES if counts.get(name)}
        warnings = [warning.replace(PREFIX, "") for warning in result.warnings]
        return Answer(list(names.values()), rows, warnings, changes)

    def _attempt(
        self, cypher: str, parameters: Mapping[str, Any], write: bool, timeout: float
    ) -> kglite.ResultView:
        graph = self._open_graph
        graph.read_only(not write)
        try:
            with bounded_memory(write=write) as work_units:
                return self._cypher(
                    cypher,
                    {name: stored_value(value) for name, value in parameters.items()},
                    timeout_ms=max(1, round(timeout * 1000)),
                    max_work_units=work_units,
                )
        except kglite.ReadOnlyError as error:
            raise QueryError(NEEDS_WRITE) from error
        except kglite.CypherTimeoutError as error:
            raise TimeoutError from error
        except (kglite.KgError, TypeError, ValueError, OverflowError) as error:
            # Its further lines quote the translation, which the user has not seen.
            message = str(error).replace(PREFIX, "").partition("\n\n")[0]
            if failure := FAILURE.search(message):
                message = f"Cypher error: {failure[1]}"
            elif "look-around" in str(error):
                message = _NO_LOOK_AROUND
            raise QueryError(TOO_LARGE if "max_work_units" in message else message) from error
        finally:
            graph.read_only(False)

    def plain(self, value: Any) -> Any:
        return plain_entity(value)

    def portable(self, value: Any) -> Any:
        return value

    def storable(self, value: Any) -> Any:
        if isinstance(value, tuple | bytes | bytearray):
            raise TypeError("lists of numbers, as the embedded engine lacks their type")
        return list(map(self.storable, value)) if isinstance(value, list) else value

    def close(self) -> None:
        self._graph = None


def _flush_folder(folder: Path) -> None:
    """Makes a renaming outlast a power cut. Windows cannot open a folder, and needs no flush."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
