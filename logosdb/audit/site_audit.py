"""Auditing one site, and the result of auditing several."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from logosdb.audit import duplicates, markup_checks, outside_links, page_checks
from logosdb.audit.baseline import Baseline, Known
from logosdb.audit.checks import ABOUT, OF_CONTENT, About
from logosdb.audit.declarations import Declarations
from logosdb.audit.faults import Fault, link_faults
from logosdb.audit.new_links import NewLinks
from logosdb.audit.places import Places
from logosdb.audit.result import AuditedSite
from logosdb.audit.subject import Subject
from logosdb.audit.suggestions import Suggestions
from logosdb.audit.unstored_loads import unstored_loads
from logosdb.errors import warn
from logosdb.progress import Progress
from logosdb.store.engine import Run
from logosdb.store.graph.sites import StoredSite
from logosdb_schema.findings import CHECKS, Check, Finding


class Findings(list[Finding]):
    """The findings that no baseline accepted: by site, then by check, the most repeated first."""

    def __init__(self, sites: Iterable[AuditedSite]) -> None:
        self._sites = list(sites)
        super().__init__(finding for site in self._sites for finding in site.findings)
        self.known = [finding for site in self._sites for finding in site.known]
        """Those that the baseline accepted."""
        self.notes = [finding for site in self._sites for finding in site.notes]
        """The notes that were not asked for, and so are not in the list."""
        self.unjudged = [it for it in [*self, *self.notes] if it["check"] == "not-judged"]
        """Targets whose answer does not tell whether they exist."""
        self.unchecked = sum(site.unchecked for site in self._sites)
        """How many URLs on other sites were left unchecked, for want of `outside`."""

    def about(self, check: Check) -> About:
        """A check's `heading`, `severity` and `meaning`."""
        return ABOUT[check]

    def to_html(self) -> str:
        """A report in one file, with pictures of each site's structure."""
        from logosdb.audit.report import html_report

        return html_report(self._sites)

    def to_sarif(self) -> str:
        """SARIF 2.1.0, for code scanning."""
        from logosdb.audit.ci_formats import sarif

        return sarif(self._sites)

    def to_junit(self) -> str:
        """JUnit XML, in which each error and warning is a failure."""
        from logosdb.audit.ci_formats import junit

        return junit(self._sites)

    def to_github(self) -> str:
        """A line for each finding, which GitHub Actions shows as an annotation."""
        from logosdb.audit.ci_formats import github

        return "\n".join(github(self._sites))


class Request(NamedTuple):
    checks: list[Check]
    """Those to run."""
    listed: list[Check]
    """Those whose findings are listed. The others' are kept apart, as notes."""
    max_depth: int
    outside: outside_links.Answers | None = None
    outside_fragments: bool = False


def audit_site(
    run: Run, site: StoredSite, request: Request, known: list[Known], progress: Progress
) -> AuditedSite:
    subject = Subject(run, site, progress)
    checks = request.checks
    if len(subject.profiles) < len(subject.pages) and (lost := OF_CONTENT.intersection(checks)):
        checks = [check for check in checks if check not in lost]
        warn(
            f"The site {site.name!r} has pages without content, so duplicate-page was not"
            " checked, nor the markup. Its GXL file must be exported with --dom."
        )
    unchecked = 0
    if "broken-outside-link" in checks and not request.outside:
        checks = [check for check in checks if check != "broken-outside-link"]
        unchecked = len({*outside_links.outside_urls(subject).values()})
    faults = [fault for fault in _faults(subject, checks, request) if fault.check in checks]
    faults.sort(key=lambda f: (CHECKS.index(f.check), -f.count, f.pages[0].path, f.target or ""))

    spreading = NewLinks(run, Baseline(known, site.scope), subject.template, len(subject.pages))
    finding = _finding_maker(subject)
    types = dict(subject.survey.types_by_level)
    audited = AuditedSite(site, subject.pages, types, checks, [], [], [], unchecked)
    for fault in faults:
        old, new = spreading.split(fault) if known else (None, fault)
        is_listed = fault.check in request.listed
        if old and is_listed:
            audited.known.append(finding(_with_source_first(old, subject)))
        if new:
            rows = audited.findings if is_listed else audited.notes
            rows.append(finding(_with_source_first(new, subject)))
    return audited


def _faults(subject: Subject, checks: list[Check], request: Request) -> Iterator[Fault]:
    declared = Declarations(subject)
    unstored = unstored_loads(subject) if "missing-resource" in checks else ()
    links = [
        link
        for link in (*subject.survey.faulty, *declared.broken_links(), *unstored)
        if link.check in checks and link.page.id not in subject.stray_templates
    ]
    if request.outside:
        links += outside_links.faulty_links(subject, request.outside, request.outside_fragments)
    yield from _once(list(link_faults(subject.run, links, subject.template)), subject)
    yield from page_checks.not_rendered(subject)
    yield from page_checks.deep_pages(subject, request.max_depth)
    yield from markup_checks.faults(subject)
    yield from declared.canonicals()
    yield from declared.translations()
    yield from duplicates.descriptions(subject)
    # These may parse pages.
    if "orphan" in checks:
        yield from page_checks.orphans(subject)
    if "dead-end" in checks:
        yield from page_checks.dead_ends(subject)
    if "duplicate-title" in checks:
        yield from duplicates.titles(subject)
    if any("sitemap" in check for check in checks):
        yield from declared.sitemap()
    if {"duplicate-page", "near-duplicate"} & {*checks} and (template := subject.template()):
        yield from duplicates.contents(subject, template)


def _once(faults: list[Fault], subject: Subject) -> Iterator[Fault]:
    """Without what only a print version repeats, and what an error page says of itself."""
    elsewhere = {
        (fault.check, written.text)
        for fault in faults
        for link, written in fault.links
        if written.text and link.page.id not in subject.print_versions
    }
    for fault in faults:
        if not all(
            (link.page.id in subject.print_versions and (link.check, written.text) in elsewhere)
            or (link.page.id in subject.error_pages and written.href.startswith("#"))
            for link, written in fault.links
        ):
            yield fault


def _with_source_first(fault: Fault, subject: Subject) -> Fault:
    """The first page is the one to mend, and not one that is made from it."""
    made = (subject.print_versions, subject.error_pages, subject.unlisted, subject.copies)
    pages = sorted(fault.pages, key=lambda page: any(page.id in ids for ids in made))
    return fault if fault.check.startswith(("duplicate", "near")) else replace(fault, pages=pages)


def _finding_maker(subject: Subject) -> Callable[[Fault], Finding]:
    places, suggestions = Places(subject), Suggestions(subject)

    def finding(fault: Fault) -> Finding:
        file, line = places.of(fault)
        detail, meant = fault.detail, suggestions.of(fault)
        if meant:
            address, mark, name = meant.rpartition("#")
            is_name = fault.check == "missing-fragment"
            rest = subject.scope.remainder(address or name)
            detail += f"; did you mean {mark + name if is_name else rest or meant}?"
        return Finding(
            site=subject.site.name,
            check=fault.check,
            page=fault.pages[0].url,
            target=fault.target,
            count=fault.count,
            detail=detail,
            path=fault.pages[0].path,
            pages=[page.url for page in fault.pages],
            severity=ABOUT[fault.check].severity,
            file=file,
            line=line,
            suggestion=meant,
        )

    return finding
