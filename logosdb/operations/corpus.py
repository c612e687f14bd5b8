"""Measures of structure, groups of similar pages, and a corpus's grammar."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from math import inf
from typing import TYPE_CHECKING, NamedTuple, get_args

from logosdb.errors import LogosError, warn
from logosdb.operations.context import Context, Names, listed, some_of
from logosdb.parallel import ordered_map
from logosdb.progress import reported
from logosdb.store.graph.analyses import write_analysis
from logosdb.store.graph.measures import read_home, read_targets, write_measures
from logosdb.store.graph.pages import PageFinder, StoredPage, read_sources
from logosdb.store.graph.rules import write_rules, write_typicality
from logosdb.store.graph.segments import read_content
from logosdb.store.graph.sites import StoredSite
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

_JOINING_TYPES = ("kernel", "up", "down", "across", "orphan")


class Measures(NamedTuple):
    site: SiteMeasures
    pages: dict[StoredPage, PageMeasures]

    def by_id(self) -> dict[int, PageMeasures]:
        return {page.id: found for page, found in self.pages.items()}


def metrics(context: Context, sites: Names | None, types: Names, store: bool) -> list[MetricsRow]:
    measured = _measure_sites(context, sites, listed(types), store)
    return [MetricsRow(site=name, **measures.site) for name, measures in measured.items()]


def page_metrics(
    context: Context, sites: Names | None, types: Names, store: bool
) -> list[PageMetricsRow]:
    return [
        PageMetricsRow(site=name, url=page.url, path=page.path, **found)
        for name, measures in _measure_sites(context, sites, listed(types), store).items()
        for page, found in measures.pages.items()
    ]


def _measure_sites(
    context: Context, sites: Names | None, types: list[str], store: bool
) -> dict[str, Measures]:
    measured = {}
    with context.saving_once(store):
        for name in context.site_names(sites):
            if not store:
                measured[name] = context.read(name, lambda it: measure(context, it.pages, types))
                continue
            with context.store.writing(name):
                finder = context.finder(name)
                measured[name] = measure(context, finder.pages, types)
                with context.changing(finder.site) as run:
                    write_measures(run, measured[name].by_id())
                    write_analysis(run, name, "metrics", types=types)
    return measured


def measure(context: Context, pages: Sequence[StoredPage], types: Sequence[str]) -> Measures:
    from logosdb.hierarchy.measures import link_graph, measure

    if unknown := [kind for kind in types if kind not in _JOINING_TYPES]:
        raise LogosError(
            f"No link of the type {unknown[0]!r} joins two pages. Use {', '.join(_JOINING_TYPES)}."
        )
    targets = read_targets(context.run, pages, types or _JOINING_TYPES)
    of_site, of_pages = measure(link_graph([page.id for page in pages], targets), context.progress)
    return Measures(of_site, dict(zip(pages, of_pages, strict=True)))


def regions(
    context: Context, sites: Names | None, on: Aspect, groups: int | None, store: bool
) -> list[RegionRow]:
    from logosdb.content.regions.groups import find_groups

    if on not in get_args(Aspect):
        raise LogosError(f"Pages cannot be compared on {on!r}. Use 'text' or 'markup'.")
    if groups is not None and groups < 1:
        raise LogosError(f"There cannot be {groups} groups. Ask for at least 1.")
    rows: list[RegionRow] = []
    with context.saving_once(store):
        names = context.names_with_content(sites)
        corpus = [context.read(name, partial(_digests, context, on)) for name in names]
        together = [digest for _, digests in corpus for digest in digests]
        members = iter(find_groups(together, groups, context.progress, on=on))
        for finder, _ in corpus:
            found = {
                page.id: RegionRow(
                    site=finder.site.name,
                    url=page.url,
                    path=page.path,
                    title=page.title,
                    group=member.group if member else None,
                    distance=member.distance if member else None,
                )
                for page, member in zip(finder.pages, members, strict=False)
            }
            rows += found.values()
            if store:
                numbers = {key: {f"{on}_group": row["group"]} for key, row in found.items()}
                with context.changing(finder.site) as run:
                    write_measures(run, numbers)
                    write_analysis(
                        run, finder.site.name, f"regions {on}", sites=names, groups=groups
                    )
    return sorted(rows, key=lambda row: (row["group"] or inf, row["distance"] or 0))


def _digests(context: Context, on: Aspect, finder: PageFinder) -> tuple[PageFinder, list[bytes]]:
    from logosdb.content.regions.digests import markup_digest, text_digest
    from logosdb.template.learner import learn_template

    run, pages = context.run, finder.pages
    digest = partial(text_digest, learn_template(run, pages)) if on == "text" else markup_digest
    digests = ordered_map(digest, (source for _, source in read_sources(run, pages)))
    return finder, list(reported(context.progress, "Reading pages", digests, len(pages)))


class _Classified(NamedTuple):
    site: StoredSite
    outline: Outline
    functions: list[int]
    """How many each page serves."""


def grammar(context: Context, sites: Names | None, store: bool) -> Grammar:
    from logosdb.content.grammar.outlines import outline_of
    from logosdb.content.grammar.report import describe, rules_used

    def outlined(finder: PageFinder) -> _Classified | None:
        content = read_content(context.run, finder.site.id, finder.pages)
        if not content.categories:
            return None
        outline = outline_of(finder.pages, content, read_home(context.run, finder.pages))
        return _Classified(finder.site, outline, list(map(len, content.categories.values())))

    with context.saving_once(store):
        found = {name: context.read(name, outlined) for name in context.site_names(sites)}
        classified = {name: site for name, site in found.items() if site}
        _check_classified([*found], [*classified], all_needed=sites is not None)
        grammar = describe(
            {name: site.outline for name, site in classified.items()},
            Counter(number for site in classified.values() for number in site.functions),
        )
        for row in grammar["sites"] if store else []:
            site, outline, _ = classified[row["site"]]
            with context.changing(site, [Rule]) as run:
                write_rules(context.store, run, site.id, site.name, rules_used(grammar, outline))
                write_typicality(run, site.id, row["typicality"], row["lacks"])
                write_analysis(run, site.name, "grammar", sites=[*classified])
    return grammar


def _check_classified(sites: list[str], classified: list[str], *, all_needed: bool) -> None:
    if not sites:
        raise LogosError("There is no site to describe. Load some with `logosdb ingest SOURCE`.")
    if missing := sorted({*sites} - {*classified}):
        step = (
            "Run `logosdb classify` first: as it is for conference sites, and for others with"
            " --categories FILE or a trained model."
        )
        if all_needed or not classified:
            raise LogosError(
                f"A grammar is made of categories, and there are none yet in {some_of(missing)}."
                f" {step}"
            )
        warn(f"Left out for want of categories: {some_of(missing)}. {step}")
