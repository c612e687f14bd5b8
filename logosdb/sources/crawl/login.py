"""The user's headers and cookies, and which requests may carry them."""

import re
from base64 import b64encode
from functools import cached_property
from hashlib import sha256

from logosdb.errors import SourceError
from logosdb.sources.crawl.start_url import credentials_of, hostname_of, source_of, target_of
from logosdb.sources.crawl.tokens import SHORTEST_SECRET, Tokens
from logosdb.sources.options import CrawlOptions
from logosdb.urls import host_of

HOW_TO_LOG_IN = "If the site needs a login, give it with --cookie or --header."

_PLAIN_HEADERS = ("user-agent", "accept", "accept-language", "accept-encoding", "host", "referer")
_SCRIPT = r"(?:\.(?:php|aspx?|jsp|cgi|do|action))?"
_LOGIN_PATH = re.compile(rf"/(?:wp-|user)?(?:log|sign)[-_]?(?:in|on){_SCRIPT}/?(?:[?;]|$)", re.I)
_LOGOUT = re.compile(rf"[/=?&:](?:user)?(?:log|sign)[-_]?(?:out|off){_SCRIPT}/?(?:[?;&=]|$)", re.I)


def is_login_page(url: str) -> bool:
    return bool(_LOGIN_PATH.search(url))


class Login:
    def __init__(self, start_url: str, crawl: CrawlOptions) -> None:
        self.headers = {name.title(): value.strip() for name, value in crawl.headers.items()}
        pairs = (pair.partition("=") for pair in self.headers.pop("Cookie", "").split(";"))
        self.cookies = {name.strip(): value for name, _, value in pairs if name.strip()}
        self.cookies.update(crawl.cookies)
        if credentials := credentials_of(start_url):
            if "Authorization" in self.headers:
                raise SourceError("Give a login in the URL or an Authorization header, not both.")
            self.headers["Authorization"] = f"Basic {b64encode(credentials).decode()}"
        private = {
            name: value.rpartition(" ")[2]
            for name, value in self.headers.items()
            if name.lower() not in _PLAIN_HEADERS
        }
        self.tokens = Tokens(start_url)
        self._private_names = [*private, *self.cookies, *self.tokens.names]
        values = [*private.values(), *self.cookies.values()]
        self._secrets = [value for value in values if len(value) >= SHORTEST_SECRET]
        self._home = source_of(start_url)

    @property
    def names(self) -> list[str]:
        """Tells one kind of login from another, and holds no secret."""
        return sorted([*self.headers, *self.cookies, *self.tokens.names])

    @cached_property
    def variant(self) -> str:
        """A digest of `names`, and of such values as a language, which are no secret."""
        plain = sorted(it for it in self.headers.items() if it[0].lower() in _PLAIN_HEADERS)
        return sha256(repr([self.names, plain]).encode()).hexdigest()[:12] if self.names else ""

    @property
    def is_secret(self) -> bool:
        """False where it is only such headers as `Accept-Language`."""
        return bool(self._private_names)

    def move_to(self, url: str) -> None:
        """Follow the start URL's redirect, unless it leaves the host or goes down to http."""
        upgraded = url.startswith("https:") and hostname_of(url) == hostname_of(self._home)
        if upgraded and self._home.startswith("http:"):
            self._home = url

    def withheld_from(self, url: str) -> bool:
        downgraded = self._home.startswith("https:") and url.startswith("http:")
        return bool(self.names) and (downgraded or host_of(url) != host_of(self._home))

    def ends_at(self, url: str) -> bool:
        """Whether asking for `url` would probably end the user's session."""
        return bool(self._private_names and _LOGOUT.search(target_of(url)))

    def shows_in(self, name: str, value: str) -> bool:
        """Whether a reply's header gives the login away."""
        if name.title() in ("Set-Cookie", "Set-Cookie2", "Cookie", "Authorization"):
            return True
        if name.lower() in ("location", "content-type"):
            return False
        return name.title() in self._private_names or any(s in value for s in self._secrets)
