"""Bytes and values that wait in a temporary file, so that memory need not hold them."""

import pickle
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from logosdb.errors import SourceError

_SIZE_BYTES = 8


class Spool:
    """The system removes the file, however the process ends."""

    def __init__(self) -> None:
        with _explained():
            self._file: IO[bytes] = tempfile.TemporaryFile(prefix="logosdb-")  # noqa: SIM115
        self._lock = threading.Lock()
        self._place = self.size = 0
        """`size` is where the next bytes go. Setting it back drops what follows."""

    def write(self, data: bytes) -> None:
        with self._lock, _explained():
            if self._place != self.size:
                self._file.seek(self.size)
            self._place = self.size = self.size + self._file.write(data)

    def read(self, start: int, size: int) -> bytes:
        with self._lock, _explained():
            self._file.seek(start)
            self._place = start + size
            return self._file.read(size)

    def put(self, value: object) -> int:
        """Returns the place from which to `get` it."""
        place, data = self.size, pickle.dumps(value)
        self.write(len(data).to_bytes(_SIZE_BYTES) + data)
        return place

    def get(self, place: int) -> Any:
        size = int.from_bytes(self.read(place, _SIZE_BYTES))
        return pickle.loads(self.read(place + _SIZE_BYTES, size))

    def close(self) -> None:
        with suppress(OSError):  # on a full disk, closing fails to write what nobody needs
            self._file.close()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SourceError(
            f"Cannot keep pages in a temporary file: {error.strerror or error}."
            " Make room, or set TMPDIR to a folder that has some."
        ) from error
