"""`--include` and `--exclude`."""

import re
from collections.abc import Sequence
from fnmatch import translate
from urllib.parse import unquote

from logosdb.sources.crawl.start_url import target_of
from logosdb.sources.documents import EXCLUDED
from logosdb.urls import is_web

NOT_INCLUDED = "not matched by --include"


class Pattern:
    """Text to find in a URL's path and query. `*` is any text, `^` the start and `$` the end."""

    def __init__(self, flag: str, text: str) -> None:
        self.name = f"{flag} {text!r}"
        self.was_matched = False
        self._is_whole_url = is_web(text.removeprefix("^"))
        glob = text[1:] if text.startswith("^") else f"*{text}"
        glob = glob[:-1] if glob.endswith("$") else f"{glob}*"
        # fnmatch makes expressions that cannot backtrack without end.
        self._regex = re.compile(translate(re.sub(r"[?\[]", r"[\g<0>]", glob)))

    def matches(self, url: str) -> bool:
        text = url if self._is_whole_url else target_of(url)
        found = bool(self._regex.match(text) or self._regex.match(unquote(text)))
        self.was_matched |= found
        return found


class Patterns:
    def __init__(self, include: Sequence[str], exclude: Sequence[str]) -> None:
        self._include = [Pattern("--include", text) for text in include]
        self._exclude = [Pattern("--exclude", text) for text in exclude]

    def refusal(self, url: str) -> str | None:
        included = [pattern.matches(url) for pattern in self._include]
        if self.excludes(url):
            return EXCLUDED
        return NOT_INCLUDED if included and not any(included) else None

    def excludes(self, url: str) -> bool:
        return any([pattern.matches(url) for pattern in self._exclude])  # noqa: C419

    def unmatched(self) -> list[str]:
        return [each.name for each in (*self._include, *self._exclude) if not each.was_matched]
