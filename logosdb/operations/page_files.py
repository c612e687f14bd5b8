"""The images, stylesheets and fonts of a site, from where its source has them."""

import posixpath
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from logosdb.errors import NotFoundError, warn
from logosdb.ingest.catalogs.folder import file_names, percent_decoded
from logosdb.ingest.settings import read_origin
from logosdb.operations.context import Context
from logosdb.sources.page_files import PageFile, file_in_folder
from logosdb.store.graph.loads import FirstLoad, first_load, read_loaded_urls
from logosdb.store.graph.sites import StoredSite, as_text, find_site, last_fetched_at
from logosdb.store.kept_files import KeptFiles, discard_files
from logosdb.urls import Scope, without_fragment


def file(context: Context, name: str, url: str) -> PageFile:
    run, url = context.run, without_fragment(as_text(url))

    def find() -> PageFile | None:
        site = find_site(run, name)
        origin, kept = read_origin(run, site), KeptFiles(context.store.engine.files_folder, site)
        if origin["kind"] == "folder":
            load = first_load(run, site.id, url)
            return load and file_in_folder(Path(site.source), _paths(site, load))
        if origin["kind"] == "archive" and not kept.exist():
            from logosdb.sources.archive.page_files import archived_files

            archives = map(Path, origin["sources"])
            urls, time = read_loaded_urls(run, site.id), last_fetched_at(run, site.id)
            _write(kept, archived_files(archives, urls, time))
        found = kept.read(url)
        return found and PageFile(*found)

    if found := context.store.read(find, [name]):
        return found
    raise NotFoundError(f"The site {name!r} has no image, stylesheet or font at {url}.")


def _paths(site: StoredSite, load: FirstLoad) -> Iterator[str]:
    """Where the file may lie in the site's folder."""
    top = load.page_url.partition("?")[0].rsplit("/", load.page_path.count("/") + 1)[0] + "/"
    if (remainder := Scope(top).remainder(load.url)) is not None:
        yield from file_names(remainder)
    # A mirror's tool may have given the file a name of its own, which only the page tells.
    if not load.via and not load.href.startswith("/") and "://" not in load.href:
        written = percent_decoded(without_fragment(load.href.strip()).partition("?")[0])
        yield posixpath.normpath(posixpath.join(posixpath.dirname(load.page_path), written))


def replace_kept(context: Context, name: str, files: Iterable[tuple[str, PageFile]]) -> None:
    """After an ingest, with what it fetched."""
    top, rest = context.store.engine.files_folder, iter(files)
    discard_files(top, name)
    if first := next(rest, None):
        site = context.store.read(lambda: find_site(context.run, name), [name])
        _write(KeptFiles(top, site), chain([first], rest))


def _write(kept: KeptFiles, files: Iterable[tuple[str, PageFile]]) -> None:
    try:
        kept.write(files)
    except OSError as error:
        warn(f"Cannot keep the site's images and styles in {error.filename}: {error.strerror}.")
