"""The command `audit`."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from logosdb.errors import LogosError
from logosdb_cli.command import database
from logosdb_cli.options import Db, Format, Output, Sites
from logosdb_cli.output import format_for, print_lines, print_rows
from logosdb_cli.terminal import counted, summary, tally, tell

if TYPE_CHECKING:
    from logosdb.audit.site_audit import Findings

commands = typer.Typer()

FOUND = 3
_FINDING_COLUMNS = ("site", "check", "page", "target", "count", "detail", "path", "pages")


class AuditFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    HTML = "html"


@commands.command()
def audit(
    db: Db = None,
    site: Sites = None,
    check: Annotated[
        list[str] | None,
        typer.Option(metavar="CHECK,...", help="Run only these checks. Default: all."),
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(metavar="CHECK,...", help="Exit 3 if one of these, or `all`, finds a fault."),
    ] = None,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Accept the findings that `audit -o FILE.json` wrote."),
    ] = None,
    max_depth: Annotated[
        int, typer.Option(min=0, metavar="N", help="More clicks from the root make a page deep.")
    ] = 3,
    format: Annotated[
        AuditFormat | None, typer.Option(help="Default: table, or what the suffix of -o says.")
    ] = None,
    output: Output = None,
) -> None:
    """Find broken links and other faults.

    Checks of links: broken-link, missing-fragment, redirect-chain, not-captured.
    Of pages: orphan, dead-end, deep-page, duplicate-page, duplicate-title, not-rendered.
    Links to other sites are not checked.
    """
    fatal, chosen = _checks(fail_on, "--fail-on"), _checks(check, "--check")
    if fatal:  # no check can vouch for a page whose content is lacking
        fatal = list(dict.fromkeys([*fatal, "not-rendered"]))
    with database(db) as opened:
        findings = opened.audit(
            site or None, checks=chosen and chosen + fatal, baseline=baseline, max_depth=max_depth
        )
        found: list[str] = [finding["check"] for finding in findings]
        failing = [name for name in found if name in fatal]
        try:
            if findings or format or output:
                _print_findings(findings, format, output)
        except BrokenPipeError:
            if not failing:  # `| head` must not turn a failed check into a success
                raise
        if baseline:
            tell(f"The baseline accepts {counted(len(findings.known), 'finding')}.")
        tell(summary(found, "new finding" if baseline else "finding"))
    if failing:
        tell(f"Failed on {tally(failing)}.")
        raise typer.Exit(FOUND)


def _checks(names: list[str] | None, flag: str) -> list[str]:
    from logosdb.audit.checks import checks_named

    try:
        checks = checks_named(names or [])
    except LogosError as error:
        raise typer.BadParameter(str(error), param_hint=flag) from None
    if names and not checks:
        raise typer.BadParameter("name a check, such as broken-link, or all.", param_hint=flag)
    return list(checks)


def _print_findings(findings: Findings, format: AuditFormat | None, output: Path | None) -> None:
    is_page = output is not None and output.suffix.lower() in (".html", ".htm")
    if format is AuditFormat.HTML or (format is None and is_page):
        print_lines([findings.to_html()], output)
        return
    chosen = format_for(Format(format.value) if format else None, output)
    columns = _FINDING_COLUMNS[:-2] if chosen is Format.TABLE else _FINDING_COLUMNS
    print_rows(findings, columns, chosen, output)
