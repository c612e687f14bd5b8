"""Names for pages and targets that stay the same when a site is loaded from elsewhere."""

from urllib.parse import unquote

from logosdb.urls import Scope, UrlKeys, without_index_file

_key = UrlKeys()


def portable(url: str, scope: Scope) -> str:
    """What follows the scope, whatever the host. A URL out of scope stays whole."""
    address, mark, fragment = url.partition("#")
    remainder = scope.remainder(_key(address))
    if remainder is None:
        return url
    return without_index_file("/" + unquote(remainder).lstrip("/")) + mark + fragment
