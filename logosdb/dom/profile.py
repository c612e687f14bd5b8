"""What a page says about itself, and what else an audit needs, read in the ingest's one parse."""

import json
import re
from array import array
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterator
from itertools import filterfalse
from string import punctuation
from typing import NamedTuple, NoReturn, Self
from zlib import crc32

from selectolax.lexbor import LexborNode

from logosdb.urls import resolve

_LONGEST_VALUE = 2_000
_MOST_LISTED = 500
_MOST_CLAUSES = 400
_SHORTEST_CLAUSE = 12
_FEW_WORDS = 60
_NO_TARGET = re.compile(r"canonical|stylesheet|icon|pre(load|connect)|dns-prefetch")
_JSON_LD = "application/ld+json"
_LACKS_ALT = "img:not([alt], [aria-label], [aria-hidden=true], [role=presentation], [role=none])"
_CLAUSE_ENDS = bytes.maketrans(b".,", b"\n\n")
_MARKS = [mark.encode() for mark in "\u00a0\u200b¶©«»·•—–→←。、，"]
_CHARACTER = re.compile(rb"[\xe3-\xe9]..")  # U+3000 to U+9FFF in UTF-8
_GOES_ELSEWHERE = re.compile(r"\blocation(?:\.href)?\s*=[^=]|\blocation\.(?:replace|assign)\s*\(")
_WRAPPING = re.compile(r"^(?://|/\*)?\s*<!\[CDATA\[(?:\s*\*/)?|(?://|/\*) ?\]\]>(?: ?\*/)?$")


class Related(NamedTuple):
    """A `<link>` to another document."""

    rel: str
    href: str
    url: str
    hreflang: str


class Markup(NamedTuple):
    h1: int
    without_alt: list[str]
    """The `src` of each such image."""
    related: list[Related]
    json_ld_faults: list[tuple[str, int, int]]
    """Each with the place of its script among those of its type, and the line in that script."""
    redirects: bool
    """Whether it says next to nothing, and a script of it sets the location."""
    clauses: str
    """Checksums of its longest clauses, by which pages that may be copies are found."""

    def checksums(self) -> bytes:
        """An array of 32-bit numbers."""
        return b64decode(self.clauses)

    def packed(self) -> str:
        return json.dumps(self, separators=(",", ":"))

    @classmethod
    def unpacked(cls, text: str) -> Self:
        markup = cls._make(json.loads(text))
        return markup._replace(related=list(map(Related._make, markup.related)))


class Profile(NamedTuple):
    description: str | None
    canonical: str | None
    robots: str | None
    language: str | None
    word_count: int
    markup: Markup

    @property
    def is_noindex(self) -> bool:
        return not {"noindex", "none"}.isdisjoint(re.split(r"[\s,]+", self.robots or ""))


class Declarations:
    """The elements that a profile is read from. A selector costs a walk, so one finds them all."""

    def __init__(self, root: LexborNode) -> None:
        self.by_tag: dict[str | None, list[LexborNode]] = defaultdict(list)
        for node in root.css(f"meta[name], link[href], script, h1, {_LACKS_ALT}"):
            self.by_tag[node.tag].append(node)

    def contents(self, *names: str) -> list[str]:
        """Of the `meta` elements with those names."""
        found = (meta.attributes for meta in self.by_tag["meta"])
        return [it.get("content") or "" for it in found if (it["name"] or "").lower() in names]


