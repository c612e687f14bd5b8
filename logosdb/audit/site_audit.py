"""Auditing one site, and the result of auditing several."""

from collections.abc import Iterable
from functools import cache

from logosdb.audit import page_checks
from logosdb.audit.baseline import Baseline, Known
from logosdb.audit.faults import link_faults
from logosdb.audit.new_links import NewLinks
from logosdb.audit.result import AuditedSite
from logosdb.errors import warn
from logosdb.progress import Progress
from logosdb.store.engine import Run
from logosdb.store.graph.link_survey import Survey
from logosdb.store.graph.pages import read_pages, without_content
from logosdb.store.graph.sites import StoredSite
from logosdb.template.learner import learn_template
from logosdb.template.template import Template
from logosdb_schema.findings import CHECKS, Check, Finding


class Findings(list[Finding]):
    """The findings that no baseline accepted: by site, then by check, the most repeated first."""

    def __init__(self, sites: Iterable[AuditedSite]) -> None:
        self._sites = list(sites)
        super().__init__(finding for site in self._sites for finding in site.findings)
        self.known = [finding for site in self._sites for finding in site.known]
        """Those that the baseline accepted."""

    def to_html(self) -> str:
        """A report in one file, with pictures of each site's structure."""
        from logosdb.audit.report import html_report

        return html_report(self._sites)


def audit_site(
    run: Run,
    site: StoredSite,
    checks: list[Check],
    known: list[Known],
    max_depth: int,
    progress: Progress,
) -> AuditedSite:
    pages = read_pages(run, site.id)
    survey = Survey(run, site, pages, progress)

    @cache
    def template() -> Template | None:
        return None if without_content(run, pages) else learn_template(run, pages)

    faults = [
        *link_faults(run, [link for link in survey.faulty if link.check in checks], template),
        *page_checks.not_rendered(run, pages),
        *page_checks.orphans(survey),
        *page_checks.dead_ends(survey),
        *page_checks.deep_pages(survey, max_depth),
        *page_checks.duplicate_titles(survey),
    ]
    if "duplicate-page" in checks:
        if learned := template():
            faults += page_checks.duplicate_pages(run, survey, learned, progress)
        else:
            checks = [check for check in checks if check != "duplicate-page"]
            warn(
                f"The site {site.name!r} has pages without content, so duplicate-page was not"
                " checked. Its GXL file must be exported with --dom."
            )
    faults.sort(key=lambda f: (CHECKS.index(f.check), -f.count, f.pages[0].path, f.target or ""))

    spreading = NewLinks(run, Baseline(known, site.scope), template, len(pages))
    audited = AuditedSite(site, pages, dict(survey.types_by_level), checks, [], [])
    for fault in faults:
        if fault.check in checks:
            old, new = spreading.split(fault) if known else (None, fault)
            if old:
                audited.known.append(old.finding(site.name))
            if new:
                audited.findings.append(new.finding(site.name))
    return audited
