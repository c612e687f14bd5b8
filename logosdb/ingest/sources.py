"""Telling what each of a run's sources is, and reading them."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from logosdb.errors import SourceError
from logosdb.ingest.documents import Reading
from logosdb.ingest.folder import folder_name, printable_path, read_folder
from logosdb.ingest.gxl.parsing import is_gxl
from logosdb.ingest.options import CrawlOptions, IngestOptions, SourceOptions
from logosdb.ingest.settings import Options, Settings, SourceKind, flag_of, names_to_forget
from logosdb.progress import Progress
from logosdb.store.store import Store
from logosdb.urls import UrlKeys, web_url, without_credentials, without_secrets

MAX_SITE_NAME = 255

_LISTS = ("include", "exclude", "ignore_params", "keep_params", "forget")


@dataclass
class Sources:
    folders: list[Path]
    urls: list[str]
    archives: list[Path]
    given: Options
    forgotten: frozenset[str]
    graphs: dict[str, Path] = field(default_factory=dict)
    """GXL files, by the names that they were given as. `read` leaves them out."""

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
        before_crawl: Callable[[str, str], object],
        progress: Progress,
    ) -> Iterator[tuple[Reading, Settings]]:
        """Local sources come first, so that a fault in one costs no crawl.

        `before_crawl` is given each crawl's site name and source, before any request.
        """
        for folder in self.folders:
            origin = printable_path(str(folder.resolve()))
            settings = self.settings(store, "folder", origin, folder_name(folder))
            yield read_folder(folder, source_options(settings), progress), settings
        if self.archives:
            from logosdb.ingest.archive.reading import read_archives, source_of_archives

            settings = self.settings(store, "archive", source_of_archives(self.archives))
            archives = read_archives(self.archives, source_options(settings), progress)
            yield stack.enter_context(archives), settings
        if self.urls:
            from logosdb.ingest.crawl import read_crawl, site_name, source_of

            crawls = [
                (
                    url,
                    self.settings(store, "crawl", source_of(url), site_name(url, SourceOptions())),
                )
                for url in self.urls
            ]
            for url, settings in crawls:
                before_crawl(site_name(url, source_options(settings)), settings.origin)
            for url, settings in crawls:
                options, crawl = source_options(settings), _of_crawls(settings.options)
                folder = store.engine.state_folder
                reading = read_crawl(url, options, CrawlOptions(**crawl), folder, progress)
                yield stack.enter_context(reading), settings


def sort_sources(sources: Sequence[str | os.PathLike[str]], options: IngestOptions) -> Sources:
    if unknown := sorted(options.keys() - IngestOptions.__annotations__.keys()):
        raise TypeError(f"ingest() got an unexpected keyword argument {unknown[0]!r}")
    if not sources:
        raise SourceError("Name a folder, a URL, an archive or a GXL file to ingest.")
    if (dom := options.get("dom") or "auto") not in ("auto", "all", "none"):
        raise SourceError(f"dom is auto, all or none, not {dom!r}.")
    given = {name: _normal(name, value) for name, value in options.items() if value is not None}
    result = Sources([], [], [], given, names_to_forget(given.pop("forget", ())))
    for source in sources:
        _add(result, os.fspath(source))
    _check_fit(result, [name for name, value in _of_crawls(given).items() if value is not False])
    return result


def _normal(name: str, value: Any) -> Any:
    """An option's value as it can be stored: plain, and without credentials."""
    if name in _LISTS and isinstance(value, str | tuple | set | frozenset):
        return [value] if isinstance(value, str) else list(value)
    if name in ("base_url", "scope"):
        return web_url(value, flag_of(name))
    if name == "root":
        return without_secrets(without_credentials(value))
    if name == "site":
        if not (value.strip() and len(value) <= MAX_SITE_NAME):
            raise SourceError(f"A site's name has 1 to {MAX_SITE_NAME} characters. Change --site.")
        return value.encode(errors="replace").decode()
    return value


def _of_crawls(options: Options) -> Options:
    return {each.name: options[each.name] for each in fields(CrawlOptions) if each.name in options}


def source_options(settings: Settings) -> SourceOptions:
    options = settings.options
    return SourceOptions(
        site=options.get("site"),
        base_url=options.get("base_url"),
        former_base_url=settings.former_base_url,
        root=options.get("root"),
        scope=options.get("scope"),
        partial=options.get("partial", False),
        keys=UrlKeys(options.get("ignore_params", ()), options.get("keep_params", ())),
    )


def _add(sources: Sources, source: str) -> None:
    if re.match(r"\s*https?://", source, re.IGNORECASE):
        sources.urls.append(source.strip())
        return
    path = Path(os.path.expanduser(source))  # noqa: PTH111  (pathlib raises for an unknown user)
    try:
        if source and path.is_dir():
            sources.folders.append(path)
        elif path.is_file() and is_gxl(path):
            sources.graphs[source] = path
        elif path.is_file():
            sources.archives.append(_archive(path))
        else:
            raise SourceError(_not_found(source))
    except OSError as error:
        raise SourceError(f"Cannot read {source}: {error.strerror}.") from error


def _archive(path: Path) -> Path:
    from logosdb.ingest.archive import is_archive

    if not is_archive(path):
        raise SourceError(
            f"{path} is a file, but no WARC, ARC or WACZ archive, and no GXL."
            " To load HTML files, name the folder that holds them."
        )
    return path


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


def _check_fit(sources: Sources, crawl_options: list[str]) -> None:
    """An option that would do nothing, or the wrong thing, is refused and not passed over."""
    given = sources.given
    count = len(sources.folders) + len(sources.urls) + len(sources.graphs) + bool(sources.archives)
    if count > 1 and "site" in given:
        raise SourceError("--site names one site, and there are several. Ingest them one by one.")
    if len(sources.urls) > 1 and (logins := {"headers", "cookies", "warc"} & set(crawl_options)):
        raise SourceError(f"{flag_of(min(logins))} is for one site. Crawl the URLs one by one.")
    if crawl_options and not sources.urls:
        raise SourceError(f"{flag_of(crawl_options[0])} is for crawls, and no source is a URL.")
    if sources.graphs and count == len(sources.graphs) and "scope" in given:
        raise SourceError("--scope is not for GXL files, which say what their pages are.")
    if ("base_url" in given or given.get("partial")) and not sources.folders:
        flag = "--partial" if given.get("partial") else "--base-url"
        raise SourceError(f"{flag} is for folders, and no source is one.")
