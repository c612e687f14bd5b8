"""wget's mirrors. It keeps no records, so the names of folders and files tell all."""

import mimetypes
import re
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from logosdb.dom.limits import MAX_PAGE_BYTES
from logosdb.dom.signatures import HEAD_BYTES, begins_as_html
from logosdb.privacy import has_server_code
from logosdb.sources.documents import SERVER_CODE, Document, Kind
from logosdb.sources.mirror.hosts import HostName, escaped, host_name, links_to_host
from logosdb.sources.mirror.mirror import File, Mirror
from logosdb.urls import Scope, host_of, origin_of, resolve

_SCHEMES = ("http", "https")
_ROBOTS_BYTES = 512 * 1024
_COMMON_DOMAIN = re.compile(r".+\.(?:com|org|net|edu|gov|int|mil|info|biz|[a-z]{2})")
_SCRIPT = r"\.(?:php\d?|phtml|aspx?|ashx|jspx?|jsf|cfm|cgi|pl|do|action|xhtml|shtml)"
_SCRIPT_AS_HTML = re.compile(rf"(?<=.)({_SCRIPT})\.html$", re.IGNORECASE)
# For Windows a query follows `@`, which may also be just a character, as in `logo@2x.png`.
_WINDOWS_QUERY = re.compile(rf"(.*(?:{_SCRIPT}|\.html?))@(.*)|(.+?)@([^@]*=.*)", re.IGNORECASE)
_OWN_URL = re.compile(rb"<(?:link|meta)\s[^<>]*(?:canonical|og:url)[^<>]*>", re.IGNORECASE)
_URL_VALUE = re.compile(rb"""(?:href|content)\s*=\s*["']?(https?://[^\s"'<>]+)""", re.IGNORECASE)
_LINK_VALUE = re.compile(
    rb"""(?:href|src|srcset|action)\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]*)|url\([^()]*\)""", re.I
)


def find_wget_mirror(top: Path, files: list[File]) -> Mirror | None:
    """The mirror that `top` is, or is one host's folder of."""
    for inside in ("", *_as_host_folder(top)):
        by_folder = _by_host_folder(inside, files)
        names = {folder: name for folder in by_folder if (name := _name_of(folder))}
        own_links = {folder: links_to_host(names[folder], by_folder[folder]) for folder in names}
        if any(_is_mirrored(f, names[f], by_folder[f], own_links[f], inside) for f in names):
            names = _neighbours(top, inside) | names
            origins = {
                folder: _origin(folder, name, own_links.get(folder, []))
                for folder, name in names.items()
            }
            return _mirror(inside, origins, files)
    return None


def _as_host_folder(top: Path) -> list[str]:
    if not host_name(top.name):
        return []
    return [f"{top.parent.name}/{top.name}/" if top.parent.name in _SCHEMES else f"{top.name}/"]


def _name_of(folder: str) -> HostName | None:
    return host_name(folder.split("/")[-2])


def _by_host_folder(inside: str, files: list[File]) -> dict[str, list[File]]:
    """Empty where a page lies outside every folder that could be a host's."""
    if inside:
        return {inside: files}
    by_folder = defaultdict(list)
    for file in files:
        parts = file.path.split("/")[:-1]
        folder = "".join(f"{part}/" for part in parts[: 2 if parts and parts[0] in _SCHEMES else 1])
        if folder and (folder in by_folder or _name_of(folder)):
            by_folder[folder].append(file)
        elif file.is_page:
            return {}
    return by_folder


def _is_mirrored(
    folder: str, name: HostName, files: list[File], own_links: list[str], inside: str
) -> bool:
    """Many folders merely look like hosts: `site.old`, `1.2.0.3`, notes on `python.org`."""
    if not any(file.is_page for file in files):
        return False
    if name.is_address:
        named_surely = bool(name.port) or name.host.startswith(("127.", "["))
    else:
        with_www = name.host.startswith("www.") and name.host.count(".") > 1
        named_surely = bool(_COMMON_DOMAIN.fullmatch(name.host)) and (with_www or ":" in folder)
    if named_surely or (
        folder.count("/") == 2 and (own_links or _COMMON_DOMAIN.fullmatch(name.host))
    ):
        return True
    paths = {(inside + file.path)[len(folder) :] for file in files}
    linked = {unquote(link.split("/", 3)[3]) for link in own_links}
    names_a_file = any(
        paths.intersection([path, f"{path}.html", f"{path.rstrip('/')}/index.html".lstrip("/")])
        for path in linked
    )
    wget_names = any("?" in path or path.endswith(".orig") for path in paths)
    return names_a_file or (bool(own_links) and (wget_names or "robots.txt" in paths))


