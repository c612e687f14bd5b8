"""What each method of `Database` and `Site` does, told from top to bottom.

An operation takes the locks, calls one feature after another, and stores the result. Its module is
imported on first use, as importing them all would take longer than a short command's work.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

__all__ = [
    "audit",
    "build",
    "categories",
    "compare",
    "corpus",
    "diff",
    "export",
    "hierarchy",
    "ingest",
    "page_data",
    "page_files",
    "records",
    "search",
    "sites",
    "text",
    "wrappers",
]

if TYPE_CHECKING:
    from logosdb.operations import (
        audit,
        build,
        categories,
        compare,
        corpus,
        diff,
        export,
        hierarchy,
        ingest,
        page_data,
        page_files,
        records,
        search,
        sites,
        text,
        wrappers,
    )
else:

    def __getattr__(name: str) -> ModuleType:
        if name not in __all__:
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
