"""Giving sites to other programs: as files, as a NetworkX graph, or as a second database."""

from __future__ import annotations

import os
from contextlib import closing
from typing import TYPE_CHECKING

from logosdb.formats.export import ExportOptions, Target, export_sites, link_choice, write_result
from logosdb.operations.context import Context, Names
from logosdb.store.query.run import QueryResult
from logosdb.store.store import Store
from logosdb_schema.rows import CopySummary

if TYPE_CHECKING:
    import networkx as nx


def export(context: Context, sites: Names | None, target: Target, options: ExportOptions) -> None:
    names = context.site_names(sites)
    export_sites(
        context.store, lambda: [*map(context.site, names)], names, target, options, context.progress
    )


def export_result(result: QueryResult, target: Target, format: str | None) -> None:
    write_result(result, target, format)


def to_networkx(context: Context, sites: Names | None, options: ExportOptions) -> nx.DiGraph[str]:
    from logosdb.formats.networkx_graph import to_networkx

    names, choice = context.site_names(sites), link_choice(options)
    return context.store.read(
        lambda: to_networkx(context.store, [*map(context.site, names)], choice), names
    )


def copy(context: Context, target: str | os.PathLike[str]) -> CopySummary:
    from logosdb.store.database_copy.whole import copy_database

    with closing((store := Store(target)).engine):
        return copy_database(context.store, store, context.progress)