def _neighbours(top: Path, inside: str) -> dict[str, HostName]:
    """The hosts beside one that was given alone, to whose folders its links may lead."""
    if not inside:
        return {}
    project = top.parents[inside.count("/") - 1]
    folders = []
    for scheme in ("http/", "https/") if inside.count("/") == 2 else ("",):
        try:
            folders += [
                f"{scheme}{each.name}/" for each in (project / scheme).iterdir() if each.is_dir()
            ]
        except OSError:
            continue
    return {folder: name for folder in folders if (name := _name_of(folder))}


def _origin(folder: str, name: HostName, own_links: list[str]) -> str:
    return name.origin([folder.partition("/")[0]] if folder.count("/") == 2 else own_links)


def _mirror(inside: str, origins: dict[str, str], files: list[File]) -> Mirror:
    by_place = {inside + file.path: file for file in files}
    backups = {place for place in by_place if _is_backup(place, by_place)}
    kept = {place: _sniffed(file) for place, file in by_place.items() if place not in backups}
    # With --adjust-extension every page ends in .html, and without it some would not.
    adjusted = all(
        p.lower().endswith((".html", ".htm")) for p, file in kept.items() if file.is_page
    )
    mirror = Mirror("wget", inside, origins, partial(_url_of_name, adjusted=adjusted))
    mirror.own_files = dict.fromkeys(backups, "wget's copy from before it changed the links")
    for place, file in kept.items():
        if url := mirror.likely_url(place):
            url = resolve(url) or url
            mirror.urls[place] = (file.is_page and _stated_url(file, url)) or url
        else:
            mirror.own_files[place] = "in no host's folder"
    for place, url in mirror.urls.items():
        document = replace(kept[place].document, url=url)
        if index := _index_copied(place, kept):
            document = Document(url, Kind.REDIRECT, location=mirror.urls[index])
        mirror.documents[place] = document
    mirror.barred = _Robots(
        {origins[f]: kept[p] for f in origins if (p := f + "robots.txt") in kept}
    )
    return mirror


def _is_backup(place: str, files: dict[str, File]) -> bool:
    name = place.removesuffix(".orig")
    return name != place and any(name + suffix in files for suffix in ("", ".html", ".css"))


def _sniffed(file: File) -> File:
    """A page whose URL ends in `/v1.2` or `/ann.smith` has a suffix that means nothing."""
    suffix = Path(file.path.partition("?")[0]).suffix.lower()
    if file.is_page or (suffix in mimetypes.types_map and not suffix[1:].isdigit()):
        return file
    if not begins_as_html(file.head(HEAD_BYTES)) or file.real.stat().st_size > MAX_PAGE_BYTES:
        return file
    if has_server_code(file.path, file.head(MAX_PAGE_BYTES)):
        return file._replace(document=replace(file.document, reason=SERVER_CODE))
    return file._replace(document=Document(file.document.url, Kind.PAGE, file.real.read_bytes))


def _url_of_name(path: str, adjusted: bool) -> str:
    folder, slash, name = path.rpartition("/")
    name, mark, query = name.partition("?")
    if not mark and (found := _WINDOWS_QUERY.fullmatch(name)):
        name, mark, query = found[1] or found[3], "?", found[2] or found[4] or ""
    if adjusted:
        name = name if mark else _SCRIPT_AS_HTML.sub(r"\1", name)
        query = query.removesuffix(".html")
    if mark and name == "index.html":
        name = ""
    return escaped(folder + slash + name) + mark + escaped(query, safe="?")


def _stated_url(file: File, url: str) -> str | None:
    """The page's canonical URL, if wget would have saved that under this very name."""
    top = Scope(f"{origin_of(url)}/")
    path = top.remainder(url) or ""
    for tag in _OWN_URL.findall(file.head()):
        value = _URL_VALUE.search(tag)
        stated = resolve(value[1].decode(errors="replace")) if value else None
        rest = top.remainder(stated) if stated else None
        if stated and rest is not None:
            suffix = "index.html" if rest.endswith("/") or not rest else ".html"
            if path == rest + suffix:
                return top.prefix + rest
    return None


def _index_copied(place: str, files: dict[str, File]) -> str | None:
    """wget follows `/docs` to `/docs/`, and saves the page once more as `docs.html` or `docs.1`."""
    name, _, suffix = place.rpartition(".")
    index = f"{name}/index.html"
    if suffix not in ("html", "1") or index not in files:
        return None
    pair = (files[place], files[index])
    if not all(file.is_page for file in pair):
        return None
    one, other = (_LINK_VALUE.sub(b"", file.head(MAX_PAGE_BYTES)) for file in pair)
    return index if one == other else None


class _Robots:
    def __init__(self, files: dict[str, File]) -> None:
        from protego import Protego

        self._rules = {
            host_of(origin): Protego.parse(file.head(_ROBOTS_BYTES).decode(errors="replace"))
            for origin, file in files.items()
        }

    def __call__(self, url: str) -> bool:
        rules = self._rules.get(host_of(url))
        return rules is not None and not rules.can_fetch(url, "Wget")
