"""The files that pages load, for a site that was stored without them."""

from collections.abc import Iterator
from functools import cache

from logosdb.audit.subject import Subject
from logosdb.dom.link_elements import base_url
from logosdb.dom.loads import loads_of
from logosdb.store.graph.link_survey import FIRST_LOAD_ORDER, FaultyLink
from logosdb.store.graph.pages import read_sources
from logosdb.urls import resolve
from logosdb_schema.findings import Check

_ADVICE = "what pages load is not stored; ingest the site again"


def unstored_loads(subject: Subject) -> Iterator[FaultyLink]:
    """A folder that is still there tells whether each exists. Else none can be judged."""
    if subject.survey.has_loads or not subject.is_stored_bare:
        return
    check: Check = "missing-resource" if subject.folder else "not-judged"
    is_found = cache(subject.lacks_file if subject.folder else subject.scope.__contains__)
    for page, source in read_sources(subject.run, (page for page, _ in subject.profiled)):
        root = source.parse()
        base = base_url(root, page.url)
        for place, (tag, href, _) in enumerate(loads_of(root)):
            if (url := (resolve(href, base) or "").partition("#")[0]) and is_found(url):
                detail = f"no such file; named in <{tag}>" if subject.folder else _ADVICE
                is_shared = tag in ("link", "script")
                yield FaultyLink(
                    check, page, FIRST_LOAD_ORDER - place, url, detail, href, is_shared
                )
