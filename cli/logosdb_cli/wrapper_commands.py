"""Commands that learn and run wrappers."""

import sys
from collections.abc import Callable, Mapping
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from logosdb.row_text import Rows, to_json
from logosdb_cli.command import chosen_sites, database
from logosdb_cli.options import Db, Format, OneSite, Output, RowFormat, Sites
from logosdb_cli.output import format_for, print_lines, print_rows
from logosdb_cli.record_view import Changes, Join, Key, On, RecordView
from logosdb_cli.terminal import harmless, tell
from logosdb_cli.wrapper_reports import (
    document_lines,
    drift_lines,
    extraction_lines,
    learning_lines,
    xpath_lines,
)

commands = typer.Typer()

DRIFTED = 3
_Name = Annotated[str, typer.Argument(metavar="NAME", help="The wrapper's name.")]
_FORM_BY_SUFFIX: dict[str, Literal["xslt", "cypher"]] = {
    ".xsl": "xslt",
    ".xslt": "xslt",
    ".cypher": "cypher",
}
_LIST_COLUMNS = ("wrapper", "method", "many", "fields", "examples", "site")


def _bound(flag: str, name: str, meaning: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        flag, name, metavar="N", min=0, help=f"For --method paper: {meaning}."
    )
    return option


@commands.command()
def learn(
    name: _Name,
    db: Db = None,
    site: OneSite = None,
    examples: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="JSON Lines or CSV, with a row for each record."),
    ] = None,
    page: Annotated[
        list[str] | None, typer.Option("--page", metavar="PAGE", help="The page of --example.")
    ] = None,
    example: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=VALUE", help="A value as it reads on --page; repeatable."),
    ] = None,
    many: Annotated[bool, typer.Option("--many", help="Pages are lists of records.")] = False,
    type: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=TYPE", help="number, date, boolean, url or text; repeatable."),
    ] = None,
    method: Annotated[
        Literal["default", "paper"], typer.Option(help="paper: path generalization alone.")
    ] = "default",
    height: Annotated[int | None, _bound("-H", "--height", "ancestors. Default: 5")] = None,
    left: Annotated[int | None, _bound("-L", "--left", "siblings on the left. Default: 3")] = None,
    right: Annotated[
        int | None, _bound("-R", "--right", "siblings on the right. Default: 3")
    ] = None,
    format: Annotated[
        Literal["table", "json"] | None, typer.Option(help="Of the report. Default: table.")
    ] = None,
    output: Output = None,
) -> None:
    """Learn a wrapper from example values, and store it."""
    if bool(examples) == bool(page or example) or (not examples and not (page and example)):
        raise typer.BadParameter("give --examples FILE, or --page PAGE with --example FIELD=VALUE.")
    given = {"height": height, "left": left, "right": right}
    bounds: dict[str, Any] = {bound: value for bound, value in given.items() if value is not None}
    if bounds and method != "paper":
        raise typer.BadParameter("-H, -L and -R go with --method paper.")
    rows = examples or _example_rows(page or [], example or [], many)
    if not all("=" in pair for pair in type or ()):
        raise typer.BadParameter(
            "write it as FIELD=TYPE, such as price=number.", param_hint="--type"
        )
    types = {field.strip(): kind for field, kind in (pair.rsplit("=", 1) for pair in type or ())}
    with database(db) as opened:
        wrapper = opened.site(site).learn(
            name, rows, many=many, types=types, method=method, **bounds
        )
        assert wrapper.report is not None
        if (format or format_for(None, output)) == "json":
            print_lines([to_json({"wrapper": wrapper.name, **wrapper.report}, indent=2)], output)
        else:
            print_lines(map(harmless, learning_lines(wrapper, wrapper.report)), output)


def _example_rows(pages: list[str], pairs: list[str], many: bool) -> list[dict[str, object]]:
    """A field given twice is a list of values; or with `many`, it begins the next record."""
    if len(pages) > 1:
        raise typer.BadParameter(
            "for examples on several pages, use --examples FILE.", param_hint="--page"
        )
    records: list[dict[str, list[str]]] = [{}]
    for pair in pairs:
        field, found, value = pair.partition("=")
        field = field.strip()
        if not found or not field or field.lower() == "page" or field in ("site", "record"):
            raise typer.BadParameter(
                "write it as FIELD=VALUE, with a field not named site, page or record.",
                param_hint="--example",
            )
        if many and field in records[-1]:
            records.append({})
        records[-1].setdefault(field, []).append(value)
    return [
        {
            "page": pages[0],
            **{f: values if values[1:] else values[0] for f, values in record.items()},
        }
        for record in records
    ]


