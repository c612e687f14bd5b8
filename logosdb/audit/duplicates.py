"""Pages that repeat another's title, description or content."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import partial
from hashlib import sha256
from itertools import compress
from typing import TypeVar
from zlib import crc32

from logosdb.audit.faults import Fault, nearest_first
from logosdb.audit.subject import Subject
from logosdb.dom.tree import Element, Source, Text
from logosdb.parallel import ordered_map
from logosdb.store.graph.pages import StoredPage, read_sources
from logosdb.template.template import Template
from logosdb_schema.findings import Check

T = TypeVar("T")

_SUBSTANTIAL = 100
"""Less text than this, such as "To be announced", does not make pages copies by itself."""
_FEW_CLAUSES = 3
_LEAST_SHINGLES = 40
_SKETCH = 128
_NEARLY = 0.8
"""The share of their runs of three words that two pages have in common."""
_MOST_RIVALS = 50


def titles(subject: Subject) -> Iterator[Fault]:
    """A page in a frame shows its title to nobody, and a translation may keep it."""
    titled = (
        (page, (page.title, profile and profile.language))
        for page in subject.indexed
        for profile in [subject.profiles.get(page.id)]
        if page.title and page.id not in subject.survey.in_frames
    )
    for same in _repeated(titled):
        pages = [it for it in same if it.depth is not None or not subject.is_empty(it)]
        if len(pages) > 1:
            yield _group("duplicate-title", pages, pages[0].title or "")


def descriptions(subject: Subject) -> Iterator[Fault]:
    for pages in _repeated((page, it.description) for page, it in subject.shown if it.description):
        yield _group(
            "duplicate-description", pages, subject.profiles[pages[0].id].description or ""
        )


def contents(subject: Subject, template: Template) -> Iterator[Fault]:
    def signed(pages: list[StoredPage], sign: Callable[[Source], T]) -> dict[StoredPage, T]:
        signs = ordered_map(sign, (source for _, source in read_sources(subject.run, pages)))
        found: dict[StoredPage, T] = {}
        for page, each in zip(pages, signs, strict=True):
            subject.progress(f"Comparing the pages of {subject.site.name}", len(found), len(pages))
            found[page] = each
        return found

    texts = signed(_suspects(subject), partial(_text_signs, template))
    alike = [page for same in _repeated((p, it[0]) for p, it in texts.items()) for page in same]
    for copies in _repeated(signed(alike, partial(_content_digest, template)).items()):
        yield _group("duplicate-page", copies, "the same content")
        for page in copies[1:]:
            del texts[page]
    for pages in _near({page: sketch for page, (_, sketch) in texts.items() if sketch}):
        yield _group("near-duplicate", pages, "nearly the same text")


def _suspects(subject: Subject) -> list[StoredPage]:
    """Most pages are cleared unparsed, by the clauses that no other has."""
    clauses = [subject.profiles[page.id].markup.checksums() for page in subject.indexed]

    def is_suspect(counts: list[int]) -> bool:
        shared = sum(1 < count <= max(2, len(clauses) / 2) for count in counts)
        return counts.count(1) <= max(_FEW_CLAUSES, shared)

    return list(compress(subject.indexed, map(is_suspect, _frequencies(clauses))))


def _frequencies(checksums: Collection[bytes]) -> Iterator[list[int]]:
    """For each array, how often each of its numbers occurs in all. A `Counter` would take GBs."""
    import numpy as np  # not in the workers

    every = np.sort(np.frombuffer(b"".join(checksums), np.uint32))
    for own in (np.frombuffer(each, np.uint32) for each in checksums):
        yield (every.searchsorted(own, "right") - every.searchsorted(own, "left")).tolist()


def _text_signs(template: Template, source: Source) -> tuple[bytes, bytes]:
    """A digest of its own text, and a sketch: the least checksums of its runs of three words."""
    text = template.own_text(source).encode(errors="replace")
    words = text.lower().split()
    runs = set(map(crc32, map(b" ".join, zip(words, words[1:], words[2:], strict=False))))
    sketch = sorted(runs)[:_SKETCH] if len(runs) >= _LEAST_SHINGLES else []
    return sha256(text).digest(), array("I", sketch).tobytes()


def _near(sketches: dict[StoredPage, bytes]) -> Iterator[list[StoredPage]]:
    """Each page joins the first page before it that it resembles."""
    groups: list[list[StoredPage]] = []
    with_run: dict[int, list[int]] = defaultdict(list)
    pages = nearest_first(sketches)
    for page, counts in zip(pages, _frequencies([sketches[it] for it in pages]), strict=True):
        runs = array("I", sketches[page])
        own = set(runs)
        shared = [run for run, count in zip(runs, counts, strict=True) if count > 1]
        rivals = Counter(place for run in shared for place in with_run[run][-_MOST_RIVALS:])
        for place, _ in rivals.most_common(3):
            other = set(array("I", sketches[groups[place][0]]))
            sample = sorted(own | other)[:_SKETCH]
            if len((own & other).intersection(sample)) >= _NEARLY * len(sample):
                groups[place].append(page)
                break
        else:
            for run in shared:
                with_run[run].append(len(groups))
            groups.append([page])
    return (group for group in groups if len(group) > 1)


def _content_digest(template: Template, source: Source) -> bytes:
    return sha256(_content(template, source).encode(errors="replace")).digest()


def _content(template: Template, source: Source) -> str:
    """Text, and what is embedded: the pages of a gallery differ in an image alone."""
    parts = template.split(source)
    nodes = list(parts.own_nodes())
    text = " ".join("".join(node.text for node in nodes if isinstance(node, Text)).split())
    if len(text) < _SUBSTANTIAL:
        return " ".join(source.html().split())
    shown = (node for node in parts.tree.walk() if isinstance(node, Element))
    own = set(nodes)
    embedded = (
        (node.attributes.get("src") or node.attributes.get("data") or "").lstrip("./")
        for node in shown
        if node in own or node.tag == "iframe"
    )
    return "\n".join([text, *filter(None, embedded)])


def _repeated(keyed: Iterable[tuple[StoredPage, Hashable]]) -> list[list[StoredPage]]:
    groups = defaultdict(list)
    for page, key in keyed:
        groups[key].append(page)
    return [nearest_first(pages) for pages in groups.values() if len(pages) > 1]


def _group(check: Check, pages: list[StoredPage], detail: str) -> Fault:
    return Fault(check, pages, pages[1].url, len(pages), detail)
