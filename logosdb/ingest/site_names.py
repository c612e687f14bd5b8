"""Whether a new copy may take the place of a stored site without being told to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from logosdb.errors import SourceError
from logosdb.ingest.settings import read_record
from logosdb.sources.documents import Reading, SiteSource
from logosdb.store.graph.sites import StoredSite, read_sites
from logosdb.store.store import Store
from logosdb.urls import without_secrets
from logosdb_schema.series import series_and_time


@dataclass
class SiteNames:
    store: Store
    replace: bool
    reserved: dict[str, str] = field(default_factory=dict)
    """Names that this run gives to sites from GXL files, each with its file."""

    def replaceable(
        self, name: str, source: str, *, complete: bool = True, among_others: bool = False
    ) -> StoredSite | None:
        """The site that has this name now, provided that it may be replaced."""
        if self.reserved.get(name, source) != source:
            raise _twice(name, self.reserved[name], source)
        if not self.store.exists():
            return None
        old = next(iter(read_sites(self.store.run, name)), None)
        if old is None or self.replace:
            return old
        if _of_site(name, without_secrets(old.source)) != _of_site(name, source):
            otherwise = (
                "--scope URL to load one host alone, or name both sources' files in one command"
                if among_others
                else "or --site to choose another name"
            )
            raise SourceError(
                f"The site {name!r} came from {without_secrets(old.source)}."
                f" Use --replace to overwrite it, {otherwise}."
            )
        if not complete and (old.complete or read_record(self.store.run, old).get("whole")):
            raise SourceError(
                f"The new copy of {name!r} is incomplete, so the complete one of {old.ingested_at}"
                " was kept. Use --replace to overwrite it, or --site to store this one beside it."
            )
        return old

    def check_names(self, readings: Iterable[Reading]) -> None:
        named: dict[str, SiteSource] = {}
        for site in (site for reading in readings for site in reading.sites):
            if (other := named.setdefault(site.name, site)) is not site:
                raise _twice(site.name, other.source, site.source)


def _of_site(name: str, source: str) -> str:
    """`NAME@2019` has one source, whether `--at 2019` or `--every year` took it from the files."""
    _, time = series_and_time(name)
    return re.sub(rf" (every (year|month)|at {time})$", " in time", source) if time else source


def _twice(name: str, first: str, second: str) -> SourceError:
    return SourceError(
        f"{first} and {second} would both be the site {name!r}."
        " Ingest them one by one, with --site."
    )
