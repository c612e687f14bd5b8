"""The Jinja2 templates: ours, and those that the user puts in their place."""

import traceback
from pathlib import Path
from typing import Any

from jinja2 import (
    ChoiceLoader,
    FunctionLoader,
    PrefixLoader,
    StrictUndefined,
    TemplateNotFound,
    TemplateSyntaxError,
)
from jinja2.sandbox import ImmutableSandboxedEnvironment

from logosdb.dom.encodings import decode_plain
from logosdb.errors import LogosError

_OURS = Path(__file__).parent / "templates"
_MOST_BYTES = 4 * 2**20


class Design:
    def __init__(self, folder: Path | None) -> None:
        self._files: set[str] = set()
        loaders = [self._loader(_OURS), PrefixLoader({"default": self._loader(_OURS)})]
        if folder is not None:
            _check_folder(folder)
            loaders.insert(0, self._loader(folder))
        self._jinja = ImmutableSandboxedEnvironment(
            loader=ChoiceLoader(loaders),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )

    def _loader(self, folder: Path) -> FunctionLoader:
        def load(name: str) -> tuple[str, str, None] | None:
            file = folder / name
            if ".." in Path(name).parts or Path(name).anchor or not file.is_file():
                return None
            if file.stat().st_size > _MOST_BYTES:
                raise LogosError(f"The template {file} is larger than 4 MiB. Make it smaller.")
            self._files.add(str(file))
            return decode_plain(file.read_bytes()), str(file), None

        return FunctionLoader(load)

    def render(self, name: str, **variables: Any) -> bytes:
        try:
            return self._jinja.get_template(name).render(variables).encode(errors="replace")
        except LogosError:
            raise
        except Exception as error:  # a template's expressions can raise anything
            raise LogosError(
                f"The template {self._place(error) or name}: {_cause(error)}."
                " Correct it, and build again; the folder is as it was."
            ) from error

    def _place(self, error: Exception) -> str | None:
        if isinstance(error, TemplateSyntaxError):
            return f"{error.filename}, line {error.lineno}"
        frames = traceback.extract_tb(error.__traceback__)
        frame = next((frame for frame in reversed(frames) if frame.filename in self._files), None)
        return frame and f"{frame.filename}, line {frame.lineno}"


def _cause(error: Exception) -> str:
    if isinstance(error, TemplateNotFound):
        return f"there is no template {error.name!r}"
    if isinstance(error, RecursionError):
        return 'it includes or extends itself without end (the built-in one is "default/NAME")'
    return str(getattr(error, "message", None) or error).rstrip(".")


def _check_folder(folder: Path) -> None:
    names = sorted(file.name for file in _OURS.iterdir())
    if not any((folder / name).is_file() for name in names):
        raise LogosError(
            f"{folder} is no folder of templates. Name one that has any of {', '.join(names)}."
        )
