"""A map from old addresses to new ones, as web servers read it.

Paths come from pages, so every character that a format gives a meaning is escaped.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes, urlsplit

from logosdb.errors import LogosError, warn
from logosdb.row_text import csv_lines
from logosdb.urls import without_index_file

_PLAIN = re.compile(r"[\w/.~-]*", re.ASCII)


class Redirect(NamedTuple):
    """Both are a URL's path, with its query and its route."""

    old: str
    new: str


class _Rule(NamedTuple):
    path: str
    query: str | None
    """None for any, which is then passed on."""
    target: str


def redirect_map(redirects: Iterable[Redirect], format: str) -> str:
    spelled = {
        old: without_index_file(redirect.new)
        for redirect in sorted(redirects)
        for old in (without_index_file(redirect.old), redirect.old)
    }
    if format == "csv":
        rows = ({"old": old, "new": new} for old, new in spelled.items())
        lines: Iterable[str] = csv_lines(rows, ("old", "new"))
    elif format in _WRITERS:
        lines = _WRITERS[format](_rules(spelled))
    else:
        raise LogosError(f"Redirects have no format {format!r}. Use {', '.join(_WRITERS)} or csv.")
    return "".join(f"{line}\n" for line in lines)


def _rules(redirects: dict[str, str]) -> list[_Rule]:
    if routes := [old for old in redirects if "#" in old]:
        warn(
            f"{len(routes):,} old address(es), such as {routes[0]!r}, are left out: a server never"
            " sees what follows the #. The csv format lists them."
        )
    rules = {}
    for old, new in redirects.items():
        path, _, query = old.partition("?")
        is_same_file = unquote_to_bytes(urlsplit(new).path) == unquote_to_bytes(path)
        if "#" not in old and old != new.partition("#")[0]:
            target = quote(new, safe="/%?&=#+,")
            rule = _Rule(path, query if query or is_same_file else None, target)
            rules[unquote_to_bytes(path), query] = rule
    # The first rule that fits is taken.
    return sorted(rules.values(), key=lambda rule: rule.query is None)


def _netlify(rules: list[_Rule]) -> Iterator[str]:
    for path, query, target in rules:
        pairs = [quote(pair, safe="%=+") for pair in query.split("&")] if query else []
        # Netlify passes over a last slash, and cannot ask for an empty query: both would loop.
        is_loop = not query and path.rstrip("/") == urlsplit(target).path.rstrip("/")
        if is_loop or not all("=" in pair[1:] for pair in pairs):
            if target.rstrip("/") != path.rstrip("/"):
                warn(f"Netlify has no rule for the redirect from {path!r} to {target!r}.")
            continue
        # A file that still exists, such as the one behind a query, hides a rule with no `!`.
        yield " ".join([quote(path, safe="/%+,&="), *pairs, target, "301!" if query else "301"])


def _nginx(rules: list[_Rule]) -> Iterator[str]:
    for path, query, target in rules:
        if query is not None:
            asked = _pattern((f"{path}?{query}" if query else path).encode())
            yield f'if ($request_uri ~ "{asked}") {{ return 301 "{target}"; }}'
            continue
        place = f"= {path}" if _PLAIN.fullmatch(path) else f'~ "{_pattern(unquote_to_bytes(path))}"'
        passed = "" if "?" in target or "#" in target else "$is_args$args"
        yield f'location {place} {{ return 301 "{target}{passed}"; }}'


def _apache(rules: list[_Rule]) -> Iterator[str]:
    """`Redirect` would also take every path below, and cannot read a query."""
    yield "RewriteEngine On"
    for path, query, target in rules:
        yield f"RewriteCond %{{REQUEST_URI}} {_pattern(unquote_to_bytes(path))}"
        if query is not None:
            yield f"RewriteCond %{{QUERY_STRING}} {_pattern(query.encode())}"
        escaped = target.replace("%", r"\%")
        yield f"RewriteRule ^ {escaped} [R=301,NE,L{',QSD' * bool(query and '?' not in target)}]"


def _pattern(text: bytes) -> str:
    """A regular expression for just these bytes, with no space or quote in it."""
    escaped = re.sub(rb"[^\w/.~=-]", lambda found: rb"\x%02x" % found[0][0], text)
    return "^" + escaped.decode().replace(".", r"\.") + "$"


_WRITERS: dict[str, Callable[[list[_Rule]], Iterator[str]]] = {
    "netlify": _netlify,
    "nginx": _nginx,
    "apache": _apache,
}
