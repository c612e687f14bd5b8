"""All that an ingest takes from a page's bytes. Worker processes import this, so it stays light."""

import pickle
from collections.abc import Iterable
from typing import NamedTuple

from logosdb.dom.link_headers import Headers
from logosdb.dom.links import ParsedPage, parse_page
from logosdb.dom.loads import Load, loads_of
from logosdb.dom.profile import Markup, Profile
from logosdb.errors import PageLimitError
from logosdb.store.graph.packed_bytes import digest_of, pack, plain_values, unpack
from logosdb.urls import is_web, resolve, split_route, without_credentials, without_fragment


class Unparsed(NamedTuple):
    body: bytes
    base: str
    content_type: str | None
    path: str | None
    headers: Headers = ()

    def digest(self) -> str:
        return digest_of(*self)


class LoadedFile(NamedTuple):
    tag: str
    href: str
    is_stylesheet: bool
    url: str


class PageFacts(NamedTuple):
    title: str | None
    encoding: str
    is_xml: bool
    data: str
    tags: int
    """The nodes of its tree."""
    profile: Profile
    fragments: set[str]
    link_count: int
    links: bytes
    """A pickled list with the fields of each `Link`. It is not needed until all pages are known."""
    files: bytes
    """The same for each `LoadedFile`."""
    memo: str | None = None
    """All of this but `data`, for the next ingest."""


def unpickled_files(files: bytes) -> list[LoadedFile]:
    return list(map(LoadedFile._make, plain_values(files)))


def facts_of(page: ParsedPage) -> PageFacts:
    source = page.source
    return PageFacts(
        title=page.title,
        encoding=source.encoding,
        is_xml=source.is_xml,
        data=pack(source.body),
        tags=page.nodes,
        profile=page.profile,
        fragments=page.fragments,
        link_count=len(page.links),
        links=pickle.dumps(list(map(tuple, page.links))),
        files=pickle.dumps(list(map(tuple, page_files(page)))),
    )


def page_files(page: ParsedPage) -> list[LoadedFile]:
    return loaded_files(loads_of(page.root), page.base)


def loaded_files(loads: Iterable[Load], base: str) -> list[LoadedFile]:
    """Those that are on the web."""
    urls = ((load, resolve(load.href, base)) for load in loads)
    return [
        LoadedFile(*load, without_credentials(without_fragment(url)))
        for load, url in urls
        if url and is_web(url)
    ]


def targets(page: ParsedPage) -> list[str]:
    """The web URLs that a page links to, each once, with the routes that its links name."""
    urls = dict.fromkeys(link.url for link in page.links)
    if page.profile.canonical:  # or nothing could tell that it is missing
        urls[page.profile.canonical.partition("#")[0]] = None
    routes = dict.fromkeys(
        split_route(f"{link.url}#{link.fragment}")[0]
        for link in page.links
        if link.fragment and link.fragment[0] in "/!"
    )
    return [without_credentials(url) for url in urls | routes if url and is_web(url)]


def read_facts(page: Unparsed | PageFacts | str) -> PageFacts | str:
    """A text, given or returned, says why the document is no page."""
    if not isinstance(page, Unparsed):
        return page
    try:
        facts = facts_of(parse_page(*page))
    except PageLimitError as error:
        return str(error)
    profile = (*facts.profile[:-1], facts.profile.markup.packed())
    values = facts._asdict() | {"data": None, "profile": profile}
    return facts._replace(memo=f"{page.digest()}:{pack(pickle.dumps(values))}")


def recalled_facts(memo: str, data: str) -> PageFacts:
    values = plain_values(unpack(memo.partition(":")[2]))
    *declared, markup = values["profile"]
    profile = Profile._make([*declared, Markup.unpacked(markup)])
    return PageFacts(**values | {"data": data, "profile": profile, "memo": memo})
