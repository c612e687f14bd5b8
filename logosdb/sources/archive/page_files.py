"""An archive's images, stylesheets and fonts."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from datetime import timedelta
from pathlib import Path

from logosdb.dom.loads import css_loads
from logosdb.errors import SourceError
from logosdb.skips import Skips
from logosdb.sources.archive.captures import parse_date
from logosdb.sources.archive.collection import Collection
from logosdb.sources.archive.latest import latest_captures, resolved
from logosdb.sources.archive.network import ArchiveNetwork
from logosdb.sources.facts import loaded_files
from logosdb.sources.page_files import STYLESHEET, PageFile, media_type_of
from logosdb.spool import Spool

_ONE_VISIT = timedelta(days=1)


def archived_files(
    archives: Iterable[Path], urls: Iterable[str], fetched_at: str | None
) -> Iterator[tuple[str, PageFile]]:
    """Those of `urls` that the archives have, with what the stylesheets among them name.

    Of several captures, the one that served the page of `fetched_at` is preferred.
    """
    with closing(Spool()) as spool:
        collection = Collection(spool, wanted="files")
        for archive in archives:
            with suppress(OSError, SourceError):
                for _ in collection.read_file(archive):
                    pass
        collection.methods.settle(collection.captures)
        captures, time = resolved(collection.captures), parse_date(fetched_at)
        by_then = [it for it in captures if time and it.date - time < _ONE_VISIT]
        chosen = latest_captures(captures, Skips()) | latest_captures(by_then, Skips())
        network = ArchiveNetwork(chosen, [])
        pending = list(urls)
        seen = set(pending)
        for url in pending:
            capture = network.final_capture(url)
            if not (capture and capture.body and capture.is_whole):
                continue
            if media_type := media_type_of(capture.url, capture.content_type):
                yield url, (file := PageFile(media_type, capture.body.read()))
                if media_type == STYLESHEET:
                    named = {it.url for it in loaded_files(css_loads(file.body), url)} - seen
                    pending += named
                    seen |= named
