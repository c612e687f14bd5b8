"""Which class names and ids say what a node is, and will say so after the site's next build."""

import re
from functools import lru_cache

from logosdb.wrappers.nodes import Node

_STATE_WORDS = (
    "odd even first last active selected current alt hover open visible hidden featured new "
    "clearfix clear highlight"
)
_STATES = frozenset(_STATE_WORDS.split())
_LAYOUT = re.compile(
    r"(col|span|grid|pull|float|text|font|bg|flex|is|has|[mp][trblxy]?|[wh])[-_\d]"
)
_ADVERTS = frozenset({"ad", "ads", "advert", "advertisement", "sponsor", "sponsored", "promoted"})
_ASIDE_WORDS = (
    "related recommended recommendations suggested suggestions similar popular trending promo "
    "promos breadcrumb breadcrumbs crumbs footer sellers bestsellers recent recently"
)
_ASIDES = _ADVERTS | frozenset(_ASIDE_WORDS.split())
_ASIDE_TAGS = frozenset({"head", "nav", "footer", "aside", "select", "noscript"})
_HASHED = re.compile(r"(.*?[A-Za-z].*?[_-]+)([A-Za-z0-9]{4,})")
_NUMBERED = re.compile(r"(\D{3,})\d.*")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")


@lru_cache(maxsize=4096)
def words(name: str) -> frozenset[str]:
    return frozenset(word.lower() for word in _WORD.findall(name))


@lru_cache(maxsize=4096)
def class_strength(name: str) -> float:
    if name.lower() in _STATES or words(name) & {"odd", "even"}:
        return 0.6
    if _LAYOUT.match(name) or name.endswith(("first", "last")):
        return 0.9
    if _hashed_prefix(name):
        return 0.3
    return 1.5 if _NUMBERED.fullmatch(name) else 3.0


@lru_cache(maxsize=4096)
def stable_prefix(name: str) -> str | None:
    """`title_` for `title_x7Qp2`, and `post-` for `post-17`. None for a name that is all words."""
    numbered = _NUMBERED.fullmatch(name)
    return _hashed_prefix(name) or (numbered[1] if numbered else None)


def is_advert(name: str) -> bool:
    return bool(words(name) & _ADVERTS)


def is_aside(node: Node) -> bool:
    """Whether the node's tag or name says that it is beside the point of its page."""
    names = " ".join([*node.classes, node.attributes.get("id", "")])
    return node.tag in _ASIDE_TAGS or (node.tag not in ("body", "html") and is_aside_name(names))


def is_aside_name(name: str) -> bool:
    return bool(words(name) & _ASIDES)


def _hashed_prefix(name: str) -> str | None:
    found = _HASHED.fullmatch(name)
    if not found or re.fullmatch(r"[A-Za-z]?[a-z]+([A-Z][a-z]{2,})*\d?|[A-Z]+|\d+", found[2]):
        return None
    return found[1]
