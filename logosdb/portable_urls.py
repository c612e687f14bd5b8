"""Names for pages and targets that stay the same when a site is loaded from elsewhere."""

from collections import Counter
from collections.abc import Iterable
from urllib.parse import unquote

from logosdb.urls import Scope, UrlKeys, folder_of, is_web, without_index_file

_key = UrlKeys()


def portable(url: str, scope: Scope) -> str:
    """What follows the scope, whatever the host. A URL out of scope stays whole."""
    address, mark, fragment = url.partition("#")
    remainder = scope.remainder(_key(address))
    if remainder is None:
        return url
    return without_index_file("/" + unquote(remainder).lstrip("/")) + mark + fragment


class Publication:
    """Where a site is published, if its pages' canonical URLs agree that it is somewhere else.

    A build in a folder, or on a staging server, names the addresses that it will have.
    """

    def __init__(self, scope: Scope, canonicals: Iterable[tuple[str, str | None]]) -> None:
        self._home = folder_of(scope.prefix)
        stated = [(url, canonical) for url, canonical in canonicals if canonical]
        votes = Counter(self._base(url, canonical) for url, canonical in stated)
        base, count = max(votes.items(), key=lambda vote: (bool(vote[0]), vote[1]), default=("", 0))
        self.base = base if base and count * 2 >= len(stated) else self._home

    def _base(self, url: str, canonical: str) -> str:
        own, named = (
            without_index_file(it).removesuffix(".html").rstrip("/") for it in (url, canonical)
        )
        path = own[len(self._home) - 1 :]
        return named.removesuffix(path) + "/" if is_web(canonical) and named.endswith(path) else ""

    def local(self, url: str) -> str:
        """The URL that this copy has for a published one."""
        url = url.partition("#")[0]
        is_published = (url + "/").startswith(self.base) and not url.startswith(self._home)
        return self._home + url[len(self.base) :] if is_published else url
