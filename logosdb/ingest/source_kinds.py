"""Telling what each of a run's sources is, and reading them."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from logosdb.errors import SourceError
from logosdb.formats.gxl.parser import is_gxl
from logosdb.ingest.settings import Options, Settings, names_to_forget
from logosdb.progress import Progress
from logosdb.sources.browser.shells import check_options
from logosdb.sources.crawl.start_url import site_name, source_of
from logosdb.sources.documents import Reading
from logosdb.sources.folder import folder_name, printable_path, read_folder
from logosdb.sources.options import FIELDS, OPTIONS, SourceKind, SourceOptions, flag_of
from logosdb.sources.url_list import common_folder, is_url_list, read_url_list
from logosdb.store.graph.pages import read_pages, read_replies
from logosdb.store.graph.sites import MAX_SITE_NAME, StoredSite
from logosdb.store.store import Store
from logosdb.urls import web_url, without_credentials, without_secrets

_TRIED_ROOTS = 3
_MISFITS: dict[tuple[SourceKind, ...], str] = {
    ("crawl",): "is for crawls, and no source is a URL",
    ("folder", "crawl"): "is for folders and crawls, and no source is one",
    ("archive",): "is for WARC, ARC and WACZ files, and no source is one",
    ("folder",): "is for folders, and no source is one",
    ("folder", "crawl", "archive"): "is not for GXL files, which say what their pages are",
}


class Start(NamedTuple):
    """Where the crawl of one site starts."""

    urls: list[str]
    is_listed: bool = False


@dataclass
class Sources:
    folders: list[Path]
    starts: list[Start]
    archives: list[Path]
    given: Options
    forgotten: frozenset[str]
    graphs: list[Path] = field(default_factory=list)
    """GXL files, which hold no documents. `read` leaves them out."""
    warnings: list[str] = field(default_factory=list)

    def settings(
        self, store: Store, kind: SourceKind, origin: str, default_name: str | None = None
    ) -> Settings:
        settings = Settings(kind, origin, self.given, self.forgotten)
        settings.recall(store, default_name)
        return settings

    def read(
        self,
        stack: ExitStack,
        store: Store,
        before_crawl: Callable[[str, str], StoredSite | None],
        progress: Progress,
    ) -> Iterator[tuple[Reading, Settings]]:
        """Local sources come first, so that a fault in one costs no crawl.

        `before_crawl` is given each crawl's site name and source, before any request. It
        returns the site's stored copy.
        """
        for folder in self.folders:
            origin = printable_path(str(folder.resolve()))
            settings = self.settings(store, "folder", origin, folder_name(folder))
            yield (
                read_folder(folder, settings.of_source(), progress, settings.of_crawl().exclude),
                settings,
            )
        if self.archives:
            from logosdb.sources.archive.source import read_archives, source_of_archives

            origin = source_of_archives(self.archives, *map(self.given.get, ("at", "every")))
            settings = self.settings(store, "archive", origin)
            settings.files = [printable_path(str(file.resolve())) for file in self.archives]
            archives = read_archives(self.archives, settings.of_source(), progress)
            yield stack.enter_context(archives), settings
        crawls = [(start, self._of_crawl(store, start.urls[0])) for start in self.starts]
        olds = [before_crawl(site_name(s.urls[0], it.of_source()), it.origin) for s, it in crawls]
        has_any, failures = False, []
        for (start, settings), old in zip(crawls, olds, strict=True):
            try:
                yield _crawl(stack, start, settings, store, old, progress), settings
                has_any = True
            except SourceError as error:
                if not start.is_listed:  # in a list, one dead site is no reason to store none
                    raise
                failures.append(error)
        if failures and not has_any:
            raise failures[0]
        self.warnings += [f"A site of the list was left out. {error}" for error in failures]

    def _of_crawl(self, store: Store, url: str) -> Settings:
        return self.settings(store, "crawl", source_of(url), site_name(url, SourceOptions()))


def _crawl(
    stack: ExitStack,
    start: Start,
    settings: Settings,
    store: Store,
    old: StoredSite | None,
    progress: Progress,
) -> Reading:
    """Of a list, the first URL that gives a page is the root."""
    from logosdb.sources.crawl import read_crawl

    options, crawl = settings.of_source(), settings.of_crawl()
    if len(start.urls) > 1:
        options = replace(options, scope=options.scope or common_folder(start.urls))
        crawl = replace(crawl, seeds=list(map(source_of, start.urls)))
    errors = []
    for url in start.urls[:_TRIED_ROOTS]:
        try:
            folder, stored = store.engine.state_folder, _stored_replies(store, old)
            reading = stack.enter_context(read_crawl(url, options, crawl, folder, progress, stored))
        except SourceError as error:
            errors.append(error)
            continue
        for site in reading.sites:
            site.source = settings.origin
        return reading
    raise errors[0]


def _stored_replies(store: Store, site: StoredSite | None) -> Iterator[tuple[str, str]]:
    ids = [page.id for page in read_pages(store.run, site.id)] if site else []
    return ((replies, body) for _, replies, body in read_replies(store.run, ids))


def sort_sources(sources: Sequence[str | os.PathLike[str]], options: Mapping[str, Any]) -> Sources:
    if unknown := sorted(options.keys() - OPTIONS.keys()):
        raise TypeError(f"ingest() got an unexpected keyword argument {unknown[0]!r}")
    if not sources:
        raise SourceError("Name a folder, a URL, an archive or a GXL file to ingest.")
    if (dom := options.get("dom") or "auto") not in ("auto", "all", "none"):
        raise SourceError(f"dom is auto, all or none, not {dom!r}.")
    check_options(options.get("render") or "auto", options.get("wait_for"))
    given = {name: _normal(name, value) for name, value in options.items() if value is not None}
    result = Sources([], [], [], given, names_to_forget(given.pop("forget", ())))
    for source in sources:
        _add(result, os.fspath(source))
    _check_fit(result)
    return result


def _normal(name: str, value: Any) -> Any:
    """An option's value as it can be stored: plain, and without credentials."""
    if FIELDS[name].default == () and isinstance(value, str | tuple | set | frozenset):
        return [value] if isinstance(value, str) else list(value)
    if name in ("base_url", "scope"):
        return web_url(value, flag_of(name))
    if name == "at":  # also a year as a number, or a date
        if isinstance(value, datetime):
            return f"{value.astimezone(UTC) if value.tzinfo else value:%Y-%m-%dT%H:%M:%S}"
        return str(value).strip()
    if name == "root":
        return without_secrets(without_credentials(value))
    if name == "site":
        if not (value.strip() and len(value) <= MAX_SITE_NAME):
            raise SourceError(f"A site's name has 1 to {MAX_SITE_NAME} characters. Change --site.")
        return value.encode(errors="replace").decode()
    return value


