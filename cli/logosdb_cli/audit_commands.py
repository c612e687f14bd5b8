"""The command `audit`."""

import inspect
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import logosdb
from logosdb.errors import LogosError
from logosdb.sources.options import flag_of
from logosdb_cli.command import failures_explained
from logosdb_cli.ingest_command import option_flag, prepare_ingest
from logosdb_cli.options import Db, Format, Output, Sites
from logosdb_cli.output import format_for, print_lines, print_rows
from logosdb_cli.terminal import counted, harmless, progress_bar, summary, tally, tell

if TYPE_CHECKING:
    from logosdb.audit.site_audit import Findings

commands = typer.Typer()

FOUND = 3
_COLUMNS = ("site", "check", "page", "target", "count", "detail", "path", "pages")
_PLACE_COLUMNS = ("severity", "file", "line", "suggestion")
_TABLE_COLUMNS = ("site", "severity", "check", "page", "line", "target", "count", "detail")
_MOST_UNJUDGED = 10
_SOURCE_OPTIONS = (
    *("base_url", "root", "scope", "partial", "render", "wait_for", "ignore_params"),
    *("max_pages", "delay", "concurrency", "timeout", "include", "exclude", "headers", "cookies"),
)


class AuditFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    PARQUET = "parquet"
    XLSX = "xlsx"
    HTML = "html"
    SARIF = "sarif"
    JUNIT = "junit"
    GITHUB = "github"


_SUFFIXES = {
    **dict.fromkeys([".html", ".htm"], AuditFormat.HTML),
    **dict.fromkeys([".sarif", ".sarif.json"], AuditFormat.SARIF),
    ".xml": AuditFormat.JUNIT,
}


def audit(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]",
            help="A folder, URL or archive to check without a database. Default: the stored sites.",
        ),
    ] = None,
    db: Db = None,
    site: Sites = None,
    check: Annotated[
        list[str] | None,
        typer.Option(metavar="CHECK,...", help="Run only these checks. Default: all."),
    ] = None,
    notes: Annotated[
        bool, typer.Option("--notes", help="List the notes, which are otherwise counted.")
    ] = False,
    outside: Annotated[
        bool, typer.Option("--outside", help="Ask other sites whether the links to them work.")
    ] = False,
    outside_fragments: Annotated[
        bool, typer.Option("--outside-fragments", help="As --outside, and check fragments too.")
    ] = False,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CHECK,...",
            help="Exit 3 if one of these finds a fault; or any `error`; or `all` but notes.",
        ),
    ] = None,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Accept the findings that `audit -o FILE.json` wrote."),
    ] = None,
    max_depth: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="List the pages more clicks from the root as deep."),
    ] = None,
    format: Annotated[
        AuditFormat | None, typer.Option(help="Default: table, or what the suffix of -o says.")
    ] = None,
    output: Output = None,
    **options: Any,
) -> None:
    """Find broken links, missing files, and what search engines stumble over.

    Each finding is an error, a warning or a note. A fault of the template is one finding.
    """
    fatal, chosen = _checks(fail_on, "--fail-on", to_fail=True), _checks(check, "--check")
    if fatal:  # no check can vouch for a page whose content is lacking
        is_all = set(_checks(["warning"], "")) <= set(fatal)
        fatal += ["not-rendered", *["deep-page"] * (is_all and max_depth is not None)]
    wanted: dict[str, Any] = {"baseline": baseline, "max_depth": max_depth}
    wanted |= {"outside": outside, "outside_fragments": outside_fragments}
    # A note that is to fail the run must be listed.
    wanted |= {"checks": chosen and chosen + fatal, "notes": notes or fatal}
    _check_fit(sources, db, site, options)
    with failures_explained():
        if sources:
            prepare_ingest(options)
            options["site"] = site[0] if site else None
            if _format(format, output) is AuditFormat.HTML:
                options["kernel"] = "logical"
            findings = logosdb.audit_source(*sources, progress=progress_bar, **wanted, **options)
        else:
            with logosdb.open(db, progress=progress_bar) as opened:
                findings = opened.audit(site or None, **wanted)
        found: list[str] = [finding["check"] for finding in findings]
        failing = [name for name in found if name in fatal and name != "not-judged"]
        try:
            if findings or format or output:
                _print_findings(findings, _format(format, output), output)
        except BrokenPipeError:
            if not failing:  # `| head` must not turn a failed check into a success
                raise
        _tell_of_the_rest(findings)
        if baseline:
            tell(f"The baseline accepts {counted(len(findings.known), 'finding')}.")
        tell(summary(found, "new finding" if baseline else "finding"))
    if failing:
        tell(f"Failed on {tally(failing)}.")
        raise typer.Exit(FOUND)


