"""Short names for pages, to stand in menus.

Many sites give all their pages one title, so what their links call a page counts as well.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from textwrap import shorten
from urllib.parse import unquote

from logosdb.dom.permalinks import without_sign
from logosdb.sitebuilder.names import stem
from logosdb.store.graph.links import LinkText
from logosdb.store.graph.pages import StoredPage
from logosdb.template.titles import SEPARATOR, common_pieces, without

_LONGEST = 80
_MENU_PAGES = 3
_MENU_SHARE = 0.1
_LONGEST_MENU_ITEM = 40
_CROSS_REFERENCE = re.compile(r"\w+\.?\s(\d{1,3}|[A-Z]|[IVX]+)(\.\d+)*")  # "Chapter 5"
_SAYS_NOTHING = re.compile(
    r"\W*((click |see |read |learn )?(here|more|this( page| link)?)|link|next|prev(ious)?|up|top"
    r"|((go )?back|return)( to .*)?"
    r"|details|image|logo|pic|html?|page|untitled.*|(https?:|www\.).*|\S+\.\w{3,4}|.?)\W*",
    re.IGNORECASE,
)


def page_labels(
    pages: Sequence[StoredPage],
    texts: Sequence[LinkText],
    heading_of: Callable[[StoredPage], str | None],
) -> dict[int, str]:
    """The first of: its name in the old menus, its own title, any link's text, its heading."""
    called, titles = _link_names(texts, len(pages)), _own_titles(pages)
    labels = {}
    for page in pages:
        link = called.get(page.id)
        if page.level == 0:
            label = "Home"
        elif link and _is_menu_item(link):
            label = link.text
        elif page.id in titles:
            label = titles[page.id]
        else:
            label = (link and link.text) or heading_of(page) or _from_path(page.path)
        label = (
            label.capitalize() if label.islower() and label.replace(" ", "").isalpha() else label
        )
        # A frameset's main frame, or where a home page redirects to.
        labels[page.id] = "Welcome" if page.level and label.lower() == "home" else shortened(label)
    return labels


def _is_menu_item(link: LinkText) -> bool:
    if len(link.text) > _LONGEST_MENU_ITEM or _CROSS_REFERENCE.fullmatch(link.text):
        return False
    return link.sources >= _MENU_PAGES or link.text[0].isupper()


def site_title(title: str, pages: Sequence[StoredPage]) -> str:
    """Of the home page's title, the pieces that other titles share, else all of it."""
    common = common_pieces({page.title for page in pages if page.title})
    return shortened(without(title, set(SEPARATOR.split(title)) - common))


def heading_label(text: str) -> str:
    return shortened(without_sign(text))


def shortened(text: str) -> str:
    short = shorten(text, _LONGEST, placeholder=" …", break_on_hyphens=False)
    return text[:_LONGEST] if short == "…" else short


def _link_names(texts: Sequence[LinkText], pages: int) -> dict[int, LinkText]:
    """For each page, the commonest text among those that seldom lead elsewhere."""
    places = defaultdict(set)
    for link in texts:
        if link.sources >= _MENU_PAGES:
            places[link.target_id].add(link.fragment)
    # Some menus lead past the banner, to `page.html#main`.
    whole = [
        link
        for link in texts
        if not link.fragment
        or (places[link.target_id] == {link.fragment} and link.sources >= pages * _MENU_SHARE)
    ]
    uses: Counter[str] = Counter()
    for link in whole:
        uses[link.text] += link.sources
    names = {}
    for link in sorted(whole, key=lambda link: (link.sources, -len(link.text), link.text)):
        if link.sources >= uses[link.text] * 0.8 and not _SAYS_NOTHING.fullmatch(link.text):
            names[link.target_id] = link
    return names


def _own_titles(pages: Sequence[StoredPage]) -> dict[int, str]:
    """Titles that one page alone has, without the site's name at either end."""
    owners = defaultdict(list)
    for page in pages:
        if page.title and not _SAYS_NOTHING.fullmatch(page.title):
            owners[page.title].append(page.id)
    common = common_pieces(owners)
    return {ids[0]: without(title, common) for title, ids in owners.items() if len(ids) == 1}


def _from_path(path: str) -> str:
    steps = [step for step in stem(unquote(path)).split("/") if step not in ("", "index")]
    return readable(steps[-1]) if steps else "Home"


def readable(name: str) -> str:
    words = re.sub(r"[-_\s]+", " ", name).strip() or name
    return words[:1].upper() + words[1:]