def _add(sources: Sources, source: str) -> None:
    if re.match(r"\s*https?://", source, re.IGNORECASE):
        sources.starts.append(Start([source.strip()]))
        return
    path = Path(os.path.expanduser(source))  # noqa: PTH111  (pathlib raises for an unknown user)
    try:
        if source and path.is_dir():
            sources.folders.append(path)
        elif path.is_file():
            _add_file(sources, path)
        else:
            raise SourceError(_not_found(source))
    except OSError as error:
        raise SourceError(f"Cannot read {source}: {error.strerror}.") from error


def _add_file(sources: Sources, path: Path) -> None:
    from logosdb.sources.archive import is_archive

    if is_gxl(path):
        sources.graphs.append(path)
    elif is_archive(path):
        sources.archives.append(path)
    elif is_url_list(path):
        sources.starts += (Start(urls, is_listed=True) for urls in read_url_list(path))
    else:
        raise SourceError(
            f"{path} is a file, but no WARC, ARC or WACZ archive, no GXL, and no list of URLs."
            " To load HTML files, name the folder that holds them."
        )


def _not_found(source: str) -> str:
    if scheme := re.match(r"\w+://", source):
        return f"Cannot ingest from {scheme[0]}. Name a folder, an archive, or an http(s) URL."
    if re.fullmatch(r"(localhost|[\d.]{7,})(:\d+)?(/.*)?", source):
        return f"There is no folder or file {source!r}. To crawl it, write http://{source}"
    if re.fullmatch(
        r"[\w-]+(\.[\w-]+)*\.(?!gz|w?arc|wacz|zip|gxl|xml|html?)[a-z]{2,}(/.*)?", source
    ):
        return f"There is no folder or file {source!r}. To crawl it, write https://{source}"
    return f"There is no folder or file {source!r}. Check the path."


def _check_fit(sources: Sources) -> None:
    """An option that would do nothing, or the wrong thing, is refused and not passed over."""
    given = [name for name in OPTIONS if sources.given.get(name, False) is not False]
    counts = {
        "folder": len(sources.folders),
        "crawl": len(sources.starts),
        "archive": bool(sources.archives),
        "gxl": len(sources.graphs),
    }
    if sum(counts.values()) > 1 and "site" in given:
        raise SourceError("--site names one site, and there are several. Ingest them one by one.")
    if len(sources.starts) > 1 and (logins := {"headers", "cookies", "warc"} & set(given)):
        raise SourceError(f"{flag_of(min(logins))} is for one site. Crawl the URLs one by one.")
    for name in given:
        if not any(counts[kind] for kind in OPTIONS[name].kinds):
            raise SourceError(f"{flag_of(name)} {_MISFITS[OPTIONS[name].kinds]}.")
