"""What a crawl needs from a page's body. Worker processes import this, so it stays light."""

from hashlib import blake2b
from typing import NamedTuple

from logosdb.dom.link_headers import Headers
from logosdb.dom.links import parse_page
from logosdb.errors import PageLimitError
from logosdb.sources.browser.shells import is_shell
from logosdb.sources.facts import PageFacts, facts_of, targets
from logosdb.urls import host_of


class Survey(NamedTuple):
    body_digest: str
    links: list[str]
    hrefs_digest: str = ""
    is_shell: bool = False
    facts: PageFacts | None = None


def survey(body: bytes, url: str, content_type: str | None, headers: Headers = ()) -> Survey:
    try:
        parsed = parse_page(body, url, content_type, headers=headers)
    except PageLimitError:
        return Survey(_digest(body), [])  # The pipeline meets the same limit, and reports it.
    host = host_of(url)
    links = [target for target in targets(parsed) if target != url and host_of(target) == host]
    hrefs = "\n".join(link.href for link in parsed.links).encode(errors="replace")
    return Survey(
        _digest(body), links, _digest(hrefs), is_shell(body, content_type), facts_of(parsed)
    )


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()
