"""The files that kglite leaves when its process is killed. Each can be as large as the database."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def draft_prefix(database: Path) -> str:
    return f"{database.name}.tmp.draft-"


def remove_unfinished_saves(database: Path) -> None:
    """Only for the holder of the writers' lock, who knows that no save is under way."""
    for draft, _ in _named(database.parent, re.escape(draft_prefix(database)) + r"\w+"):
        shutil.rmtree(draft, ignore_errors=True)


def remove_unpacked_columns() -> None:
    """Loading unpacks large columns into a temporary folder that is named for the process."""
    if os.name != "posix":
        return  # elsewhere, signal 0 does more than ask
    for folder, name in _named(Path(tempfile.gettempdir()), r"kglite_portable_(\d{1,9})_[0-9a-f]+"):
        try:
            os.kill(int(name[1]), 0)
        except ProcessLookupError:
            shutil.rmtree(folder, ignore_errors=True)
        except OSError:
            pass  # another user's


def _named(folder: Path, pattern: str) -> Iterator[tuple[Path, re.Match[str]]]:
    with suppress(OSError):
        for path in folder.iterdir():
            if found := re.fullmatch(pattern, path.name):
                yield path, found
