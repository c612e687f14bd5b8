"""llms.txt, which lists a site's pages for language models, and llms-full.txt, which holds them."""

from collections.abc import Iterator, Mapping, Sequence

from logosdb.dom.tree import Source
from logosdb.store.graph.pages import StoredPage
from logosdb.text.clean_html import escaped
from logosdb.text.pages import file_address

INDEX, FULL = "llms.txt", "llms-full.txt"


def description_of(source: Source) -> str:
    meta = source.parse().css_first('meta[name="description" i]')
    return escaped((meta and meta.attrs.get("content")) or "")


def index(
    pages: Sequence[StoredPage], files: Mapping[int, str], descriptions: Mapping[int, str]
) -> str:
    """`pages` are in reading order. Each branch below the first is a section.

    The lists are flat, as the format's readers expect. Pages that the root does not reach go in
    the section that the format calls optional.
    """
    top = pages[0]
    parents = {page.parent_id for page in pages}
    sections: dict[int | str, list[StoredPage]] = {"Pages": []}
    section_of: dict[int | None, int | str] = {}
    for page in pages:
        if page is not top and page.level is None:
            key: int | str = "Optional"
        elif page is not top and page.id in parents:
            key = section_of[page.id] = section_of.get(page.parent_id, page.id)
        else:
            key = section_of.get(page.parent_id, "Pages")
        sections.setdefault(key, []).append(page)

    def lines() -> Iterator[str]:
        yield f"# {_name(top)}"
        if summary := descriptions[top.id]:
            yield f"\n> {summary}"
        for key, listed in sections.items():
            yield f"\n## {key if isinstance(key, str) else _name(listed[0])}\n"
            for page in listed:
                note = descriptions[page.id]
                link = f"- [{_name(page)}]({file_address(files[page.id], INDEX)})"
                yield f"{link}: {note}" if note and note != summary else link

    return "\n".join(lines()) + "\n"


def full_entry(page: StoredPage, text: str) -> str:
    """A page in llms-full.txt: under a heading, with its URL."""
    first, _, rest = text.partition("\n")
    heading, body = (first, rest) if first.startswith("# ") else (f"# {_name(page)}", text)
    return f"{heading}\n\nSource: <{page.url}>\n\n{body.lstrip(chr(10))}".rstrip() + "\n"


def _name(page: StoredPage) -> str:
    return escaped(page.title or page.path or page.url)
