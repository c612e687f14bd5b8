"""A folder as a source: each file is a page or a resource, or is skipped with a reason."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from logosdb.dom.limits import MAX_PAGE_BYTES, TOO_LARGE
from logosdb.dom.loads import MAX_CSS_BYTES
from logosdb.dom.signatures import HEAD_BYTES, begins_as_html, is_binary
from logosdb.errors import SourceError
from logosdb.privacy import SCRIPT_SUFFIX, has_server_code, is_hidden
from logosdb.progress import Progress
from logosdb.skips import Skips
from logosdb.sources.archive import is_archive
from logosdb.sources.browser.shells import pages_to_render
from logosdb.sources.crawl.patterns import Patterns
from logosdb.sources.documents import EXCLUDED, SERVER_CODE, Document, Kind, Reading, SiteSource
from logosdb.sources.folder_sitemaps import listed_urls
from logosdb.sources.mirror import File, MirrorSite, read_mirror
from logosdb.sources.options import SourceOptions
from logosdb.sources.static_host import read_rules, sub_path
from logosdb.urls import Scope, host_of, origin_of, without_index_file

_HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
_NOT_UTF8 = re.compile("%([89A-F][0-9A-F])")
_NOT_HTML = "not HTML"
_NAMED = 20
# What a browser leaves unescaped in a path.
_SAFE_IN_PATH = "/!$&'()*+,;=:@"


def read_folder(
    folder: Path, options: SourceOptions, progress: Progress, exclude: Sequence[str] = ()
) -> Reading:
    top = folder.resolve()
    name = options.site or folder_name(folder)
    published = options.base_url or options.former_base_url
    base_url = _as_folder(published) if published else default_base_url(name)
    unread: list[str] = []
    reading = Reading(printable_path(str(folder)), "files", 0, [])
    files = []
    for real, raw_path in _files(top, reading.skipped, unread):
        url = base_url + quote(os.fsencode(raw_path), safe=_SAFE_IN_PATH)
        path = printable_path(raw_path)
        files.append(File(real, path, _document(real, url, path)))
        progress("Listing files", len(files), None)
    reading.seen = len(files) + sum(reading.skipped.counts.values())
    if not read_mirror(top, files, options, reading):
        if (
            not options.base_url
            and base_url == default_base_url(name)
            and (below := sub_path(files))
        ):
            files = [_moved(file, base_url, base_url + below) for file in files]
            base_url += below
        _read_plain(top, name, base_url, files, options, reading)
    elif published and all(host_of(s.scope.prefix) != host_of(published) for s in reading.sites):
        # It was a plain folder before, which only --base-url can have made it.
        return read_folder(folder, replace(options, base_url=published), progress, exclude)
    for site in reading.sites:
        _exclude(site, Patterns((), exclude))
        _render(site, files, options, reading, progress)
        site.unread_folders = _paths_in(site, unread)
        if site.unread_folders or any(map(_is_unreadable, site.documents)):
            site.lacks_unread_pages()
    reading.warnings += [f"Cannot read {path} in {reading.source}." for path in unread[:_NAMED]]
    return reading


def _moved(file: File, old_base: str, new_base: str) -> File:
    url = new_base + file.document.url.removeprefix(old_base)
    return file._replace(document=replace(file.document, url=url))


def _exclude(site: SiteSource, patterns: Patterns) -> None:
    site.documents[:] = [
        Document(it.url, Kind.UNVISITED, reason=EXCLUDED, path=it.path)
        if patterns.excludes(it.url)
        else it
        for it in site.documents
    ]


def _render(
    site: SiteSource,
    files: list[File],
    options: SourceOptions,
    reading: Reading,
    progress: Progress,
) -> None:
    if not (pages := pages_to_render(site, options)):
        return
    from logosdb.sources.browser.saved_site import SavedSite
    from logosdb.sources.folder_network import FolderNetwork

    by_url = {file.document.url: file for file in files}
    if isinstance(site, MirrorSite):
        urls, inside = site.mirror.urls, site.mirror.inside
        by_url = {urls[inside + it.path]: it for it in files if inside + it.path in urls}
    network = FolderNetwork(by_url, may_fetch=options.render == "always")
    SavedSite(site, options, network, network.document_at, progress).render(pages, reading)


def folder_name(folder: Path) -> str:
    return printable_path(Path(os.path.abspath(folder)).name) or "site"  # noqa: PTH100


def url_of_file(base_url: str, path: str) -> str:
    """`path` is as `printable_path` gives it."""
    raw_path = _NOT_UTF8.sub(lambda found: chr(0xDC00 + int(found[1], 16)), path)
    is_undone = printable_path(os.fsdecode(os.fsencode(raw_path))) == path
    return base_url + quote(os.fsencode(raw_path if is_undone else path), safe=_SAFE_IN_PATH)


def _paths_in(site: SiteSource, paths: list[str]) -> list[str]:
    """Paths in the folder, as those in a site that may be a part of it."""
    if not isinstance(site, MirrorSite):
        return paths
    mirror, host = site.mirror, host_of(site.scope.prefix)
    places = (mirror.inside + path for path in paths)
    return [
        mirror.path_in_site(place)
        for place in places
        if host_of(mirror.likely_url(place) or "") == host
    ]


def _read_plain(
    top: Path, name: str, base_url: str, files: list[File], options: SourceOptions, reading: Reading
) -> None:
    _refuse_folder_of_archives(reading.source, files)
    scope = Scope(options.scope or base_url)
    source = printable_path(str(top))
    site = SiteSource(name, source, scope, [], base_url=base_url, partial=options.partial)
    site.listed = listed_urls(files, base_url)
    site.host_rules = read_rules(files, origin_of(base_url))
    for file in files:
        if file.document.url in scope:
            site.documents.append(file.document)
        else:
            reading.skipped.add("out of scope", file.path)
    reading.sites.append(site)


def _refuse_folder_of_archives(folder: str, files: list[File]) -> None:
    if any(file.is_page for file in files):
        return
    if archive := next((file for file in files if is_archive(file.real)), None):
        raise SourceError(
            f"There is no HTML page in {folder}, but there are web archives. "
            f"Name those files instead of their folder, such as {Path(folder, archive.path)}."
        )


def is_loss(file: Document) -> bool:
    """Whether a file that is no page might have been one, had it been read."""
    return file.reason == TOO_LARGE or _is_unreadable(file)


def _is_unreadable(file: Document) -> bool:
    return (file.reason or "").startswith("unreadable")


def printable_path(path: str) -> str:
    """A path with the bytes that are no UTF-8 percent-encoded."""
    return re.sub("[\udc80-\udcff]", lambda found: f"%{ord(found[0]) - 0xDC00:02X}", path)


def _as_folder(url: str) -> str:
    if "?" in url:
        raise SourceError(f"--base-url is where the folder is published, and has no query: {url}")
    url = without_index_file(url)
    return url if url.endswith("/") else url + "/"


def default_base_url(name: str) -> str:
    labels = (re.sub(r"[^a-z0-9_]+", "-", label).strip("-") for label in name.lower().split("."))
    return f"http://{'.'.join(filter(None, labels)) or 'site'}.localhost/"


def _files(top: Path, skipped: Skips, unread: list[str]) -> Iterator[tuple[Path, str]]:
    """Each regular file with its path in the folder. Symbolic links count while they stay in it."""
    pending: list[tuple[Path, str, frozenset[Path]]] = [(top, "", frozenset({top}))]
    while pending:
        folder, prefix, above = pending.pop()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            if folder == top:
                raise SourceError(f"Cannot read the folder {top}: {error.strerror}.") from error
            skipped.add(f"unreadable folder ({error.strerror})", printable_path(prefix))
            unread.append(printable_path(prefix))
            continue
        for entry in entries:
            path = prefix + entry.name
            real = Path(os.path.realpath(entry)) if entry.is_symlink() else folder / entry.name
            if is_hidden(entry.name):
                skipped.add("hidden", printable_path(path))
            elif entry.is_file(follow_symlinks=False):
                yield real, path
            elif reason := _why_not(real, top, above):
                skipped.add(reason, printable_path(path))
                if reason.startswith("unreadable"):
                    unread.append(printable_path(path) + "/")
            elif real.is_dir():
                pending.append((real, path + "/", above | {real}))
            else:
                yield real, path


def _why_not(real: Path, top: Path, above: frozenset[Path]) -> str | None:
    if not real.is_relative_to(top):
        return "symbolic link that leaves the folder"
    if is_hidden(real.relative_to(top).as_posix()):
        return "symbolic link to something hidden"
    if real in above:
        return "symbolic link in a circle"
    try:
        if not real.exists():
            return "symbolic link to nothing"
    except OSError as error:
        return f"unreadable ({error.strerror})"
    return None if real.is_file() or real.is_dir() else "not a regular file"


def _document(file: Path, url: str, path: str) -> Document:
    try:
        reason = _why_no_page(file, path.rpartition("/")[2].lower())
        if reason == _NOT_HTML:
            size = file.stat().st_size
            read = file.read_bytes if size <= MAX_CSS_BYTES else None
            return Document(url, Kind.RESOURCE, read, reason, size, path=path)
    except OSError as error:
        reason = f"unreadable ({error.strerror})"
    if reason:
        return Document(url, Kind.RESOURCE, reason=reason, path=path)
    return Document(url, Kind.PAGE, file.read_bytes, path=path)


def _why_no_page(file: Path, name: str) -> str | None:
    named_html = name.endswith(_HTML_SUFFIXES)
    # wget keeps the query in a file's name, `list.php?page=2`, and may keep a copy as `.orig`.
    suffix = ".orig" if name.endswith(".orig") else Path(name.partition("?")[0]).suffix
    if suffix and not (named_html or suffix in _HTML_SUFFIXES or SCRIPT_SUFFIX.fullmatch(suffix)):
        return _NOT_HTML
    with file.open("rb") as stream:
        head, size = stream.read(HEAD_BYTES), os.fstat(stream.fileno()).st_size
    if named_html and is_binary(head):
        return "binary, though named as HTML"
    if not named_html and not begins_as_html(head):
        return _NOT_HTML
    if size > MAX_PAGE_BYTES:
        return TOO_LARGE
    return SERVER_CODE if has_server_code(name, file.read_bytes()) else None
