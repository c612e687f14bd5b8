"""Folders that wget or HTTrack made, read as the sites that they are copies of."""

from logosdb.ingest.mirrors.mirror import File, MirrorSite
from logosdb.ingest.mirrors.reading import read_mirror

__all__ = ["File", "MirrorSite", "read_mirror"]
