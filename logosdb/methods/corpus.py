"""Measures of structure, groups of similar pages, and a corpus's grammar."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain
from math import inf
from typing import TYPE_CHECKING, NamedTuple, get_args

from logosdb.errors import LogosError, warn
from logosdb.handles import DatabaseHandle, SiteHandle
from logosdb.parallel import ordered_map
from logosdb.progress import Progress
from logosdb.store.additions.detached import Owner
from logosdb.store.additions.transfer import keeping_additions
from logosdb.store.analyses import write_analysis
from logosdb.store.engine import Row, Run
from logosdb.store.measures import read_home, read_targets, write_measures
from logosdb.store.pages import StoredPage, read_pages, read_sources
from logosdb.store.rules import write_rules, write_typicality
from logosdb.store.segments import read_content
from logosdb.store.sites import StoredSite
from logosdb_schema.grammar import Grammar, Rule
from logosdb_schema.measures import (
    Aspect,
    MetricsRow,
    PageMeasures,
    PageMetricsRow,
    RegionRow,
    SiteMeasures,
)

if TYPE_CHECKING:
    from logosdb.content.grammar.outlines import Outline
    from logosdb.content.regions.grouping import Membership

Names = str | Collection[str]

_JOINING_TYPES = ("kernel", "up", "down", "across", "orphan")


class _Classified(NamedTuple):
    stored: StoredSite
    outline: Outline
    functions: list[int]
    """How many each page serves."""


class DatabaseCorpus(DatabaseHandle):
    def metrics(
        self, sites: Names | None = None, *, types: Names = (), store: bool = False
    ) -> list[MetricsRow]:
        """`Site.metrics` for each of `sites`, or of all."""
        with self._saving_once(store):
            return [site.metrics(types=types, store=store) for site in self._corpus(sites)]

    def page_metrics(
        self, sites: Names | None = None, *, types: Names = (), store: bool = False
    ) -> list[PageMetricsRow]:
        """`Site.page_metrics` for each of `sites`, or of all."""
        with self._saving_once(store):
            each = (site.page_metrics(types=types, store=store) for site in self._corpus(sites))
            return list(chain.from_iterable(each))

    def regions(
        self,
        sites: Names | None = None,
        *,
        on: Aspect = "text",
        groups: int | None = None,
        store: bool = False,
    ) -> list[RegionRow]:
        """The pages of `sites`, or of all, in groups of similar ones, the most central first.

        Without `groups`, their number is chosen. `store` sets `text_group` or `markup_group`.
        """
        from logosdb.content.regions.grouping import find_groups

        if on not in get_args(Aspect):
            raise LogosError(f"Pages cannot be compared on {on!r}. Use 'text' or 'markup'.")
        if groups is not None and groups < 1:
            raise LogosError(f"There cannot be {groups} groups. Ask for at least 1.")
        with self._saving_once(store):
            corpus = self._corpus(self._names_with_content(sites))
            digests = {site: site._digests(on) for site in corpus}
            together = [digest for pages in digests.values() for _, digest in pages]
            found = iter(find_groups(together, groups, self._progress))
            rows: list[RegionRow] = []
            for site, pages in digests.items():
                members = {page: next(found) for page, _ in pages}
                options = {"sites": [it.name for it in corpus], "groups": groups}
                rows += site._region_rows(members, on, options if store else None)
        return sorted(rows, key=lambda row: (row["group"] or inf, row["distance"] or 0))

    def grammar(self, sites: Names | None = None, *, store: bool = False) -> Grammar:
        """How `sites`, or all that have been classified, realize their categories.

        `store` gives each site its `Rule` nodes, `typicality` and `lacks`.
        """
        from logosdb.content.grammar.describing import describe, rules_used

        with self._saving_once(store):
            found = {site.name: site._outline() for site in self._corpus(sites)}
            classified = {name: site for name, site in found.items() if site}
            _check_classified([*found], [*classified], all_needed=sites is not None)
            grammar = describe(
                {name: site.outline for name, site in classified.items()},
                Counter(number for site in classified.values() for number in site.functions),
            )
            for row in grammar["sites"] if store else []:
                name, (site, outline, _) = row["site"], classified[row["site"]]
                with (
                    self._store.writing(name),
                    self._store.switching(name) as run,
                    keeping_additions(self._store, run, Owner.of_site(site), [Rule]),
                ):
                    write_rules(self._store, run, site.id, name, rules_used(grammar, outline))
                    write_typicality(run, site.id, row["typicality"], row["lacks"])
                    write_analysis(run, name, "grammar", sites=[*classified])
        return grammar

    def _saving_once(self, store: bool) -> AbstractContextManager[None]:
        return self._store.writing() if store else nullcontext()

    def _corpus(self, sites: Names | None) -> list[SiteCorpus]:
        return [SiteCorpus(self._store, self._progress, name) for name in self._site_names(sites)]


class SiteCorpus(SiteHandle):
    def metrics(self, *, types: Names = (), store: bool = False) -> MetricsRow:
        """Measures of the site's link graph: of all links between its pages, or of some `types`.

        `store` sets the measures of `page_metrics` as properties of the pages.
        """
        return MetricsRow(site=self.name, **self._measure(types, store)[0])

    def page_metrics(self, *, types: Names = (), store: bool = False) -> list[PageMetricsRow]:
        """Each page's measures, in the order of the paths. The arguments are those of `metrics`."""
        return [
            PageMetricsRow(site=self.name, url=page.url, path=page.path, **measures)
            for page, measures in self._measure(types, store)[1].items()
        ]

    def _outline(self) -> _Classified | None:
        from logosdb.content.grammar.outlines import outline_of

        run = self._store.run

        def read() -> _Classified | None:
            site = self._stored()
            pages = read_pages(run, site.id)
            content = read_content(run, site.id, pages)
            if not content.categories:
                return None
            outline = outline_of(pages, content, read_home(run, pages))
            return _Classified(site, outline, list(map(len, content.categories.values())))

        return self._store.read(read, [self.name])

    def _digests(self, on: Aspect) -> list[tuple[StoredPage, bytes]]:
        from logosdb.content.regions.digests import markup_digest, text_digest
        from logosdb.template.learning import learn_template

        run = self._store.run

        def read() -> list[tuple[StoredPage, bytes]]:
            pages = read_pages(run, self._stored().id)
            digest = (
                partial(text_digest, learn_template(run, pages)) if on == "text" else markup_digest
            )
            digests = ordered_map(digest, (source for _, source in read_sources(run, pages)))
            found = []
            for each in zip(pages, digests, strict=True):
                found.append(each)
                self._progress("Reading pages", len(found), len(pages))
            return found

        return self._store.read(read, [self.name])

    def _region_rows(
        self, members: dict[StoredPage, Membership | None], on: Aspect, options: Row | None
    ) -> list[RegionRow]:
        rows = {
            page.id: RegionRow(
                site=self.name,
                url=page.url,
                path=page.path,
                title=page.title,
                group=member.group if member else None,
                distance=member.distance if member else None,
            )
            for page, member in members.items()
        }
        if options:
            groups = {key: {f"{on}_group": row["group"]} for key, row in rows.items()}
            with self._store.writing(self.name), self._store.switching(self.name) as run:
                write_measures(run, groups)
                write_analysis(run, self.name, f"regions {on}", **options)
        return list(rows.values())

    def _measure(
        self, types: Names, store: bool
    ) -> tuple[SiteMeasures, dict[StoredPage, PageMeasures]]:
        run, wanted = self._store.run, [types] if isinstance(types, str) else list(types)

        def work() -> tuple[SiteMeasures, dict[StoredPage, PageMeasures]]:
            return measure_pages(run, read_pages(run, self._stored().id), wanted, self._progress)

        if not store:
            return self._store.read(work, [self.name])
        with self._store.writing(self.name):
            of_site, of_pages = work()
            with self._store.switching(self.name) as write:
                write_measures(write, {page.id: found for page, found in of_pages.items()})
                write_analysis(write, self.name, "metrics", types=wanted)
        return of_site, of_pages


