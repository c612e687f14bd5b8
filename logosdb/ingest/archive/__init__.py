"""Web archives as a source: WARC, ARC and WACZ files, read as one collection."""

from logosdb.ingest.archive.containers import is_archive
from logosdb.ingest.archive.reading import read_archives

__all__ = ["is_archive", "read_archives"]
