"""What a mirror tells of its files, whichever tool made it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from logosdb.sources.documents import Document, Kind, SiteSource

_HEAD_BYTES = 16 * 1024


class File(NamedTuple):
    real: Path
    path: str
    """In the folder that the user gave."""
    document: Document
    """What it would be in a plain folder."""

    @property
    def is_page(self) -> bool:
        return self.document.kind is Kind.PAGE

    def head(self, size: int = _HEAD_BYTES) -> bytes:
        try:
            with self.real.open("rb") as stream:
                return stream.read(size)
        except OSError:
            return b""


@dataclass
class Mirror:
    """A file's "place" is its path in the whole mirror, of which the user may give a part."""

    tool: str
    inside: str
    """The place of the folder that the user gave: empty, or ending in a slash."""
    origins: dict[str, str]
    """By the place of each host's folder, the URL of that host's top."""
    url_of_name: Callable[[str], str]
    """A path in a host's folder, as the part of a URL that most likely follows the host."""
    documents: dict[str, Document] = field(default_factory=dict)
    """The files that were given and are the site's, by place."""
    own_files: dict[str, str] = field(default_factory=dict)
    """The others, by place, each with what it is."""
    urls: dict[str, str] = field(default_factory=dict)
    """By place, the URL of every file that is known of."""
    bases: dict[str, str] = field(default_factory=dict)
    """By URL, what a page's links are relative to where that is not the URL itself."""
    log: list[Document] = field(default_factory=list)
    """Replies that the tool noted. Where there are any, a URL with none was not asked for."""
    start_url: str | None = None
    finished: bool = True
    barred: Callable[[str], bool] = lambda url: False
    """Whether robots.txt kept the tool from a URL."""

    def host_folder(self, place: str) -> str:
        """Empty where the tool was told to make none."""
        first, _, rest = place.partition("/")
        folders = (f"{first}/{rest.partition('/')[0]}/", f"{first}/")
        return next((folder for folder in folders if folder in self.origins), "")

    def likely_url(self, place: str) -> str | None:
        """The URL of a file in a host's folder, by its name alone."""
        folder = self.host_folder(place)
        return self.origins[folder] + self.url_of_name(place[len(folder) :]) if folder else None

    def path_in_site(self, place: str) -> str:
        return place[max(len(self.host_folder(place)), len(self.inside)) :]


@dataclass(slots=True, kw_only=True)
class MirrorSite(SiteSource):
    mirror: Mirror
