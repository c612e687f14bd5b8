"""Writing a static site from a stored one."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from logosdb.errors import LogosError, NotFoundError, warn
from logosdb.operations.context import Context
from logosdb.operations.sites import one_site
from logosdb.store.store import Store
from logosdb_schema.sitebuilder import BuildSummary, Layout

if TYPE_CHECKING:
    from logosdb.sitebuilder.layouts import Outline
    from logosdb.template.template import PageParts

AnyPath = str | os.PathLike[str]


class BuildOptions(TypedDict, total=False):
    """The flags of `logosdb build`."""

    layout: Layout
    category_layouts: Mapping[str, Layout] | None
    templates: AnyPath | None
    title: str | None
    assets: AnyPath | None
    force: bool


def build_source(
    context: Context, source: AnyPath, site: str | None, folder: AnyPath, options: BuildOptions
) -> BuildSummary:
    """`source` is a stored site, or a GXL file, which is loaded into a database of its own."""
    from logosdb.formats.gxl.parser import is_gxl
    from logosdb.operations.ingest import ingest

    name = os.fspath(source)
    is_file = os.path.isfile(name)  # noqa: PTH113  (pathlib raises for too long a name)
    if is_file and is_gxl(Path(name)):
        with tempfile.TemporaryDirectory() as scratch:
            loaded = Context(Store(Path(scratch, "build.db")), context.progress)
            with closing(loaded.store.engine):
                ingest(loaded, [name], {"dom": "none"})
                _check_choice(name, loaded.site_names(None), site)
                return build(loaded, one_site(loaded, site), folder, options)
    is_stored = context.store.exists() and name in context.site_names(None)
    if os.path.exists(name) and not is_stored:  # noqa: PTH110
        raise NotFoundError(
            f"{name} is neither a GXL file nor a stored site. Load a folder or an archive"
            " with `logosdb ingest` first, then name the stored site."
        )
    if name.lower().endswith(".gxl") and not is_stored:
        raise NotFoundError(f"There is no file {name}. Name a GXL file, or a stored site.")
    if site not in (None, name):
        raise LogosError(f"--site chooses in a GXL file, and {name} is no file. Leave it out.")
    return build(context, one_site(context, name), folder, options)


def build(context: Context, name: str, folder: AnyPath, options: BuildOptions) -> BuildSummary:
    from logosdb.sitebuilder.builder import BuildSettings, render_site
    from logosdb.sitebuilder.design import Design
    from logosdb.sitebuilder.folder import OutputFolder
    from logosdb.sitebuilder.layouts import check_layouts

    if unknown := options.keys() - BuildOptions.__annotations__.keys():
        raise TypeError(f"build() has no option {min(unknown)!r}")
    settings = BuildSettings(
        layout=options.get("layout", "pages"),
        categories=options.get("category_layouts") or {},
        design=Design(_given_folder(options.get("templates"))),
        title=options.get("title"),
        assets=_given_folder(options.get("assets")),
    )
    check_layouts(settings.layout, *settings.categories.values())
    store, progress, force = context.store, context.progress, bool(options.get("force"))
    try:
        with tempfile.TemporaryDirectory() as staging:
            output = OutputFolder(Path(folder), name, Path(staging), force=force)
            with store.reading([name]):
                finder = context.finder(name)
                built = render_site(store.run, finder, _outline, settings, output, progress)
            written, removed, unchanged = output.commit()
    except OSError as error:
        raise LogosError(
            f"Cannot build into {folder}: {error.strerror or error}"
            f" ({error.filename or folder}). Fix that, and build again."
        ) from error
    home, *others = built.plan.documents
    for message in built.warnings:
        warn(message)
    return BuildSummary(
        site=name,
        folder=os.fspath(folder),
        home=home.file,
        pages=len(built.plan.documents),
        written=written,
        removed=removed,
        unchanged=unchanged,
        unreached=[document.file for document in others if document.parent is None],
        not_copied=built.not_copied,
    )


def _check_choice(file: str, sites: list[str], site: str | None) -> None:
    if site in sites or (site is None and len(sites) == 1):
        return
    listed = ", ".join(map(repr, sites[:10])) + ", ..." * (len(sites) > 10)
    lack = f"{len(sites):,} sites" if site is None else f"no site named {site!r}"
    raise NotFoundError(f"{file} has {lack}. Choose with --site: {listed}.")


def _outline(parts: PageParts) -> Outline:
    from logosdb.content.segments.cuts import cut_page

    return [(cut.segment, cut.above) for cut in cut_page(parts)]


def _given_folder(path: AnyPath | None) -> Path | None:
    if path is not None and not os.path.isdir(path):  # noqa: PTH112
        raise LogosError(f"There is no folder {path}. Check its name.")
    return None if path is None else Path(path)
