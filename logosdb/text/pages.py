"""One page's own content as Markdown or bare text, whole or in chunks."""

import posixpath
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple
from urllib.parse import quote

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert
from semantic_text_splitter import MarkdownSplitter, TextSplitter

from logosdb.dom.link_elements import base_url
from logosdb.dom.tree import Source
from logosdb.template.template import Template
from logosdb.text.clean_html import Cleaner, Section, restored
from logosdb.urls import resolve

_NOT_FOLLOWED = ("javascript:", "vbscript:", "data:", "blob:", "about:")
_ENDS_A_LINK = str.maketrans({sign: quote(sign) for sign in ' ()<>"\\|`'})


@dataclass(frozen=True, slots=True)
class Job:
    url: str
    source: Source
    files: Mapping[str, str] = field(default_factory=dict)
    """By `href`, the address of the file that is written for its target."""
    anchors: Set[str] = frozenset()
    """The fragments that other files link to."""


class Chunk(NamedTuple):
    fragment: str | None
    headings: list[str]
    text: str


def page_text(template: Template, plain: bool, job: Job) -> str:
    sections = _sections(template, plain, job)
    return _converted([html for section in sections for html in section.html], plain)


def page_chunks(template: Template, plain: bool, most: int, job: Job) -> list[Chunk]:
    """A chunk for each section; several for one that has over `most` characters."""
    splitter = TextSplitter(most) if plain else MarkdownSplitter(most)
    whole = _section_texts(_sections(template, plain, job), plain)
    return [it._replace(text=text) for it in whole for text in splitter.chunks(it.text)]


def _section_texts(sections: list[Section], plain: bool) -> Iterator[Chunk]:
    """A heading with nothing below it but the next one goes with that."""
    above: list[Section] = []
    waiting: list[str] = []
    for section in sections:
        if section.level:
            above = [*(it for it in above if it.level < section.level), section]
        if text := _converted(section.html, plain):
            waiting.append(text)
        is_bare = section.level and "\n" not in text and section is not sections[-1]
        if waiting and not is_bare:
            fragment = next((it.fragment for it in reversed(above) if it.fragment), None)
            yield Chunk(fragment, [it.heading for it in above], "\n\n".join(waiting))
            waiting = []


def file_address(file: str, start: str) -> str:
    """How the file `start` links to `file`."""
    return quote(posixpath.relpath("/" + file, "/" + posixpath.dirname(start)))


def safe_address(url: str) -> str:
    return url.translate(_ENDS_A_LINK)


def _sections(template: Template, plain: bool, job: Job) -> list[Section]:
    root = job.source.parse()
    if (body := root.css_first("body")) is None:
        return []
    base = base_url(root, job.url, job.source.encoding)

    @cache
    def address(href: str) -> str | None:
        url = job.files.get(href) or resolve(href, base, job.source.encoding)
        return None if not url or url.startswith(_NOT_FOLLOWED) else safe_address(url)

    marked = {node.mem_id for node, _ in template.marked(root)}
    return Cleaner(marked, address, job.anchors, plain).sections(body)


def _converted(html: list[str], plain: bool) -> str:
    options = ConversionOptions(
        output_format="plain" if plain else "markdown",
        bullets="-",
        compact_tables=True,
        extract_metadata=False,
        preprocessing=PreprocessingOptions(enabled=False),
    )
    return restored(convert("".join(html), options).content or "").strip("\n").rstrip()
