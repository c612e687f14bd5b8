"""What a crawl needs from a page's body. Worker processes import this, so it stays light."""

import re
from hashlib import blake2b
from typing import NamedTuple

from logosdb.dom.links import ParsedPage, parse_page
from logosdb.errors import PageLimitError
from logosdb.sources.facts import PageFacts, facts_of
from logosdb.urls import host_of, is_web, without_credentials

_SHELL_TEXT = 60
_MOUNTED_SHELL_TEXT = 400
_MOUNT_POINT = "#root:empty, #app:empty, #__next:empty, #__nuxt:empty, app-root:empty"
_SPACE = re.compile(r"\s+")


class Survey(NamedTuple):
    body_digest: str
    links: list[str]
    hrefs_digest: str = ""
    is_shell: bool = False
    facts: PageFacts | None = None


def survey(body: bytes, url: str, content_type: str | None) -> Survey:
    try:
        parsed = parse_page(body, url, content_type)
    except PageLimitError:
        return Survey(_digest(body), [])  # The pipeline meets the same limit, and reports it.
    host = host_of(url)
    links = [
        without_credentials(target)
        for target in dict.fromkeys(link.url for link in parsed.links)
        if target and target != url and is_web(target) and host_of(target) == host
    ]
    hrefs = "\n".join(link.href for link in parsed.links).encode(errors="replace")
    is_shell = not links and _is_shell(parsed)
    return Survey(_digest(body), links, _digest(hrefs), is_shell, facts_of(parsed))


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()


def _is_shell(page: ParsedPage) -> bool:
    """Whether the page has scripts, and next to nothing to read without them."""
    body = page.root.css_first("body")
    if body is None or page.root.css_first("script") is None:
        return False
    most = _MOUNTED_SHELL_TEXT if body.css_first(_MOUNT_POINT) else _SHELL_TEXT
    body.strip_tags(["script", "style", "noscript"])
    return len(_SPACE.sub(" ", body.text()).strip()) < most
