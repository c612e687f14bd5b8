"""What one page shows of the hierarchy. It needs the page alone, so pages are read side by side."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from selectolax.lexbor import LexborNode

from logosdb.dom.link_elements import LINK_SELECTOR, base_url, link_elements
from logosdb.dom.tree import Source, parse_html
from logosdb.hierarchy.logical.declarations import (
    Direction,
    breadcrumb_links,
    is_before_arrow,
    marked_directions,
    may_have_breadcrumb,
    structured_trail,
    worded_direction,
)
from logosdb.hierarchy.logical.lists import (
    Above,
    Headings,
    Nesting,
    item_around,
    line_led_by,
    pager_around,
)
from logosdb.store.graph.packed_bytes import pack, plain_values, unpack
from logosdb.template.template import Template
from logosdb.urls import resolve

if TYPE_CHECKING:  # the schema would double the time that a worker takes to start
    from logosdb_schema.hypertext import Region

_MOST_OF_A_KIND = 3
"""Further links from a page's text into parts of another say nothing new."""
_MOST_TURNS = 8
_SHARED_MENTIONS = 50_000


class Job(NamedTuple):
    page: int
    url: str
    source: Source
    targets: Mapping[int, int]
    """By the order of each link to a page, that page's id."""


class Mention(NamedTuple):
    """A link to another page."""

    target: int
    order: int
    in_content: bool
    direction: Direction | None
    loads: bool
    """A frame or a refresh."""
    fragment: str
    leads_line: bool
    in_list: bool
    under: int | None
    """The page under whose entry it stands in a nested list."""
    headings: Headings
    """Those without a page that stand between that entry and its own."""
    text: str


@dataclass(slots=True)
class Signs:
    regions: list[Region] = field(default_factory=list)
    """Of each link, in order."""
    mentions: list[Mention] = field(default_factory=list)
    declared: dict[Direction, int | str] = field(default_factory=dict)
    """A page's id, or a URL that may be a page's."""
    trail: list[int | str] = field(default_factory=list)
    """Its breadcrumb, from the top."""
    arrows: list[int] = field(default_factory=list)
    """Links that only look like a breadcrumb."""
    beside_pager: set[int] = field(default_factory=set)
    """The pages that it names beside its links to the next and the previous page."""


def packed_signs(template: Template, job: Job | str) -> str:
    """For `SharedSigns`. A text is what this gave for the same job before."""
    if isinstance(job, str):
        return job
    signs = read_signs(template, job)
    mentions = list(map(tuple, signs.mentions))
    rest = signs.declared, signs.trail, signs.arrows, signs.beside_pager
    return pack(pickle.dumps((signs.regions, mentions, *rest)))


class SharedSigns:
    """Unpacks signs so that what a menu repeats on many pages is in memory once."""

    def __init__(self) -> None:
        self._mention = lru_cache(maxsize=_SHARED_MENTIONS)(Mention._make)

    def unpacked(self, packed: str) -> Signs:
        regions, mentions, *rest = plain_values(unpack(packed))
        return Signs(list(map(sys.intern, regions)), list(map(self._mention, mentions)), *rest)  # type: ignore[arg-type]


def read_signs(template: Template, job: Job) -> Signs:
    html = job.source.html()
    root = parse_html(html)
    links = link_elements(root)
    keys = [link.mem_id for link in links]
    targets = {keys[order]: target for order, target in job.targets.items() if order < len(keys)}
    may_have_trail = may_have_breadcrumb(html)
    crumbs = breadcrumb_links(root) if may_have_trail else []
    structured = structured_trail(root) if may_have_trail else []
    regions = _regions(template, root, links) if links else {}
    regions.update((link.mem_id, "breadcrumb") for link in crumbs)
    signs = Signs([regions.get(key, "content") for key in keys])
    directions = _declare(signs, root, job.url, targets, crumbs, structured)
    _mention(signs, job, links, Nesting(targets), directions)
    _find_pagers(signs, links)
    return signs


def _find_pagers(signs: Signs, links: list[LexborNode]) -> None:
    """A pager of page names alone repeats too little to be learned as the template's."""
    turning = [m for m in signs.mentions if m.direction in ("next", "previous")][:_MOST_TURNS]
    in_pager: set[int] = set()
    for mention in turning:
        if links[mention.order].mem_id not in in_pager:
            in_pager.update(link.mem_id for link in pager_around(links[mention.order]))
    for place, mention in enumerate(signs.mentions if in_pager else []):
        if links[mention.order].mem_id in in_pager:
            signs.mentions[place] = mention._replace(in_content=False, leads_line=False)
            if mention.in_content:
                signs.regions[mention.order] = "navigation"
            if mention.direction not in ("next", "previous"):
                signs.beside_pager.add(mention.target)


def _regions(template: Template, root: LexborNode, links: list[LexborNode]) -> dict[int, Region]:
    around_links: set[int] = set()
    for link in links:
        above = link.parent
        while above is not None and above.mem_id not in around_links:
            around_links.add(above.mem_id)
            above = above.parent
    regions: dict[int, Region] = {}
    for node, region in template.marked(root, around_links):
        if node.is_element_node:
            regions |= {link.mem_id: region for link in node.css(LINK_SELECTOR)}
    return regions


def _declare(
    signs: Signs,
    root: LexborNode,
    url: str,
    targets: Mapping[int, int],
    crumbs: list[LexborNode],
    structured: list[str],
) -> dict[int, Direction]:
    base = cache(lambda: base_url(root, url))
    directions = {}
    for node, direction in marked_directions(root):
        directions[node.mem_id] = direction
        if direction not in signs.declared:
            href = node.attributes.get("href") or ""
            if target := targets.get(node.mem_id) or (node.tag == "link" and resolve(href, base())):
                signs.declared[direction] = target
    signs.trail = [*filter(None, (resolve(href, base()) for href in structured))] or [
        targets[link.mem_id]
        for link in crumbs
        if link.mem_id in targets and directions.get(link.mem_id, "up") == "up"
    ]
    return directions


def _mention(
    signs: Signs,
    job: Job,
    links: list[LexborNode],
    nesting: Nesting,
    directions: Mapping[int, Direction],
) -> None:
    parts: dict[int, int] = {}
    arrows_end = None
    for order, target in sorted(job.targets.items()):
        if target == job.page or order >= len(links):
            continue
        link, in_content = links[order], signs.regions[order] == "content"
        fragment = (link.attrs.get("href") or "").partition("#")[2]
        if fragment and in_content:
            parts[target] = parts.get(target, 0) + 1
            if parts[target] > _MOST_OF_A_KIND:
                continue
        text = link.text()[:200].strip()
        direction = directions.get(link.mem_id) or worded_direction(text)
        line = line_led_by(link)
        item = item_around(line)
        under, headings = Above()
        if item is not None:
            under, headings = nesting.above_item(item)
        elif line is not None and signs.regions[order] in ("navigation", "sidebar"):
            under, headings = nesting.above_line(line)
        signs.mentions.append(
            Mention(
                target,
                order,
                in_content,
                direction,
                link.tag not in ("a", "area"),
                fragment,
                line is not None,
                item is not None,
                under,
                headings,
                text,
            )
        )
        if (arrows_end is None or order - arrows_end <= 2) and is_before_arrow(link):
            signs.arrows.append(target)
            arrows_end = order
            signs.regions[order] = "content" if in_content else "breadcrumb"