def profile_of(root: LexborNode, declared: Declarations, base: str, codec: str) -> Profile:
    text = _text(root).encode(errors="replace")  # bytes are quicker to take apart
    words = _count_words(text)
    canonical = (
        link.attributes["href"] or ""
        for link in declared.by_tag["link"]
        if "canonical" in _value(link, "rel").lower().split()
    )
    robots = filter(None, map(_plain, declared.contents("robots")))
    return Profile(
        description=next(filter(None, map(_plain, declared.contents("description"))), None),
        canonical=next((resolve(href, base, codec) for href in canonical), None),
        robots=", ".join(robots).lower()[:_LONGEST_VALUE] or None,
        language=_value(root, "lang") or _value(root, "xml:lang") or None,
        word_count=words,
        markup=Markup(
            h1=len(declared.by_tag["h1"]),
            without_alt=[_value(image, "src") for image in declared.by_tag["img"][:_MOST_LISTED]],
            related=list(_related(declared.by_tag["link"], base, codec)),
            json_ld_faults=list(_json_ld_faults(declared.by_tag["script"]))[:_MOST_LISTED],
            redirects=words < _FEW_WORDS
            and root.css_first("a[href] ~ a[href], nav, li a") is None
            and any(_GOES_ELSEWHERE.search(it.text()) for it in root.css("script:not([src])")),
            clauses=_clauses(text),
        ),
    )


def _value(node: LexborNode, name: str) -> str:
    return _plain(node.attributes.get(name) or "")


def _plain(value: str) -> str:
    return " ".join(value[:_LONGEST_VALUE].split())


def _text(root: LexborNode) -> str:
    """The body's, a line for each node. Scripts are cut from it, as the tree must keep them."""
    if (body := root.css_first("body")) is None:
        return ""
    text, kept, start = body.text(separator="\n"), [], 0
    for node in body.css("script, style"):
        if (code := node.text(separator="\n").strip()) and (found := text.find(code, start)) >= 0:
            kept.append(text[start:found])
            start = found + len(code)
    return "".join([*kept, text[start:]])


def _count_words(text: bytes) -> int:
    """Chinese and Japanese have no spaces, so each of their characters counts."""
    words = text.translate(None, punctuation.encode()).split()
    unusual = list(filterfalse(bytes.isascii, words))
    text = b" ".join(unusual)
    for mark in _MARKS:
        text = text.replace(mark, b" ")
    text, characters = _CHARACTER.subn(b" ", text)
    return len(words) - len(unusual) + characters + len(text.split())


def _clauses(text: bytes) -> str:
    parts = dict.fromkeys(map(bytes.strip, text.translate(_CLAUSE_ENDS).split(b"\n")))
    longest = sorted(parts, key=len)[-_MOST_CLAUSES:]
    sums = array("I", (crc32(it) for it in longest if len(it) >= _SHORTEST_CLAUSE))
    return b64encode(sums).decode()


def _related(links: list[LexborNode], base: str, codec: str) -> Iterator[Related]:
    for link in links[:_MOST_LISTED]:
        rel, href = (_value(link, "rel") or _value(link, "rev")).lower(), _value(link, "href")
        if rel and not _NO_TARGET.search(rel) and (url := resolve(href, base, codec)):
            yield Related(rel, href, url.partition("#")[0], _value(link, "hreflang"))


def _json_ld_faults(scripts: list[LexborNode]) -> Iterator[tuple[str, int, int]]:
    typed = (it for it in scripts if (it.attributes.get("type") or "").lower() == _JSON_LD)
    for place, script in enumerate(typed):
        code = script.text()
        blank_lines = code[: len(code) - len(code.lstrip())].count("\n")
        try:
            code = _WRAPPING.sub("", code.strip())
            data = json.loads(code, parse_constant=_refuse, parse_int=float)
        except json.JSONDecodeError as error:
            yield f"no JSON: {error.msg.removesuffix(' at')}", place, blank_lines + error.lineno - 1
        except RecursionError:
            yield "nested too deeply", place, 0
        else:
            items = data if isinstance(data, list) else [data]
            if not all(isinstance(item, dict) for item in items):
                yield "neither an object nor a list of objects", place, 0
            elif any(item and "@context" not in item for item in items):
                yield "no @context", place, 0


def _refuse(constant: str) -> NoReturn:
    raise json.JSONDecodeError(f"{constant} is no value", "", 0)
