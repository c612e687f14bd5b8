"""What surrounds each command: the database, warnings, errors and the exit code."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

import typer

import logosdb
from logosdb_cli.terminal import progress_bar, tell

INTERRUPTED = 130


@contextmanager
def database(location: str | None) -> Iterator[logosdb.Database]:
    """The open database, with `failures_explained`."""
    with failures_explained(), logosdb.open(location, progress=progress_bar) as db:
        yield db


@contextmanager
def failures_explained() -> Iterator[None]:
    """A failure inside the block ends the command with one message."""
    try:
        with _warnings_as_lines():
            yield
            sys.stdout.flush()
    except BrokenPipeError:
        _drop_unwritten_output()
        raise typer.Exit(0) from None
    except logosdb.LogosError as error:
        _fail(f"Error: {error}", error, 1)
    except OSError as error:
        _drop_unwritten_output()
        _fail(f"Error: cannot write or read: {error}. Fix that, and run it again.", error, 1)
    except KeyboardInterrupt as error:
        _fail("Interrupted.", error, INTERRUPTED)
    finally:
        progress_bar.clear()


def chosen_sites(
    db: logosdb.Database, names: list[str] | None, *, needs_one: bool = False
) -> list[logosdb.Site]:
    """The named sites, else all. A command that names a page `needs_one` site to look in."""
    if needs_one and not names:
        return [db.site()]
    return [db.site(name) for name in db.site_names(names or None)]


def _fail(message: str, error: BaseException, code: int) -> NoReturn:
    tell("\n".join([message, *getattr(error, "__notes__", [])]))
    raise typer.Exit(code) from None


def _drop_unwritten_output() -> None:
    """Or Python tries it again as it exits, and complains."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _warnings_as_lines() -> Iterator[None]:
    told: set[str] = set()

    def show(message: Warning | str, *_: Any, **__: Any) -> None:
        if str(message) not in told:
            told.add(str(message))
            tell(f"Warning: {message}")

    with warnings.catch_warnings():
        warnings.simplefilter("always", logosdb.LogosWarning)
        warnings.showwarning = show
        yield
