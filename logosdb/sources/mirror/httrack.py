"""HTTrack's mirrors, whose URLs are in its cache and in a comment on each page."""

import posixpath
import re
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from logosdb.dom.signatures import is_html
from logosdb.sources.documents import Document, Kind
from logosdb.sources.mirror import httrack_pages as pages
from logosdb.sources.mirror.hosts import escaped, host_name, links_to_host
from logosdb.sources.mirror.httrack_cache import CACHE, Entry, read_cache, saved_names
from logosdb.sources.mirror.mirror import File, Mirror
from logosdb.sources.recorded import target_url
from logosdb.urls import resolve

OWN_FILE = "HTTrack's own file"

_OWN_NAME = re.compile(
    r"hts-cache/.*|hts-[\w-]+\.(txt|lock)|(backblue|fade|external)\.gif|cookies\.txt|.*\.whtt"
    r"|.*\.(delayed|html\.tmp|html\.readme)"
)
_LOCK = "hts-in_progress.lock"


def find_httrack_mirror(top: Path, files: list[File]) -> Mirror | None:
    """The mirror that `top` is, or is a part of."""
    project = next((each for each in (top, *top.parents) if _is_project(each, top)), None)
    if project:
        inside = "".join(f"{part}/" for part in top.relative_to(project).parts)
        entries = read_cache(project)
        if _mostly_mirrored(inside, files, entries):
            mirror = _mirror(inside, files, entries, _host_folders(project))
            mirror.finished = not (project / _LOCK).exists()
            return mirror
    if _is_host_folder(top, files):
        return _mirror(f"{top.name}/", files, [], [top.name, *_host_folders(top.parent)])
    return None


def _is_project(folder: Path, top: Path) -> bool:
    try:
        if (folder / CACHE).is_file() or (folder / "hts-log.txt").is_file():
            return True
        # Its cache and log are often left out when a mirror is passed on.
        return folder == top and (folder / "backblue.gif").is_file()
    except OSError:
        return False


def _host_folders(project: Path) -> list[str]:
    try:
        return [each.name for each in project.iterdir() if host_name(each.name) and each.is_dir()]
    except OSError:
        return []


def _mostly_mirrored(inside: str, files: list[File], entries: list[Entry]) -> bool:
    """HTTrack may once have been run in a folder that has other uses."""
    places = {entry.place for entry in entries}
    places.update(name for entry in entries if not entry.place for name in _error_places(entry))
    votes = Counter(
        inside + file.path in places or pages.mirrored_from(file.head()) is not None
        for file in files
        if file.is_page and (inside or "/" in file.path or not pages.is_httracks_own(file.head()))
    )
    # With neither cache nor comments, only the folders' names are left.
    bare = not (inside or entries) and all(
        host_name(file.path.partition("/")[0])
        for file in files
        if file.is_page and "/" in file.path
    )
    return votes[True] > votes[False] or (bare and any("/" in f.path for f in files if f.is_page))


def _is_host_folder(top: Path, files: list[File]) -> bool:
    """Whether a folder outside any project is named for the host that its pages come from.

    Comments alone prove nothing: people copy mirrored pages into sites of their own.
    """
    urls = (_comment_url(file.head(), "http") for file in files if file.is_page)
    if not host_name(top.name):
        return False
    votes = Counter(bool(url) and _folder_for(url or "") == top.name.lower() for url in urls)
    return votes[True] > votes[False]


def _folder_for(url: str) -> str:
    return url.split("/")[2].replace(":", "_")


def _error_places(entry: Entry) -> list[str]:
    names = saved_names(entry.reply.url)
    return [f"{_folder_for(entry.reply.url)}/{name}" for name in names]


def _places_without_host(entry: Entry) -> list[str]:
    """HTTrack can leave out the host's folder, or put all pages into `web`."""
    names = saved_names(entry.reply.url)
    return [*names, *(f"web/{posixpath.basename(name)}" for name in names)]


