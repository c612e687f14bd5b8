"""A site as it is stored."""

from dataclasses import dataclass

from logosdb_schema.rows import Stats


@dataclass(frozen=True, slots=True)
class StoredSite:
    """The live copy of a site. Each new copy has another id."""

    id: int
    name: str
    source: str
    scope: str
    root: str
    kernel: str
    complete: bool
    ingested_at: str


Overview = dict[str, tuple[StoredSite, Stats]]
"""Each site with its counts, by its name and in that order."""