def measure_pages(
    run: Run, pages: Sequence[StoredPage], types: Sequence[str], progress: Progress
) -> tuple[SiteMeasures, dict[StoredPage, PageMeasures]]:
    from logosdb.structure.measures import link_graph, measure

    if unknown := [kind for kind in types if kind not in _JOINING_TYPES]:
        raise LogosError(
            f"No link of the type {unknown[0]!r} joins two pages. Use {', '.join(_JOINING_TYPES)}."
        )
    targets = read_targets(run, pages, types or _JOINING_TYPES)
    of_site, of_pages = measure(link_graph([page.id for page in pages], targets), progress)
    return of_site, dict(zip(pages, of_pages, strict=True))


def _check_classified(sites: list[str], classified: list[str], *, all_needed: bool) -> None:
    if not sites:
        raise LogosError("There is no site to describe. Load some with `logosdb ingest SOURCE`.")
    if missing := sorted({*sites} - {*classified}):
        names = ", ".join(map(repr, missing[:5])) + f" and {len(missing) - 5} more" * (
            len(missing) > 5
        )
        step = (
            "Run `logosdb classify` first: as it is for conference sites, and for others with"
            " --categories FILE or a trained model."
        )
        if all_needed or not classified:
            raise LogosError(
                f"A grammar is made of categories, and there are none yet in {names}. {step}"
            )
        warn(f"Left out for want of categories: {names}. {step}")