def _comment_url(head: bytes, scheme: str) -> str | None:
    text = pages.mirrored_from(head)
    return text and target_url(text if re.match("https?://", text) else f"{scheme}://{text}")


def _mirror(inside: str, files: list[File], entries: list[Entry], folders: list[str]) -> Mirror:
    mirror = Mirror("HTTrack", inside, _origins(inside, files, entries, folders), escaped)
    mirror.log = [_without_file(entry.reply) for entry in entries]
    asked = (reply.url for reply in mirror.log if not reply.url.endswith("/robots.txt"))
    mirror.start_url = next(asked, None)
    replies = {entry.reply.url: entry.reply for entry in entries}
    for entry in entries:
        if not entry.place and entry.reply.kind is not Kind.RESOURCE:
            places = _error_places(entry) if mirror.origins else _places_without_host(entry)
            mirror.urls.update(dict.fromkeys(places, entry.reply.url))
    mirror.urls.update({entry.place: entry.reply.url for entry in entries if entry.place})
    stubs = {}
    for file in files:
        place = inside + file.path
        head = file.head() if file.is_page else b""
        if _OWN_NAME.fullmatch(place) or ("/" not in place and pages.is_httracks_own(head)):
            mirror.own_files[place] = OWN_FILE
        elif url := _url_of(place, head, mirror):
            mirror.urls[place] = url
            mirror.documents[place] = _document(file, head, url, replies.get(url))
            mirror.bases[url] = (
                resolve("/" + _as_url(place[len(mirror.host_folder(place)) :]), url) or url
            )
            if url not in replies and (target := pages.moved_to(head)):
                stubs[place] = target
        else:
            mirror.own_files[place] = "not part of the mirror"
    for place, target in stubs.items():
        location = _stub_location(place, target, mirror)
        mirror.documents[place] = Document(mirror.urls[place], Kind.REDIRECT, location=location)
    return mirror


def _without_file(reply: Document) -> Document:
    """HTTrack notes a page's reply long before it writes the page, if it gets that far."""
    if reply.kind is Kind.RESOURCE and reply.content_type and is_html(reply.content_type, b""):
        return Document(reply.url, Kind.UNVISITED, reason="not in the mirror")
    return reply


def _as_url(path: str) -> str:
    return escaped(path.replace("%", "%25"))


def _origins(
    inside: str, files: list[File], entries: list[Entry], folders: list[str]
) -> dict[str, str]:
    asked = {_folder_for(e.reply.url): e.reply.url for e in entries if e.place}
    origins = {}
    for folder in folders:
        if folder in asked:
            origins[f"{folder}/"] = "/".join(asked[folder].split("/")[:3]) + "/"
        elif not asked and (name := host_name(folder)):
            its_files = (file for file in files if (inside + file.path).startswith(f"{folder}/"))
            origins[f"{folder}/"] = name.origin(links_to_host(name, its_files))
    return origins


def _url_of(place: str, head: bytes, mirror: Mirror) -> str | None:
    known, likely = mirror.urls.get(place), mirror.likely_url(place)
    stated = _comment_url(head, (known or likely or "http").partition(":")[0])
    return stated or known or likely


def _document(file: File, head: bytes, url: str, reply: Document | None) -> Document:
    if reply and reply.kind is not Kind.RESOURCE:
        return reply
    document = replace(reply or file.document, url=url, reason=file.document.reason)
    if not file.is_page:
        return document
    content_type = document.content_type or pages.added_content_type(head)
    read = partial(pages.read_page, file.real)
    return replace(document, kind=Kind.PAGE, read=read, content_type=content_type)


def _stub_location(place: str, target: str, mirror: Mirror) -> str | None:
    if absolute := resolve(target):
        return absolute
    path = unquote(re.split("[?#]", target)[0])
    led_to = posixpath.normpath(posixpath.join(posixpath.dirname(place), path))
    return mirror.urls.get(led_to) or mirror.likely_url(led_to)
