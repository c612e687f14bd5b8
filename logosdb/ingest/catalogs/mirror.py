"""Where a link in a mirror leads."""

from dataclasses import replace

from logosdb.ingest.catalogs.catalog import Destination
from logosdb.ingest.catalogs.folder import file_names, percent_decoded
from logosdb.ingest.catalogs.web import WebCatalog
from logosdb.privacy import is_hidden
from logosdb.sources.documents import Document
from logosdb.sources.mirror import MirrorSite
from logosdb.store.copies.rows import NewUrl
from logosdb.urls import Scope, UrlKeys, host_of, is_web, resolve, without_fragment


class MirrorCatalog(WebCatalog):
    """A link names a file where the tool rewrote it, and a URL where it did not. Either way it
    goes on as over HTTP, through the redirects and errors that the mirror tells of."""

    def __init__(self, site: MirrorSite, keys: UrlKeys) -> None:
        self._mirror = mirror = site.mirror
        saved = {document.url for document in site.documents}
        log = [reply for reply in mirror.log if reply.url in site.scope and reply.url not in saved]
        super().__init__(replace(site, documents=[*site.documents, *log]), keys)
        host = host_of(site.scope.prefix)
        self._folders = [name for name, top in mirror.origins.items() if host_of(top) == host]
        self._above = [
            *{name.partition("/")[0] + "/" for name in self._folders if name.count("/") > 1},
            "",
        ]
        self._top = Scope(f"https://www.{host}/")
        self._by_decoded_place = {percent_decoded(place): url for place, url in mirror.urls.items()}
        self._subfolders = {place.rpartition("/")[0] for place in mirror.urls}

    def path_of(self, page: Document) -> str:
        # The folders of `www.` and of the bare host may both hold an `index.html`.
        path = page.url if page.path is None or page.path in self._paths else page.path
        self._paths.add(path)
        return path

    def base_of(self, page: Document) -> str:
        return self._mirror.bases.get(page.url, page.url)

    def locate(self, url: str) -> Destination:
        remainder = self._top.remainder(url)
        real = url if remainder is None else self._real_url(remainder) or url
        destination = super().locate(real)
        target = destination.target
        if isinstance(target, NewUrl) and target.state == "unvisited" and not target.reason:
            return destination._replace(target=self._absent(target))
        return destination

    def _real_url(self, remainder: str) -> str | None:
        """The URL of the file that a link names, if it names one."""
        path, mark, query = remainder.partition("?")
        if self._mirror.tool == "HTTrack":
            if path.endswith("external.html") and query.startswith("link="):
                return _external(query.removeprefix("link="))
            url = self._url_of_file([percent_decoded(path)])
            # HTTrack saves each query under a name of its own, so this one it has not saved.
            if url and mark and "?" not in url:
                return None
        else:
            names = file_names(remainder)
            for_windows = [name.replace("?", "@", 1) for name in names if mark and "?" in name]
            url = self._url_of_file(for_windows + names)
        likely = map(self._mirror.likely_url, self._elsewhere(percent_decoded(path)))
        return url or next(filter(None, likely), None)

    def _url_of_file(self, names: list[str]) -> str | None:
        inside = [folder + name for name in names for folder in self._folders]
        places = inside + [place for name in names for place in self._elsewhere(name)]
        found = (self._mirror.urls.get(p) or self._by_decoded_place.get(p) for p in places)
        return next(filter(None, found), None)

    def _elsewhere(self, name: str) -> list[str]:
        """`../other.example/a.html` can climb no higher than the top, and so begins with that
        folder. Only an author who forgot the scheme writes the site's own there."""
        places = (above + name for above in self._above)
        return [place for place in places if [self._mirror.host_folder(place)] != self._folders]

    def _absent(self, target: NewUrl) -> NewUrl:
        """A file that is not there is broken, as in any folder, unless there is another cause."""
        path = percent_decoded(self._top.remainder(target.url) or "")
        if is_hidden(path):
            return replace(target, reason="hidden")
        if self._mirror.log:
            return replace(target, reason="not in the mirror")
        if self._mirror.barred(target.url):
            return replace(target, reason="barred by robots.txt")
        if any(folder + path in self._subfolders for folder in self._folders):
            return replace(target, reason="a folder has taken its name")
        return replace(
            target, state="unvisited" if self.site.partial else "broken", reason="no such file"
        )


def _external(link: str) -> str | None:
    url = resolve(link if "://" in link else f"http://{link}")
    return without_fragment(url) if url and is_web(url) else None
