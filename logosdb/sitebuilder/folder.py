"""The output folder. Its manifest says which files are ours, and what we last wrote in them."""

import hashlib
import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from logosdb.dom.encodings import decode_plain
from logosdb.errors import LogosError, warn
from logosdb.files import check_writable, whole_file
from logosdb.sitebuilder.names import MANIFEST, WELL_KNOWN, folders_above


class _Manifest(BaseModel):
    format: Literal[1] = 1
    site: str
    files: dict[str, list[str]]
    """SHA-256 by name. While a build is under way, a file may have its old or its new one."""


class OutputFolder:
    """Files wait in `staging`, and the folder is touched only when all are ready."""

    def __init__(self, folder: Path, site: str, staging: Path, *, force: bool | None) -> None:
        """`force` is None for a command that has no such flag."""
        self._folder, self._site, self._staging, self._force = folder, site, staging, force
        self._old = self._read_manifest()
        self._new: dict[str, str] = {}
        self._changed: dict[str, Path] = {}

    def _read_manifest(self) -> dict[str, list[str]]:
        if not os.path.lexists(self._folder):
            return {}
        if not self._folder.is_dir():
            raise LogosError(f"{self._folder} is not a folder. Name a new or an empty one.")
        try:
            text = decode_plain((self._folder / MANIFEST).read_bytes())
            manifest = _Manifest.model_validate_json(text)
        except (FileNotFoundError, ValidationError):
            if names := sorted(entry.name for entry in self._folder.iterdir()):
                self._refuse(f"has files that are no build's, such as {names[0]}")
            return {}
        if manifest.site != self._site:
            self._refuse(f"holds a build of another site, {manifest.site!r}")
        return {name: known for name, known in manifest.files.items() if _stays_inside(name)}

    def _refuse(self, reason: str) -> None:
        if not self._force:
            other_way = ", or add --force to overwrite what is in the way"
            raise LogosError(
                f"The folder {self._folder} {reason}, and was left as it is."
                f" Choose another folder{'' if self._force is None else other_way}."
            )

    def add(self, name: str, content: bytes | Path) -> None:
        digest = _digest(content) if isinstance(content, Path) else _sha256(content)
        self._new[name] = digest
        if name in self._old and self._digest_now(name) == digest:
            return
        if isinstance(content, Path):
            self._changed[name] = content
        else:
            self._changed[name] = self._staging / str(len(self._changed))
            self._changed[name].write_bytes(content)

    def _digest_now(self, name: str) -> str | None:
        """None unless it is a plain file, reached by no symbolic link."""
        steps = [self._folder / step for step in (*folders_above(name), name)]
        is_plain = os.path.isfile(steps[-1]) and not any(map(os.path.islink, steps))  # noqa: PTH113
        return _digest(steps[-1]) if is_plain else None

    def _is_ours(self, name: str) -> bool:
        return name in self._old and self._digest_now(name) in self._old[name]

    def earlier(self, name: str) -> Path | None:
        """The file of this name, if it is as the last build left it."""
        return self._folder / name if self._is_ours(name) else None

    def commit(self) -> tuple[list[str], list[str], int]:
        """Returns the files written, those removed, and how many stayed as they were."""
        stale = sorted(self._old.keys() - self._new.keys())
        removed = set(filter(self._is_ours, stale))
        obstacles = {found for name in self._changed if (found := self._obstacle(name, removed))}
        for name in filter(self._digest_now, (*self._changed, *removed)):
            check_writable(self._folder / name)
        self._folder.mkdir(parents=True, exist_ok=True)
        if self._changed:
            both = {name: [*self._old.get(name, []), self._new[name]] for name in self._changed}
            self._write_manifest(self._old | both)
        for name in stale:
            if name in removed:
                self._remove(name)
            elif self._digest_now(name):
                warn(f"{self._folder / name} is no longer built, but was edited, so it stays.")
        for name in obstacles:
            (self._folder / name).unlink(missing_ok=True)
        for name, content in self._changed.items():
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            with content.open("rb") as source, whole_file(self._folder / name) as target:
                shutil.copyfileobj(source, target)
        self._write_manifest({name: [digest] for name, digest in self._new.items()})
        return sorted(self._changed), sorted(removed), len(self._new) - len(self._changed)

    def _obstacle(self, name: str, removed: set[str]) -> str | None:
        """What is not ours and must go before `name` is written. Raises unless it may."""
        for step in (*folders_above(name), name):
            path = self._folder / step
            if path.is_symlink():
                self._refuse(f"has a symbolic link at {step}")
                return step
            if not path.is_dir():
                if not path.exists() or self._is_ours(step):
                    return None
                whose = "was edited since it was built" if step in self._old else "is no build's"
                self._refuse(f"has a file {step} that {whose}")
                return step
        left = (file for file in path.rglob("*") if file.is_symlink() or not file.is_dir())
        inside = {file.relative_to(self._folder).as_posix() for file in left}
        if not inside or inside - removed:
            raise LogosError(f"{path} is a folder, and the site has a file of that name. Move it.")
        return None

    def _remove(self, name: str) -> None:
        (self._folder / name).unlink()
        with suppress(OSError):  # stops at the first folder that is not empty
            for folder in reversed(folders_above(name)):
                (self._folder / folder).rmdir()

    def _write_manifest(self, files: dict[str, list[str]]) -> None:
        manifest = _Manifest(site=self._site, files=files).model_dump()
        content = json.dumps(manifest, indent=1, sort_keys=True).encode() + b"\n"
        if self._digest_now(MANIFEST) == _sha256(content):
            return
        if (self._folder / MANIFEST).is_symlink():
            (self._folder / MANIFEST).unlink()
        with whole_file(self._folder / MANIFEST) as stream:
            stream.write(content)


def _stays_inside(name: str) -> bool:
    steps = [step for step in name.split("/") if step != WELL_KNOWN]
    return not any(not step or step[0] == "." or {"\\", ":", "\0"} & {*step} for step in steps)


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
