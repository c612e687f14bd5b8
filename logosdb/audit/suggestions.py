"""What the author of a broken link probably meant."""

from collections import defaultdict
from difflib import get_close_matches
from functools import cached_property, lru_cache
from urllib.parse import unquote

from logosdb.audit.faults import Fault
from logosdb.audit.subject import Subject
from logosdb.dom.links import fragment_names
from logosdb.portable_urls import portable
from logosdb.store.graph.pages import StoredPage

_CLOSE = 0.75
_MOST_COMPARED = 2_000
_LONGEST = 100


class Suggestions:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._pages = {page.url: page for page in subject.pages}
        self._names_on = lru_cache(maxsize=64)(self._read_names)

    def of(self, fault: Fault) -> str | None:
        """A URL that works."""
        if len(fault.targets) != 1:
            return None
        if fault.check == "missing-fragment":
            url, _, name = fault.targets[0].rpartition("#")
            page = self._pages.get(url)
            close = page and _closest(name, self._names_on(page))
            return f"{url}#{close}" if close else None
        if fault.check in ("broken-link", "missing-resource", "broken-canonical"):
            return self._address(self._subject.publication.local(fault.targets[0]))
        return None

    def _read_names(self, page: StoredPage) -> dict[str, str]:
        source = self._subject.source(page)
        return (
            {name.lower(): name for name in sorted(fragment_names(source.parse()))}
            if source
            else {}
        )

    def _address(self, url: str) -> str | None:
        """A like name in the same folder, or the same name in another."""
        if url not in self._subject.scope:
            return None
        folder, name, suffix = self._parts(url)
        in_folder, by_name = self._known
        beside = in_folder.get((folder, suffix), {}) | self._files_beside(url, suffix)
        if name in beside:
            return beside[name]
        elsewhere = by_name.get((name, suffix), {})
        if len(elsewhere) == 1:
            return next(iter(elsewhere.values()))
        return _closest(name, beside) or _closest(folder, elsewhere)

    def _files_beside(self, url: str, suffix: str) -> dict[str, str]:
        """A file that nothing links to is not in the graph."""
        rest = unquote(self._subject.scope.remainder(url.partition("?")[0]) or "")
        folder = self._subject.folder
        if not (folder and suffix) or (parent := (folder / rest).parent).resolve() != parent:
            return {}
        start = url.partition("?")[0].rpartition("/")[0]
        try:
            files = [it for it in parent.iterdir() if it.suffix.lower() == f".{suffix}"]
        except (OSError, ValueError):
            return {}
        usable = (it for it in sorted(files) if it.name[0] != "." and not it.is_symlink())
        return {file.stem.lower(): f"{start}/{file.name}" for file in usable}

    @cached_property
    def _known(self) -> tuple[dict[tuple[str, str], dict[str, str]], ...]:
        subject = self._subject
        others = subject.error_pages | subject.print_versions
        urls = [page.url for page in subject.pages if page.id not in others]
        urls += sorted(it.url for it in subject.survey.urls.values() if it.state == "resource")
        in_folder: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        by_name: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for url in urls:
            folder, name, suffix = self._parts(url)
            in_folder[folder, suffix][name] = by_name[name, suffix][folder] = url
        return in_folder, by_name

    def _parts(self, url: str) -> tuple[str, str, str]:
        """Its folder, name and suffix in lower case. `a/`, `a.html` and `a.md` are all `a`."""
        path = portable(url, self._subject.scope).partition("?")[0].lower()
        folder, _, last = path.rstrip("/").rpartition("/")
        name, dot, suffix = last.rpartition(".")
        if not dot or path.endswith("/"):
            return folder, last, ""
        return folder, name, "" if suffix in ("html", "htm", "md", "php") else suffix


def _closest(name: str, known: dict[str, str]) -> str | None:
    """`page-7` is no misspelling of `page-8`."""
    name = name.lower()
    if name in known or len(name) > _LONGEST:
        return known.get(name)
    digits = [it for it in name if it.isdigit()]
    alike = [each for each in known if abs(len(each) - len(name)) * 2 <= len(name)]
    close = get_close_matches(name, alike[:_MOST_COMPARED], n=3, cutoff=_CLOSE)
    return next((known[it] for it in close if digits == [c for c in it if c.isdigit()]), None)
