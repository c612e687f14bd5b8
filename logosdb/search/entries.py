"""What is indexed of a site: for each page, its passages' terms by where they stand."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple
from urllib.parse import unquote

import zstandard

from logosdb.dom.charsets import python_codec
from logosdb.dom.link_elements import base_url
from logosdb.dom.tree import Source
from logosdb.parallel import ordered_map
from logosdb.progress import Progress, reported
from logosdb.search.index import BREAK, Entry, Fields, Place, Vocabulary
from logosdb.search.passages import passages_of
from logosdb.search.terms import language_of, stems, words
from logosdb.spool import Spool
from logosdb.store.engine import Run
from logosdb.store.graph.pages import PageFinder, read_sources, without_content
from logosdb.store.graph.segments import read_categories
from logosdb.template.learner import learn_template
from logosdb.template.template import Template
from logosdb.template.titles import own_titles
from logosdb.urls import is_web, resolve, split_route

_MOST_LINK_TEXTS = 60
"""For one passage."""


class _Content(NamedTuple):
    language: str
    fields: Fields
    passages: bytes
    anchors: dict[str, int]
    """By name, the number of its passage."""
    linked_share: float


class _Reading(NamedTuple):
    content: _Content
    links: set[tuple[str, str]]
    """The URL and the text of each."""
    words: set[str]


@dataclass(frozen=True)
class SiteEntries:
    run: Run
    finder: PageFinder
    progress: Progress

    def read(self, vocabulary: Vocabulary) -> Iterator[Entry]:
        """Fills `vocabulary` too."""
        bare = without_content(self.run, self.finder.pages)
        pages = [page for page in self.finder.pages if page.id not in bare]
        reader = partial(_read, learn_template(self.run, pages))
        sources = ((page.url, source) for page, source in read_sources(self.run, pages))
        stage = f"Indexing {self.finder.site.name}"
        readings = reported(self.progress, stage, ordered_map(reader, sources), len(pages))
        page_at = cache(self.finder.get)
        called: dict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
        referrers: dict[int, set[int]] = defaultdict(set)
        with closing(Spool()) as spool:
            offsets = {}
            for page, reading in zip(pages, readings, strict=True):
                offsets[page.id] = spool.put(reading.content)
                vocabulary[reading.content.language].update(reading.words)
                for url, text in reading.links:
                    address, fragment = split_route(url)
                    if (target := page_at(address)) and target is not page:
                        called[target.id][fragment or "", text] += 1
                        referrers[target.id].add(page.id)
            titles = own_titles(self.finder.pages)
            categories = read_categories(self.run, self.finder.site.id)
            for page in self.finder.pages:
                content = spool.get(offsets[page.id]) if page.id in offsets else _EMPTY
                language, title = content.language, titles.get(page.id, "")
                vocabulary[language].update(set(words(title)))
                trail = self.finder.ancestors(page)
                above = [titles.get(it.id, "") for it in trail[1:]]
                yield Entry(
                    Place(
                        url=page.url,
                        path=page.path,
                        title=page.title,
                        trail=[it.title or it.path for it in trail],
                        ancestors=[it.path for it in trail],
                        categories=categories.get(page.id, []),
                        language=language,
                        above=_line(above, language),
                        referrers=len(referrers[page.id]),
                        linked_share=content.linked_share,
                    ),
                    content.fields._replace(
                        title=_line([title], language), links=_link_lines(called[page.id], content)
                    ),
                    content.passages,
                )


def _link_lines(called: Counter[tuple[str, str]], content: _Content) -> str:
    texts: dict[int, list[str]] = defaultdict(list)
    for (fragment, text), count in sorted(called.items(), key=lambda it: (-it[1], it[0])):
        number = content.anchors.get(fragment) or content.anchors.get(unquote(fragment), 0)
        texts[number] += [text] * min(count, 3)
    lines = range(max(texts, default=0) + 1)
    return "\n".join(_line(texts[it][:_MOST_LINK_TEXTS], content.language) for it in lines)


def _line(texts: list[str], language: str) -> str:
    """Each term stands between spaces, and each text ends with a `BREAK`."""
    return " " + "".join(f"{' '.join(stems(words(it), language))} {BREAK} " for it in texts)


def _packed(passages: list[tuple[str | None, str | None, str]]) -> bytes:
    return zstandard.compress(json.dumps(passages).encode())


_EMPTY = _Content(language_of(None), Fields(), _packed([(None, None, "")]), {}, 0)


def _read(template: Template, page: tuple[str, Source]) -> _Reading:
    url, source = page
    root, codec = source.parse(), python_codec(source.encoding)
    base = base_url(root, url, codec)
    for node, _ in template.marked(root):
        node.decompose(recursive=False)
    if (body := root.css_first("body")) is None:
        return _Reading(_EMPTY, set(), set())
    language, passages = language_of(root.attributes.get("lang")), passages_of(body)
    headings = [[it.heading] if it.heading and it.opens_section else [] for it in passages]
    bodies = [words(it.text) for it in passages]
    names = [[*heading, *it.defined] for heading, it in zip(headings, passages, strict=True)]
    fields = Fields(
        heading="\n".join(_line(heading, language) for heading in headings),
        defined="\n".join(_line(it.defined, language) for it in passages),
        stressed="\n".join(_line(it.stressed, language) for it in passages),
        body="\n".join(f" {' '.join(stems(found, language))} {BREAK} " for found in bodies),
        spelled="\n".join(_line(each, "") for each in names),
    )
    links = [link for it in passages for link in it.links]
    linked = sum(len(text) for _, text in links) / max(sum(len(it.text) for it in passages), 1)
    anchors = {name: n for n, it in reversed(list(enumerate(passages))) for name in it.anchors}
    shown = _packed([(it.fragment, it.heading, it.text) for it in passages])
    targets = ((resolve(href, base, codec), text) for href, text in set(links))
    return _Reading(
        _Content(language, fields, shown, anchors, min(linked, 1)),
        {(target, text) for target, text in targets if target and is_web(target)},
        {word for found in bodies for word in found},
    )
