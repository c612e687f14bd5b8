"""Web archives as a source: WARC, ARC and WACZ files, read as one collection."""

from logosdb.sources.archive.containers import is_archive
from logosdb.sources.archive.source import read_archives

__all__ = ["is_archive", "read_archives"]