def _check_fit(
    sources: list[str] | None, db: str | None, sites: list[str] | None, options: dict[str, Any]
) -> None:
    if sources and db:
        raise typer.BadParameter("a SOURCE is audited without a database.", param_hint="--db")
    if sources and sites and sites[1:]:
        raise typer.BadParameter("a SOURCE has one name.", param_hint="--site")
    for name, value in options.items():
        if not sources and value not in (None, [], ()):
            raise typer.BadParameter("it is for a SOURCE. Name one.", param_hint=flag_of(name))


def _checks(names: list[str] | None, flag: str, *, to_fail: bool = False) -> list[str]:
    from logosdb.audit.checks import checks_named

    try:
        checks = checks_named(names or [], to_fail=to_fail)
    except LogosError as error:
        raise typer.BadParameter(str(error), param_hint=flag) from None
    if names and not checks:
        raise typer.BadParameter("name a check, such as broken-link, or all.", param_hint=flag)
    return list(checks)


def _format(chosen: AuditFormat | None, output: Path | None) -> AuditFormat:
    name = output.name.lower() if output else ""
    by_suffix = (format for suffix, format in _SUFFIXES.items() if name.endswith(suffix))
    return chosen or next(by_suffix, None) or AuditFormat(format_for(None, output))


def _print_findings(findings: "Findings", format: AuditFormat, output: Path | None) -> None:
    writers = {
        AuditFormat.HTML: findings.to_html,
        AuditFormat.SARIF: findings.to_sarif,
        AuditFormat.JUNIT: findings.to_junit,
        AuditFormat.GITHUB: findings.to_github,
    }
    if format in writers:
        print_lines(filter(None, [writers[format]()]), output)
    else:
        columns = _TABLE_COLUMNS if format is AuditFormat.TABLE else _COLUMNS + _PLACE_COLUMNS
        print_rows(findings, columns, Format(format), output)


def _tell_of_the_rest(findings: "Findings") -> None:
    unjudged = [note for note in findings.notes if note["check"] == "not-judged"]
    if unjudged:
        tell(f"{counted(len(unjudged), 'target')} could not be judged:")
        for note in unjudged[:_MOST_UNJUDGED]:
            tell(harmless(f"  {note['target']}  {note['detail']}"))
        if unjudged[_MOST_UNJUDGED:]:
            tell("  ... `--check not-judged` lists all.")
    if findings.unchecked:
        tell(
            f"{counted(findings.unchecked, 'outside URL')} left unchecked. `--outside` checks them."
        )
    if notes := [note["check"] for note in findings.notes if note["check"] != "not-judged"]:
        tell(f"{summary(list(notes), 'note')} `--notes` lists them.")


*_own, _ = inspect.signature(audit).parameters.values()
_flags = list(map(option_flag, _SOURCE_OPTIONS))
audit.__signature__ = inspect.Signature([*_own, *_flags])  # type: ignore[attr-defined]
audit.__annotations__ |= {flag.name: flag.annotation for flag in _flags}
commands.command()(audit)
