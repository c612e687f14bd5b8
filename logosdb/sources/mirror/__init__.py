"""Folders that wget or HTTrack made, read as the sites that they are copies of."""

from logosdb.sources.mirror.mirror import File, MirrorSite
from logosdb.sources.mirror.source import read_mirror

__all__ = ["File", "MirrorSite", "read_mirror"]
