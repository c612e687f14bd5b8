"""The start URL as the user gave it, and the names that come from it."""

import re
from urllib.parse import unquote_to_bytes

from logosdb.errors import SourceError
from logosdb.sources.options import SourceOptions
from logosdb.urls import (
    CREDENTIALS,
    host_of,
    is_web,
    origin_of,
    resolve,
    without_credentials,
    without_fragment,
    without_secrets,
)


def source_of(start_url: str) -> str:
    """The start URL in normal form, without its credentials or fragment."""
    return without_secrets(address_of(start_url))


def address_of(start_url: str) -> str:
    """The start URL as it is requested, with any secret in its query."""
    return without_credentials(_parse(start_url))


def site_name(start_url: str, options: SourceOptions) -> str:
    return options.site or hostname_of(source_of(start_url))


def credentials_of(start_url: str) -> bytes | None:
    """`user:password`, where the URL holds a login."""
    found = CREDENTIALS.match(_parse(start_url))
    if not found:
        return None
    user, _, password = found[2].partition(":")
    return unquote_to_bytes(f"{user}:{password}")


def _parse(start_url: str) -> str:
    url = resolve(start_url)
    if url is None or not is_web(url):
        shown = re.sub(r"(^|//).*@", r"\1", start_url.split("//")[-1], flags=re.DOTALL)
        raise SourceError(
            f"Cannot crawl {shown.partition('?')[0]!r}: the URL is not valid. Write it as "
            "https://example.org/, with any / ? or # in a password percent-encoded."
        )
    return without_fragment(url)


# What follows takes URLs as `urls.resolve` returns them.


def hostname_of(url: str) -> str:
    """The host without `www.` or a port."""
    return re.sub(r":\d+$", "", host_of(url))


def target_of(url: str) -> str:
    """Path and query, as a request names them."""
    return url[len(origin_of(url)) :]


def same_site(url: str, target: str) -> bool:
    """Whether a redirect stays on its host. Moving up to https may take another port."""
    if not is_web(target):
        return False
    upgraded = url.startswith("http:") and target.startswith("https:")
    return host_of(url) == host_of(target) or (upgraded and hostname_of(url) == hostname_of(target))
