"""The embedded engine: kglite, holding one file's graph in memory. Saving is the commit."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import kglite

from logosdb.errors import QueryError, StoreError
from logosdb.files import temporary_folder
from logosdb.store import embedded_bulk
from logosdb.store.bulk import Columns
from logosdb.store.cypher_text import refuse_outside_reads
from logosdb.store.embedded_dialect import column_name, mended, without_mending
from logosdb.store.embedded_size import warn_if_large
from logosdb.store.embedded_values import plain_value
from logosdb.store.engine import (
    CHANGES,
    MUTILATED_PAGE,
    MUTILATES,
    NEEDS_WRITE,
    WRITER_PATIENCE_SECONDS,
    Answer,
    BusyError,
    Row,
    Run,
)
from logosdb.store.leftovers import draft_prefix, remove_unfinished_saves, remove_unpacked_columns

_OWN_TIMEOUT_MS = 3_600_000
_CUT_OFF = "without an upper bound"
_NEW_PROPERTY = (
    "\nOn the embedded engine, a pattern's {...} takes only properties that its label has had."
    " Use WHERE to test another, and SET to add one."
)
_NAMED_PAGE = "MATCH (p:LogosPage) WHERE 'name' IN keys(p) RETURN p.id LIMIT 1"


class EmbeddedEngine:
    shared_with_others = False
    commits_at_end = True

    def __init__(self, location: str) -> None:
        self.location = location
        self._path = Path(os.path.realpath(os.path.expanduser(location)))  # noqa: PTH111
        self.state_folder = self._path.parent / f"{self._path.name}.crawls"
        self._graph: kglite.KnowledgeGraph | None = None
        self._loaded: tuple[int, int, int] | None = None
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
        self._loaded = version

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
        with self._explained():
            result = self._open_graph.cypher(cypher, params=parameters, timeout_ms=_OWN_TIMEOUT_MS)
            return cast("kglite.ResultView", result).to_list()

    def add_nodes(self, labels: Sequence[str], columns: Columns) -> None:
        if not columns["id"]:
            return
        with self._explained():
            embedded_bulk.add_nodes(self._open_graph, labels, columns)

    def add_relationships(self, start: str, name: str, end: str, columns: Columns) -> None:
        if not columns["start"]:
            return
        with self._explained():
            created = embedded_bulk.add_relationships(self._open_graph, start, name, end, columns)
        if created != len(columns["start"]):
            raise StoreError(
                f"The database {self.location} failed: it merged {name} relationships."
            )

    def takes_parallel(self, name: str) -> bool:
        """Only the first load of a type does. A later one merges them."""
        return all(known["type"] != name for known in self._open_graph.relationship_types())

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except kglite.KgError as error:
            raise StoreError(f"The database {self.location} failed: {error}") from error

    @contextmanager
    def transaction(self) -> Iterator[Run]:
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
        result = self._attempt(cypher, parameters, write, timeout)
        if any(_CUT_OFF in warning for warning in result.warnings):
            raise QueryError("Give each variable-length pattern a maximum, as in `*1..100`.")
        if write and self.run(MUTILATED_PAGE):
            raise QueryError(MUTILATES)
        if write and self.run(_NAMED_PAGE):
            raise QueryError(
                "On the embedded engine, setting a page's `name` would overwrite its title."
                " Nothing was changed. Use another property, such as `nickname`."
            )
        columns = list(map(column_name, result.columns))
        rows = [
            {name: row[column] for name, column in zip(columns, result.columns, strict=True)}
            for row in result.to_list()
        ]
        counts = result.stats or {}
        changes = {name: counts[name] for name in CHANGES if counts.get(name)}
        return Answer(columns, rows, list(result.warnings), changes)

    def _attempt(
        self, cypher: str, parameters: Mapping[str, Any], write: bool, timeout: float
    ) -> kglite.ResultView:
        graph = self._open_graph
        graph.read_only(not write)
        try:
            result = graph.cypher(
                mended(cypher),
                params=dict(parameters),
                timeout_ms=max(1, round(timeout * 1000)),
            )
        except kglite.ReadOnlyError as error:
            raise QueryError(NEEDS_WRITE) from error
        except kglite.CypherTimeoutError as error:
            raise TimeoutError from error
        except (kglite.KgError, TypeError, ValueError, OverflowError) as error:
            hint = _NEW_PROPERTY if "Unknown property" in str(error) else ""
            raise QueryError(f"{without_mending(str(error))}{hint}") from error
        finally:
            graph.read_only(False)
        if not isinstance(result, kglite.ResultView):
            raise QueryError("FORMAT is not Cypher. Use --format csv.")
        return result

    def plain(self, value: Any) -> Any:
        return plain_value(value)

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
