"""The proxy that the environment names for an origin.

aiohttp can read these variables itself, but then also sends logins from `~/.netrc` unasked.
"""

from ipaddress import ip_address, ip_network
from urllib.request import getproxies, proxy_bypass

from yarl import URL

from logosdb.errors import SourceError


def proxy_for(origin: str) -> URL | None:
    scheme, _, host = origin.partition("://")
    proxies = getproxies()
    variable = scheme if scheme in proxies else "all"
    address = proxies.get(variable)
    if not address or proxy_bypass(host) or _in_networks(origin, proxies.get("no", "")):
        return None
    try:
        proxy = URL(address if "://" in address else f"http://{address}")
        if proxy.scheme in ("http", "https") and proxy.host and proxy.port:
            return proxy
    except ValueError:
        pass
    raise SourceError(
        f"The variable {variable}_proxy does not name an HTTP proxy. Set it to a URL such as "
        f"http://proxy.example:3128, or add {host} to no_proxy."
    )


def _in_networks(origin: str, no_proxy: str) -> bool:
    """`no_proxy` may name ranges such as 10.0.0.0/8, which the standard library passes over."""
    for entry in no_proxy.split(","):
        try:
            address = ip_address(URL(origin).host or "")
            if address in ip_network(entry.strip(), strict=False):
                return True
        except ValueError:
            continue
    return False
