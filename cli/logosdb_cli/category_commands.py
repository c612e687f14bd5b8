"""Commands for segments and categories."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from logosdb_cli.command import chosen_sites, database
from logosdb_cli.options import Db, Format, Output, RowFormat, Sites
from logosdb_cli.output import format_for, print_lines, print_rows
from logosdb_cli.terminal import counted, harmless, tell

if TYPE_CHECKING:
    from logosdb_schema.content import PageCategories

commands = typer.Typer()

_SEGMENT_COLUMNS = ("site", "path", "order", "heading", "categories", "blocks", "text")
_FIGURES = (
    *("category", "pages", "precision", "recall", "f1", "accuracy", "matchings", "uniqueness"),
)
_TEXT_SHOWN = 60
_Categories = Annotated[
    Path | None,
    typer.Option("--categories", metavar="FILE", help="A CSV file of category,description."),
]


@commands.command()
def segments(
    pages: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PAGE", help="By URL or path. Default: all, which also stores their segments."
        ),
    ] = None,
    db: Db = None,
    site: Sites = None,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """Cut each page's own content into segments, and print them."""
    with database(db) as opened:
        if pages:
            sites = chosen_sites(opened, site, needs_one=True)
            rows = [row for each in sites for row in each.segments(pages)]
        else:
            rows = opened.segments(site or None)
        is_table = format_for(format, output) == Format.TABLE
        nodes = () if is_table else ("first_node", "last_node")
        _print(rows, (*_SEGMENT_COLUMNS, *nodes), format, output)


@commands.command()
def train(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The model's name.")],
    labels: Annotated[
        Path, typer.Option(metavar="FILE", help="A CSV file of site,path,labels, joined by |.")
    ],
    db: Db = None,
    site: Sites = None,
    categories: _Categories = None,
    method: Annotated[
        Literal["default", "paper"], typer.Option(help="paper: an RBF SVM on whole pages.")
    ] = "default",
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """Learn categories from labelled pages, and print their figures under cross-validation."""
    if method == "paper" and categories:
        raise typer.BadParameter("--method paper uses no --categories.")
    with database(db) as opened:
        rows = opened.train(name, labels, method=method, categories=categories, sites=site or None)
        _print(rows, _FIGURES, format, output)
        scores = [row["f1"] for row in rows if row["f1"] is not None]
        checked = (
            f"Macro F1 under cross-validation: {sum(scores) / len(scores):.2f}."
            if scores
            else "There are too few pages for cross-validation."
        )
        tell(f"Stored the model {harmless(name)}. {checked}")


@commands.command()
def classify(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME", help="A trained model. Default: the 13 categories of conference sites."
        ),
    ] = None,
    db: Db = None,
    site: Sites = None,
    categories: _Categories = None,
    best: Annotated[
        bool, typer.Option("--best", help="Print each site's best page for each category.")
    ] = False,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """Give categories to segments and pages, store them, and print each page's with its scores."""
    if name is not None and categories:
        raise typer.BadParameter("give a model's name or --categories, not both.")
    with database(db) as opened:
        rows = opened.classify(name, categories=categories, sites=site or None)
        if best:
            _print(_best_pages(rows), ("site", "category", "path", "score"), format, output)
        else:
            is_table = format_for(format, output) == Format.TABLE
            shown = map(_with_own_scores, rows) if is_table else rows
            _print(shown, ("site", "path", "categories", "scores"), format, output)
        found = sum(bool(row["categories"]) for row in rows)
        tell(
            f"{found:,} of {counted(len(rows), 'page')} got a category."
            + (" `logosdb segments` shows which part has which." if found else "")
            + ("" if name or categories else " For other than conference sites, use --categories.")
        )


def _with_own_scores(row: "PageCategories") -> Mapping[str, Any]:
    return {**row, "scores": ", ".join(f"{row['scores'][name]:.1f}" for name in row["categories"])}


def _best_pages(rows: list["PageCategories"]) -> list[dict[str, Any]]:
    """Of those that have the category."""
    found = [
        {"site": row["site"], "category": name, "path": row["path"], "score": row["scores"][name]}
        for row in rows
        for name in row["categories"]
    ]
    key = itemgetter("site", "category")
    return [max(each, key=itemgetter("score")) for _, each in groupby(sorted(found, key=key), key)]


@commands.command()
def compounds(
    db: Db = None, site: Sites = None, format: RowFormat = None, output: Output = None
) -> None:
    """List the compound documents: subtrees of the kernel that serve one function."""
    with database(db) as opened:
        rows = opened.compounds(site or None)
        _print(rows, ("site", "category", "leader", "pages"), format, output)


@commands.command()
def models(
    name: Annotated[
        str | None,
        typer.Argument(metavar="NAME", help="Show this model's figures. Default: list all."),
    ] = None,
    db: Db = None,
    drop: Annotated[bool, typer.Option("--drop", help="Remove the model.")] = False,
    format: RowFormat = None,
    output: Output = None,
) -> None:
    """List the trained models, or show or remove one."""
    if drop and name is None:
        raise typer.BadParameter("--drop needs a model's name.")
    with database(db) as opened:
        if name is None:
            _print(opened.models(), ("model", "method", "pages", "categories"), format, output)
        elif drop:
            opened.drop_model(name)
            print_lines([harmless(f"Dropped the model {name}.")])
        else:
            _print(opened.model_figures(name), _FIGURES, format, output)


def _print(
    rows: Iterable[Mapping[str, Any]],
    columns: tuple[str, ...],
    chosen: Format | None,
    output: Path | None,
) -> None:
    if format_for(chosen, output) == Format.TABLE:
        rows = ({column: _for_reading(column, row[column]) for column in columns} for row in rows)
    print_rows(rows, columns, chosen, output)


def _for_reading(column: str, value: Any) -> Any:
    if isinstance(value, list):
        return ", ".join(dict.fromkeys(value))
    if column in ("heading", "text") and value:
        line = " ".join(value[: _TEXT_SHOWN * 2].split())
        return line if len(line) <= _TEXT_SHOWN else line[: _TEXT_SHOWN - 1] + "…"
    return f"{value:.2f}" if isinstance(value, float) else value
