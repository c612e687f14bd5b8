"""A site's own content as text: rows, or a folder of files."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from logosdb.errors import LogosError
from logosdb.operations.context import Context, Names
from logosdb.parallel import ordered_map
from logosdb.progress import reported
from logosdb.store.engine import Run
from logosdb.store.graph.links import read_links, read_target_anchors
from logosdb.store.graph.pages import PageFinder, StoredPage, read_sources
from logosdb.store.graph.private_pages import private_pages
from logosdb.template.learner import learn_template
from logosdb.text import llms_txt
from logosdb.text.pages import Job, file_address, page_chunks, page_text
from logosdb.urls import Scope
from logosdb_schema.text import TextRow, TextSummary

T = TypeVar("T")


def text(
    context: Context,
    name: str,
    pages: Names | None,
    under: str | None,
    plain: bool,
    chunks: int | None,
) -> list[TextRow]:
    if chunks is not None and chunks < 1:
        raise LogosError(f"A chunk cannot have at most {chunks} characters. Give 1 or more.")

    def rows(finder: PageFinder) -> Iterator[TextRow]:
        chosen = _chosen(finder, pages, under)
        template = learn_template(context.run, finder.pages)
        jobs = _jobs(context.run, chosen)
        if chunks is None:
            for page, whole in _each(context, partial(page_text, template, plain), chosen, jobs):
                yield _row(finder, page, whole)
            return
        cut = partial(page_chunks, template, plain, min(chunks, 2**31))
        for page, found in _each(context, cut, chosen, jobs):
            for chunk in found:
                row = _row(finder, page, chunk.text)
                # A route's URL has a fragment already.
                if chunk.fragment and "#" not in page.url:
                    row["url"] += f"#{chunk.fragment}"
                row["headings"] = chunk.headings
                yield row

    return context.read(name, lambda finder: list(rows(finder)))


def write_text(
    context: Context,
    name: str,
    folder: str | os.PathLike[str],
    pages: Names | None,
    under: str | None,
    plain: bool,
    with_llms_txt: bool,
) -> TextSummary:
    from logosdb.sitebuilder.folder import OutputFolder

    try:
        with tempfile.TemporaryDirectory() as staging:
            # Under a name of its own, so that `build` and `text` leave each other's folders alone.
            output = OutputFolder(Path(folder), f"{name} as text", Path(staging), force=None)
            with context.store.reading([name]):
                finder = context.finder(name)
                chosen = _chosen(finder, pages, under)
                private = private_pages(context.run, chosen)
                chosen = [page for page in chosen if page.id not in private]
                for file, content in _files(context, finder, chosen, plain, with_llms_txt):
                    output.add(file, content.encode())
            written, removed, unchanged = output.commit()
    except OSError as error:
        raise LogosError(
            f"Cannot write into {folder}: {error.strerror or error}. Fix that, and run it again."
        ) from error
    return TextSummary(
        site=name,
        folder=os.fspath(folder),
        pages=len(chosen),
        written=written,
        removed=removed,
        unchanged=unchanged,
    )


def _chosen(finder: PageFinder, pages: Names | None, under: str | None) -> list[StoredPage]:
    """Named pages as given; others in reading order, and last those that no link reaches."""
    if pages is not None:
        if under is not None:
            raise LogosError("Name pages, or a subtree with --under, but not both.")
        return finder.named(pages)
    if under is not None:
        return finder.subtree(finder.find(under))
    return sorted(finder.pages, key=lambda page: (page.level is None, page.kernel_pre or 0))


def _jobs(run: Run, pages: Sequence[StoredPage]) -> Iterator[Job]:
    return (Job(page.url, source) for page, source in read_sources(run, pages))


def _each(
    context: Context, work: Callable[[Job], T], pages: Sequence[StoredPage], jobs: Iterable[Job]
) -> Iterator[tuple[StoredPage, T]]:
    results = reported(context.progress, "Converting pages", ordered_map(work, jobs), len(pages))
    return zip(pages, results, strict=True)


def _row(finder: PageFinder, page: StoredPage, text: str) -> TextRow:
    site, trail = finder.site.name, [it.title or it.path for it in finder.ancestors(page)]
    return TextRow(
        site=site, url=page.url, path=page.path, title=page.title, trail=trail, text=text
    )


def _files(
    context: Context, finder: PageFinder, pages: list[StoredPage], plain: bool, with_llms_txt: bool
) -> Iterator[tuple[str, str]]:
    """Each file's name and content."""
    run = context.run
    names = _file_names(finder, ".txt" if plain else ".md")
    files = {page.id: names[page.id] for page in pages}
    convert = partial(page_text, learn_template(run, finder.pages), plain)
    jobs = _jobs(run, pages) if plain else _linked_jobs(run, pages, files)
    for page, content in _each(context, convert, pages, jobs):
        yield files[page.id], content + "\n"
    if with_llms_txt and pages:
        notes = {it.id: llms_txt.description_of(source) for it, source in read_sources(run, pages)}
        yield llms_txt.INDEX, llms_txt.index(pages, files, notes)
        # Converted again, as this file is read alone, and its links must be URLs.
        texts = _each(context, convert, pages, _jobs(run, pages))
        yield llms_txt.FULL, "\n".join(llms_txt.full_entry(*each) for each in texts)


def _file_names(finder: PageFinder, suffix: str) -> dict[int, str]:
    """Of all pages, so that a page's name does not depend on which are written."""
    from logosdb.sitebuilder.names import FileNames, preferred_name, stem

    scope = Scope(finder.site.scope)
    wishes = {page: stem(preferred_name(page, scope)) + suffix for page in finder.pages}
    names = FileNames(wishes.values())
    for taken in (llms_txt.INDEX, llms_txt.FULL):
        names.take(taken, taken)
    return {page.id: names.take(wish, page.path) for page, wish in wishes.items()}


def _linked_jobs(run: Run, pages: list[StoredPage], files: Mapping[int, str]) -> Iterator[Job]:
    anchors = read_target_anchors(run, pages)
    both = zip(read_sources(run, pages), read_links(run, pages), strict=True)
    for (page, source), (_, links) in both:
        addresses = {}
        for link in links:
            if link.target_id in files:
                fragment = f"#{link.target_anchor}" if link.target_anchor else ""
                is_here = fragment and link.target_id == page.id
                file = "" if is_here else file_address(files[link.target_id], files[page.id])
                addresses[link.href] = file + fragment
        yield Job(page.url, source, addresses, frozenset(anchors.get(page.id, ())))
