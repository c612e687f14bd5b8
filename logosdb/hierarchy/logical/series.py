"""Pages 2, 3, ... of a list."""

import re
from collections.abc import Iterable, Mapping

from logosdb.hierarchy.logical.names import steps_of
from logosdb.hierarchy.logical.signs import Mention, Signs
from logosdb.store.graph.pages import StoredPage

_PAGE = r"(?:\w*page\w*|pg?|seite|pagina|strona)"
_IN_QUERY = re.compile(rf"(?<=[?&])(?P<word>{_PAGE}|start|offset|from|skip)=(?P<number>\d+)(?:&|$)")
_IN_PATH = re.compile(
    r"(?:(?:^|[-_/])(?P<word>page|pg?|seite|pagina|strona))?[-_/]?(?P<number>\d{1,6})"
    r"(?:/index\.\w+|\.\w+|/)?(?=\?|$)"
)
_PAGER_TEXT = re.compile(
    r"\W*(?:(?:page )?\d*|(?:next|older|newer|last|more|load more)(?: \w+)?)\W*", re.IGNORECASE
)

Steps = tuple[str, ...]


def first_pages(
    pages: Mapping[int, StoredPage], signs: Mapping[int, Signs], nearest_first: Iterable[int]
) -> dict[int, tuple[int, int]]:
    """For each further page of a list, the list's first page and its own number.

    A pager leads to it, and its path is the first page's with a number. `chapter-2.html` is no such
    page, as there is no `chapter.html` whose pager leads there.
    """
    numbered = {key: found for key, page in pages.items() if (found := _numbered(page.path))}
    # `intro2.html` may be a chapter that follows `intro.html`. Then some page names it.
    for mention in (each for shown in signs.values() for each in shown.mentions):
        if mention.target in numbered and not (numbered[mention.target][2] or _turns(mention)):
            del numbered[mention.target]
    further: dict[int, tuple[int, int]] = {}
    for first in nearest_first if numbered else ():
        if first in further:
            continue
        own = numbered.get(first)
        steps = own[0] if own and own[2] else steps_of(pages[first].path)
        pending = [first]
        while pending:
            page = pending.pop()
            for target in (
                it.target for it in signs[page].mentions if it.target in numbered and _turns(it)
            ):
                its_steps, number, is_named = numbered[target]
                is_next = is_named or number > 1  # after `guide/` comes `guide/1.html`, a chapter
                if its_steps == steps and is_next and target != first and target not in further:
                    further[target] = first, number
                    pending.append(target)
    return further


def _turns(mention: Mention) -> bool:
    return mention.direction in ("next", "previous") or bool(_PAGER_TEXT.fullmatch(mention.text))


def _numbered(path: str) -> tuple[Steps, int, bool] | None:
    """The path without its page's number, the number, and whether a word says that it is one."""
    path = path.lower()
    found = _IN_QUERY.search(path) or _IN_PATH.search(path)
    if found is None:
        return None
    rest = (path[: found.start()] + path[found.end() :]).rstrip("?&")
    return steps_of(rest), int(found["number"][:9]), bool(found["word"])
