"""The rule of all commands: what one writes is never what it reads, nor a read-only file."""

import inspect
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, get_type_hints

import typer
from typer.core import TyperCommand

from logosdb.errors import LogosError
from logosdb.files import check_writable
from logosdb_cli.terminal import harmless, tell

_WRITTEN = ("output", "warc")
_PATHS_OR_URLS = ("db", "old_db", "sources", "source", "target")
"""These may name files, as every parameter of the type `Path` does."""


class GuardedCommand(TyperCommand):
    """Refuses before the command has begun."""

    def invoke(self, ctx: Any) -> Any:
        named = list(self._named_files(ctx.params))
        for name, flag, path in named:
            if name not in _WRITTEN:
                continue
            for other_name, other_flag, other in named:
                if other_name != name and _overwrites(path, other):
                    raise typer.BadParameter(
                        harmless(f"it would overwrite {path}, which is or lies in {other_flag}.")
                        + " Choose another file.",
                        param_hint=flag,
                    )
            if os.path.isfile(path):  # noqa: PTH113  (pathlib raises for too long a name)
                _check_file(path)
        return super().invoke(ctx)

    def _named_files(self, values: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
        """Each with its parameter's name, and that as users know it."""
        assert self.callback is not None
        types = get_type_hints(inspect.unwrap(self.callback))
        for parameter in self.params:
            name = parameter.name or ""
            given = values.get(name)
            if name == "db":
                given = given or os.environ.get("LOGOSDB_DB") or "logos.db"
            if not given or not (types[name] in (Path, Path | None) or name in _PATHS_OR_URLS):
                continue
            flag = parameter.opts[0] if parameter.opts[0][0] == "-" else None
            for path in map(str, given if isinstance(given, list | tuple) else [given]):
                is_site_name = name == "source" and not os.path.isfile(path)  # noqa: PTH113
                if path != "-" and not is_site_name:
                    yield name, flag or name.upper(), os.path.expanduser(path)  # noqa: PTH111
        with suppress(OSError, ValueError, AttributeError):
            if values.get("cypher") == "-":
                yield "cypher", "the standard input", f"/dev/fd/{sys.stdin.fileno()}"


def _overwrites(written: str, other: str) -> bool:
    """Whether they are one file, by any name, or `other` is a folder that already holds it."""
    real = Path(os.path.realpath(written))
    places = [real]
    if os.path.isfile(real):  # noqa: PTH113
        places += [*real.parents, *Path(os.path.abspath(written)).parents]  # noqa: PTH100
    elif os.path.exists(written) and not os.path.isdir(written):  # noqa: PTH110, PTH112
        return False  # a device or a pipe keeps nothing
    try:
        return any(place.samefile(other) for place in places)
    except (OSError, ValueError):
        return real == Path(os.path.realpath(other))


def _check_file(path: str) -> None:
    try:
        check_writable(path)
    except LogosError as error:
        tell(f"Error: {error}")
        raise typer.Exit(1) from None
