"""Credentials in the start URL's query. They go to the site, and are taken out of its replies."""

import html
import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

from logosdb.sources.crawl.start_url import address_of, source_of
from logosdb.urls import secret_parameters

SHORTEST_SECRET = 8
"""A shorter value may well stand in a page by chance."""


class Tokens:
    """The crawl knows each URL without them. They are sent where the user or the site put them."""

    def __init__(self, start_url: str) -> None:
        self._parameters = secret_parameters(address_of(start_url))
        self._addresses = {source_of(start_url): address_of(start_url)}
        self.names = [parameter.partition("=")[0] for parameter in self._parameters]
        self._patterns: list[re.Pattern[bytes]] = []
        values: list[str] = []
        for name, _, value in (parameter.partition("=") for parameter in self._parameters):
            spellings = _spellings(value)
            pair = rf"{re.escape(name)}=(?:{_any_of(spellings)})(?![\w%~+-])"
            self._patterns.append(re.compile(rf"(\?|&amp;|&){pair}(&amp;|&)?".encode()))
            may_be_a_word = name == "key" and value.isalpha()
            values += spellings if len(value) >= SHORTEST_SECRET and not may_be_a_word else []
        self._values = re.compile((_any_of(values) or "(?!)").encode())

    def address(self, url: str) -> str:
        """What to request for `url`."""
        return self._addresses.get(url, url)

    def note(self, address: str) -> str:
        """Take a URL as the site gave it. Returns it as the crawl knows it."""
        url = self.removed(address.encode()).decode()
        self._addresses[url] = address
        return url

    def send_with(self, urls: Iterable[str]) -> None:
        """For a reply that an earlier run had."""
        for url in urls:
            mark = "&" if "?" in url else "?"
            self._addresses.setdefault(url, url + mark + "&".join(self._parameters))

    def show_in(self, text: str) -> bool:
        return bool(self.names) and self.removed(text.encode()) != text.encode()

    def removed(self, data: bytes) -> bytes:
        for pattern in self._patterns:
            data = pattern.sub(lambda found: found[1] if found[2] else b"", data)
        return self._values.sub(b"redacted", data) if self.names else data


def _spellings(value: str) -> list[str]:
    plain = unquote(value)
    return [value, plain, html.escape(plain), quote(plain), quote(plain, ""), quote(value, "")]


def _any_of(texts: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(set(texts), key=len, reverse=True)))
