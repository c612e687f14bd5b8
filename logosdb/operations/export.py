"""Giving sites to other programs: as files, as a NetworkX graph, or as a second database."""

from __future__ import annotations

import os
from contextlib import closing
from typing import TYPE_CHECKING

from logosdb.formats.export import ExportOptions, Target, export_sites
from logosdb.formats.flat import LinkChoice
from logosdb.operations.context import Context, Names
from logosdb.store.graph.links import link_types
from logosdb.store.store import Store
from logosdb_schema.rows import CopySummary

if TYPE_CHECKING:
    import networkx as nx


def export(context: Context, sites: Names | None, target: Target, options: ExportOptions) -> None:
    names = context.site_names(sites)
    export_sites(
        context.store, lambda: [*map(context.site, names)], names, target, options, context.progress
    )


def to_networkx(
    context: Context, sites: Names | None, types: Names, merge: bool
) -> nx.DiGraph[str]:
    from logosdb.formats.networkx_graph import to_networkx

    names, choice = context.site_names(sites), LinkChoice(link_types(types), merge)
    return context.store.read(
        lambda: to_networkx(context.run, [*map(context.site, names)], choice), names
    )


def copy(context: Context, target: str | os.PathLike[str]) -> CopySummary:
    from logosdb.store.database_copy.whole import copy_database

    with closing((store := Store(target)).engine):
        return copy_database(context.store, store, context.progress)
