"""URLs: resolving them as a browser does, telling when two are one, and scopes."""

import re
import string
from collections.abc import Iterable
from fnmatch import translate
from urllib.parse import quote_from_bytes

from ada_url import join_url, normalize_url

from logosdb.errors import SourceError

INDEX_FILES = (
    "index.html",
    "index.htm",
    "index.xhtml",
    "index.shtml",
    "index.php",
    "index.asp",
    "index.aspx",
    "index.jsp",
    "default.html",
    "default.htm",
    "default.asp",
    "default.aspx",
)

IGNORED_PARAMETERS = (
    *("jsessionid", "phpsessid", "aspsessionid*", "sessionid", "cfid", "cftoken"),
    *("oscsid", "zenid", "utm_*", "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "fbclid"),
    *("msclkid", "yclid", "twclid", "ttclid", "igshid", "mc_cid", "mc_eid", "_ga", "_gl"),
    *("_hsenc", "_hsmi", "mkt_tok", "pk_campaign", "pk_kwd", "mtm_*"),
)

CREDENTIALS = re.compile(r"(https?://)([^/@]*)@")

# With a short value, these as often number a story or a conference's session.
_SESSION_HASH = re.compile(r"sid=[0-9a-f]{32}|session_id=[0-9a-z]{16,}", re.IGNORECASE)
_SECRET_PARAMETER = re.compile(
    r"(?![^=]*page)[^=]*(?:token|secret|passw(?:or)?d|signature|credential|sess(?:ion)?id"
    r"|(?:api|access|auth|private)[-_]?key)=.+"
    r"|(?:auth|authorization|jwt|pwd|pass|passcode|sig|otp|bearer)=.+"
    # With a short value, these as often say which page is meant.
    r"|key=.{8,}|(?:code|ticket|sid|session|session_id|access|hmac)=(?=.*\d).{16,}",
    re.IGNORECASE,
)
_WEB_URL = re.compile(r"https?://(?:[^/@]*@)?([^/]*)([^#]*)")
_PATH_PARAMETER = re.compile(r";([^;/]*=[^;/]*)")
_ESCAPE_OR_UNSAFE = re.compile(r"%[0-9A-Fa-f]{2}|[|^\[\]]")
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_SURROGATE = re.compile("[\ud800-\udfff]")
_QUERY = re.compile(r"([^?#]*\?)([^#]*)(.*)", re.DOTALL)
_OTHER_SCHEME = re.compile(r"\s*(?!(?:https?|ftp|file):)[a-z][a-z0-9+.-]*:", re.IGNORECASE)
_ROUTE = re.compile(r"([^#]*)#((?:!/?|/)([^#]*))(?:#(.*))?", re.DOTALL)
_ROUTE_WITH_NAME = re.compile(r"([^#]*#[^?]*)\?[^=&]+=([^=&]+)")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def resolve(href: str, base: str | None = None, codec: str = "utf-8") -> str | None:
    """The absolute URL by the WHATWG rules, or None where `href` cannot be parsed.

    `codec` is the page's, in which a browser encodes the query.
    """
    if not href.isascii():
        href = _SURROGATE.sub("\ufffd", href)
        if not (codec.startswith("utf") or _OTHER_SCHEME.match(href)) and (
            parts := _QUERY.match(href)
        ):
            query = _NOT_ASCII.sub(lambda found: _escape(found[0], codec), parts[2])
            href = parts[1] + query + parts[3]
    try:
        return normalize_url(href) if base is None else join_url(base, href)
    except ValueError:
        return None


def _escape(character: str, codec: str) -> str:
    return quote_from_bytes(character.encode(codec, "xmlcharrefreplace"))


def web_url(text: str, what: str) -> str:
    """A URL that the user gave for `what`, in normal form, without a login or a fragment."""
    url = resolve(text)
    if url is None or not is_web(url):
        raise SourceError(f"{what} must be a URL that begins with http:// or https://: {text!r}")
    return without_secrets(without_credentials(without_fragment(url)))


# What follows takes URLs as `resolve` returns them.


def is_web(url: str) -> bool:
    return url.startswith(("http://", "https://"))


def without_fragment(url: str) -> str:
    return url.partition("#")[0]


def split_route(url: str) -> tuple[str, str | None]:
    """The URL with its route, such as `#/a` or `#!/a`, and the fragment within that page.

    The empty route, `#/`, is the document itself.
    """
    if found := _ROUTE.fullmatch(url):
        return f"{found[1]}#{found[2]}" if found[3] else found[1], found[4] or None
    address, _, fragment = url.partition("#")
    return address, fragment or None


def route_of(url: str) -> str:
    """With its `#`, or empty."""
    return split_route(url)[0][url.index("#") :] if "#" in url else ""


def route_as_anchor(url: str) -> tuple[str, str] | None:
    """`#/a?id=b` as the route `#/a` and the fragment `b`, which is what some routers mean by it."""
    found = _ROUTE_WITH_NAME.fullmatch(url)
    return (split_route(found[1])[0], found[2]) if found else None


def without_credentials(url: str) -> str:
    found = CREDENTIALS.match(url) if "@" in url else None
    return found[1] + url[found.end() :] if found else url


def secret_parameters(url: str) -> list[str]:
    """Those of the query that look like credentials, each as `name=value`."""
    query = without_fragment(url).partition("?")[2] if is_web(url) else ""
    return [each for each in query.split("&") if _SECRET_PARAMETER.fullmatch(each)]


def without_secrets(url: str) -> str:
    if not (secrets := secret_parameters(url)):
        return url
    path, _, query = without_fragment(url).partition("?")
    rest = "&".join(each for each in query.split("&") if each not in secrets)
    return f"{path}?{rest}" if rest else path


def origin_of(url: str) -> str:
    """Scheme, host and port, with no slash after them."""
    return url[: url.index("/", len("https://"))]


def host_of(url: str) -> str:
    """Host and port, without a leading `www.`: what tells one site from another."""
    return _host_and_rest(url)[0]


def folder_of(url: str) -> str:
    path = without_fragment(url).partition("?")[0]
    return path[: path.rindex("/") + 1]


def without_index_file(url: str) -> str:
    path, mark, query = url.partition("?")
    folder, _, name = path.rpartition("/")
    return f"{folder}/{mark}{query}" if name.lower() in INDEX_FILES else url


def _host_and_rest(url: str) -> tuple[str, str]:
    parts = _WEB_URL.match(url)
    return (parts[1].removeprefix("www."), parts[2]) if parts else ("", url)


def _normal_escapes(text: str) -> str:
    return _ESCAPE_OR_UNSAFE.sub(_normal_escape, text)


def _normal_escape(found: re.Match[str]) -> str:
    character = chr(int(found[0][1:], 16)) if len(found[0]) > 1 else found[0]
    return character if character in _UNRESERVED else f"%{ord(character):02X}"


class UrlKeys:
    """Gives one key to the URLs that are one page. A key is not the URL to fetch."""

    def __init__(self, ignore: Iterable[str] = (), keep: Iterable[str] = ()) -> None:
        self._ignored = _any_name([*IGNORED_PARAMETERS, *ignore])
        self._kept = _any_name(keep)

    def __call__(self, url: str) -> str:
        if not is_web(url):
            return without_fragment(url)
        host, rest = _host_and_rest(url)
        path, _, query = _normal_escapes(rest).partition("?")
        if ";" in path:
            path = _PATH_PARAMETER.sub(lambda found: found[0] * self._counts(found[1]), path)
        if query:
            query = "&".join(filter(self._counts, query.split("&")))
        key = f"https://{host}{path}{'?' if query else ''}{query}"
        return without_index_file(key) + _normal_escapes(route) if (route := route_of(url)) else key

    def _counts(self, parameter: str) -> bool:
        name = parameter.partition("=")[0]
        ignored = self._ignored.match(name) or _SESSION_HASH.fullmatch(parameter)
        return not ignored or bool(self._kept.match(name))


def _any_name(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)) or "(?!)", re.IGNORECASE)


class Scope:
    """A URL prefix, to which the scheme and a leading `www.` make no difference."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self._host, rest = _host_and_rest(prefix)
        self._start = _normal_escapes(rest)

    def __contains__(self, url: str) -> bool:
        return self.remainder(url) is not None

    def remainder(self, url: str) -> str | None:
        """What follows the prefix in `url`, query included, or None where it is out of scope."""
        host, rest = _host_and_rest(url)
        if host != self._host:
            return None
        rest = _normal_escapes(rest)
        return rest[len(self._start) :] if rest.startswith(self._start) else None
