"""Output files that appear whole or not at all."""

import os
import re
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from logosdb.errors import LogosError

_DATABASE_SIGNATURE = re.compile(rb"RGF[\x00-\x1f]")


def check_writable(path: str | os.PathLike[str]) -> None:
    target = Path(os.path.realpath(path))
    if _is_database(target):
        raise LogosError(f"{path} is a database, and was left as it is. Choose another file.")
    if os.path.isdir(target):  # noqa: PTH112  (pathlib raises for a name that is too long)
        raise LogosError(f"Cannot write {path}: it is a folder. Name a file.")
    if _is_read_only(target):
        raise LogosError(f"{path} is read-only, and was left as it is. Choose another file.")
    if not (os.access(target.parent, os.W_OK) or os.access(path, os.W_OK)):
        raise LogosError(f"Cannot write {path}: its folder is missing or read-only.")


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Write beside `path`, and put the result in its place only if all went well."""
    check_writable(path)
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A device or a pipe cannot be replaced.
            with Path(path).open("wb") as stream:
                yield stream
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
        try:
            with draft.open("xb") as stream:
                yield stream
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise LogosError(
            f"Cannot write {path}: {error.strerror or error}. Fix that, or choose another file."
        ) from error


def temporary_folder() -> str:
    """For messages. `gettempdir` itself fails where no folder has room."""
    try:
        return tempfile.gettempdir()
    except OSError:
        return "the temporary folder"


def _is_read_only(file: Path) -> bool:
    """By its mode too: root may write anything, and a folder's owner may replace anything."""
    with suppress(OSError):
        return file.is_file() and not (
            file.stat().st_mode & stat.S_IWUSR and os.access(file, os.W_OK)
        )
    return False


def _is_database(file: Path) -> bool:
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as stream:
                return bool(_DATABASE_SIGNATURE.match(stream.read(4)))
    return False