@commands.command()
def extract(
    name: _Name,
    pages: Annotated[
        list[str] | None,
        typer.Argument(metavar="PAGE", help="By URL or path. Default: all pages."),
    ] = None,
    db: Db = None,
    site: Sites = None,
    under: Annotated[
        str | None, typer.Option(metavar="PAGE", help="Only this page and those below it.")
    ] = None,
    store: Annotated[
        bool, typer.Option("--store", help="Also write the records into the graph.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Exit 3 if the site has drifted from the wrapper.")
    ] = False,
    join: Join = None,
    on: On = None,
    changes: Changes = False,
    key: Key = None,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """Run a wrapper, and print the records."""
    view = RecordView(join, on, changes, key)
    named = pages or None
    with database(db) as opened:
        wrapper = opened.wrapper(name)
        names = site if site or named or under else opened.sites_with_content()
        sites = chosen_sites(opened, names, needs_one=bool(named or under)) or [opened.site()]
        own = next(row["site"] for row in opened.wrappers() if row["wrapper"] == name)

        def run(take: Callable[[Rows], object], *, store: bool) -> dict[str, Any]:
            runs = {each.name: view.rows(each, wrapper, named, under, store) for each in sites}
            take(chain.from_iterable(runs.values()))
            return {site_name: each.report() for site_name, each in runs.items()}

        def drift(reports: dict[str, Any]) -> list[str]:
            # Of all sites, only the wrapper's own and those that it fits are expected to fit it.
            fitting = {n: r for n, r in reports.items() if site or r["matched"] or n == own}
            return list(drift_lines(wrapper.name, fitting or reports))

        # What a drifted wrapper finds must not replace good records.
        rows: list[Mapping[str, Any]] = []
        is_held_back = check and bool(output or store)
        if is_held_back and (lines := drift(reports := run(rows.extend, store=False))):
            tell("\n".join([*lines, "Nothing was written or stored."]))
            raise typer.Exit(DRIFTED)
        if is_held_back and not store:
            view.print(rows, format, output)
        else:
            reports = run(lambda found: view.print(found, format, output), store=store)
        for site_name, report in reports.items():
            tell("\n".join(extraction_lines(site_name, report, stored=store)))
        lines = drift(reports)
        if check:
            tell(
                "\n".join(lines) or "No drift: the wrapper finds what it found when it was learned."
            )
        elif lines and not named and not under:
            tell("Warning: the site may have drifted from the wrapper. --check tells how.")
    if check and lines:
        raise typer.Exit(DRIFTED)


@commands.command()
def wrappers(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="Show this wrapper. Default: list all.")
    ] = None,
    db: Db = None,
    form: Annotated[
        Literal["xpath", "xslt", "cypher", "json"] | None,
        typer.Option("--as", help="For another tool. Default: by the suffix of -o, else in words."),
    ] = None,
    load: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Store what --as json wrote, as NAME if given."),
    ] = None,
    drop: Annotated[
        bool, typer.Option("--drop", help="Remove the wrapper and its stored records.")
    ] = False,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """List the wrappers, or show, load or remove one."""
    if bool(form) + bool(load) + drop > 1:
        raise typer.BadParameter("give only one of --as, --load and --drop.")
    if name is None and (form or drop):
        raise typer.BadParameter("--as and --drop need a wrapper's name.")
    with database(db) as opened:
        if load:
            print_lines([harmless(f"Loaded the wrapper {opened.load_wrapper(load, name).name}.")])
        elif name is None:
            print_rows(opened.wrappers(), _LIST_COLUMNS, format, output)
        elif drop:
            opened.drop_wrapper(name)
            print_lines([harmless(f"Dropped the wrapper {name}.")])
        else:
            wrapper = opened.wrapper(name)
            chosen = format_for(format, output)
            if not (form or format) and output and output.suffix.lower() in _FORM_BY_SUFFIX:
                form = _FORM_BY_SUFFIX[output.suffix.lower()]
            if form == "xpath":
                lines = xpath_lines(wrapper.to_xpath(), as_json=chosen != Format.TABLE)
            else:
                forms = {
                    "xslt": wrapper.to_xslt,
                    "cypher": wrapper.to_cypher,
                    "json": wrapper.to_json,
                }
                write = (
                    forms[form]
                    if form
                    else wrapper.__str__
                    if chosen == Format.TABLE
                    else wrapper.to_json
                )
                lines = document_lines(
                    write(), safe=output is None and (not form or sys.stdout.isatty())
                )
            print_lines(lines, output)


@commands.command()
def xhtml(
    page: Annotated[str, typer.Argument(metavar="PAGE", help="By URL or path.")],
    db: Db = None,
    site: OneSite = None,
    output: Output = None,
) -> None:
    """Print a page as well-formed XML, for a wrapper's XPath and XSLT."""
    with database(db) as opened:
        text = opened.site(site).xhtml(page)
        print_lines(document_lines(text, safe=output is None and sys.stdout.isatty()), output)
