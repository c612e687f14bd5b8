"""Reading the signs of all a site's pages, and giving their links regions."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, repeat, tee

from logosdb.hierarchy.logical.signs import Job, SharedSigns, Signs, packed_signs
from logosdb.parallel import ordered_map
from logosdb.progress import Progress
from logosdb.store.batches import PAGES, ROWS, batches
from logosdb.store.copies.rows import NewLink, NewPage
from logosdb.store.engine import Run
from logosdb.store.graph.details import set_regions
from logosdb.store.graph.packed_bytes import digest_of
from logosdb.store.graph.pages import StoredPage, read_sources
from logosdb.template.learner import learn_template, sample_of, template_of, without_giants
from logosdb.template.template import Template

_TARGETS = (
    "UNWIND $ids AS id MATCH (a:LogosPage {id: id}) MATCH (a)-[l:LINKS_TO]->(b:LogosPage)"
    " WHERE l.first IS NOT NULL RETURN id, collect(l.order) AS orders, collect(b.id) AS targets"
)
_WORTH_WORKERS = 400


def read_stored(run: Run, pages: Sequence[StoredPage], progress: Progress) -> dict[int, Signs]:
    """By page id. Also sets the regions of the stored links."""
    signs: dict[int, Signs] = {}
    read = _read(learn_template(run, pages), _stored_jobs(run, pages), len(pages))
    each = zip((page.id for page in pages), map(SharedSigns().unpacked, read), strict=True)
    # Regions are stored while further pages are being read.
    for batch in batches(each, ROWS * 2, lambda read: len(read[1].regions) + 1):
        set_regions(run, ((page, shown.regions) for page, shown in batch))
        signs.update(batch)
        progress("Weighing links", len(signs), len(pages))
    return signs


class SignReader:
    """Reads the pages of an ingest before their links are stored.

    Writing a link with its region costs far less than setting that afterwards.
    """

    def __init__(
        self,
        ids: Sequence[int],
        paths: Sequence[str],
        page: Callable[[int], NewPage],
        memos: Mapping[int, str],
    ) -> None:
        self._ids, self._page, self._earlier = ids, page, memos
        sample = sample_of(sorted(range(len(ids)), key=paths.__getitem__))
        sources = without_giants([source for at in sample if (source := page(at).source())])
        titles = (page(place).title for place in range(len(ids)))
        self._template = template_of(sources, filter(None, titles))
        self.signs: dict[int, Signs] = {}
        """By page id, of the pages whose links have been given out."""
        self.memos: dict[int, str] = {}
        self._template_digest = digest_of(self._template.repeats.in_order())

    def with_regions(
        self, links_by_page: Iterable[list[NewLink]]
    ) -> Generator[list[NewLink], None, None]:
        early, late = tee(links_by_page)
        jobs = map(self._job, range(len(self._ids)), early)
        unread, shared = len(self._ids) - len(self._earlier), SharedSigns()
        with closing(_read(self._template, jobs, unread)) as read:
            for page_id, links, packed in zip(self._ids, late, read, strict=True):
                self.memos[page_id] += packed
                self.signs[page_id] = signs = shared.unpacked(packed)
                regions = chain(signs.regions, repeat(None))
                yield [NewLink(*link[:-1], next(regions)) for link in links]

    def _job(self, place: int, links: list[NewLink]) -> Job | str:
        """Also begins the page's memo. Where the last one holds, its result stands for the job."""
        targets = {
            order: self._ids[link.target]
            for order, link in enumerate(links)
            if isinstance(link.target, int)
        }
        page_id, page = self._ids[place], self._page(place)
        content = page.url, page.data, page.encoding, page.is_xml
        start = self.memos[page_id] = f"{digest_of(self._template_digest, content, targets)}:"
        if (memo := self._earlier.get(page_id, "")).startswith(start):
            return memo.removeprefix(start)
        source = page.source()
        assert source is not None
        return Job(page_id, page.url, source, targets)


def _read(template: Template, jobs: Iterable[Job | str], count: int) -> Generator[str, None, None]:
    return ordered_map(partial(packed_signs, template), jobs, is_large=count >= _WORTH_WORKERS)


def _stored_jobs(run: Run, pages: Sequence[StoredPage]) -> Iterator[Job]:
    for batch in batches(pages, PAGES):
        targets = {
            row["id"]: dict(zip(row["orders"], row["targets"], strict=True))
            for row in run(_TARGETS, ids=[page.id for page in batch])
        }
        for page, source in read_sources(run, batch):
            yield Job(page.id, page.url, source, targets.get(page.id, {}))
