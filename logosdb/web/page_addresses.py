"""Where a stored page's links lead and where its files are, as the graph has resolved them."""

from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import unquote, urlencode

import logosdb
from logosdb.urls import is_web, resolve, without_fragment

_LOADS = """MATCH (:Site {name: $site})-[:HAS_PAGE]->(p:Page) WHERE p.path = $path WITH p
OPTIONAL MATCH (p)-[l:LOADS]->(u:Url) WHERE l.via IS NULL
RETURN p.url AS page, l.href AS href, u.url AS url"""
_NOWHERE = "data:,"


class Target(NamedTuple):
    url: str
    fragment: str | None = None


@dataclass
class Addresses:
    site: str = ""
    version: str = ""
    """In each file's address, so that browsers can keep files until the database changes."""
    base: str | None = None
    links: dict[str, Target] = field(default_factory=dict)
    """By the address as the page has it, as are the `files`."""
    files: dict[str, Target] = field(default_factory=dict)

    def file(self, href: str, absolute: str | None = None) -> str:
        """Where this server has it."""
        known = self.files.get(href)
        url = known.url if known else absolute or resolve(href, self.base)
        if not (url and is_web(url)):
            return _NOWHERE
        query = {"site": self.site, "url": without_fragment(url), "v": self.version}
        return f"/api/private/file?{urlencode(query, errors='replace')}"

    def names(self, href: str, absolute: str | None = None) -> set[str]:
        """All that a finding may call it, percent-decoded."""
        absolute = absolute or resolve(href, self.base) or href
        names = {href.strip(), absolute, without_fragment(absolute)}
        if target := self.links.get(href) or self.files.get(href):
            names |= {target.url, f"{target.url}#{target.fragment or ''}"}
        return set(map(unquote, names))


def addresses_of(db: logosdb.Database, site: str, path: str) -> Addresses:
    version = sha256(str(db.version()).encode()).hexdigest()[:8]
    loads = db.query(_LOADS, {"site": site, "path": path})
    addresses = Addresses(site, version, loads[0]["page"] if loads else None)
    addresses.files = {row["href"]: Target(row["url"]) for row in loads if row["url"]}
    for link in db.site(site).links(source=path):
        addresses.links[link["href"]] = Target(link["target"], link["fragment"])
    return addresses
