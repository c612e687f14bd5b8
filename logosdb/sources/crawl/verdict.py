"""Whether a crawl got the whole site, and what to tell the user where it did not."""

import re
import shlex
from collections import Counter
from dataclasses import dataclass, field

from logosdb.sources.crawl.crawler import Run
from logosdb.sources.crawl.fetcher import STOPPED
from logosdb.sources.crawl.login import HOW_TO_LOG_IN
from logosdb.sources.crawl.phrases import counted, same_command
from logosdb.sources.crawl.start_url import target_of
from logosdb.sources.crawl.visit import Trouble, Visit
from logosdb.sources.crawl.walk import PAST_MAX_DEPTH, PAST_MAX_PAGES
from logosdb.sources.documents import Kind
from logosdb.sources.options import CrawlOptions

_FEW = 5
_MANY_ALIKE = 20


@dataclass(slots=True)
class Verdict:
    complete: bool = True
    finished: bool = True
    """False where another run could get further, so that the journal is worth keeping."""
    only_failures: bool = True
    """False where pages may be lacking that were never asked for."""
    warnings: list[str] = field(default_factory=list)

    def lacks(self, warning: str, resumable: bool) -> None:
        self.complete = False
        self.finished &= not resumable
        self.warnings.append(warning)


def judge(run: Run, crawl: CrawlOptions) -> Verdict:
    verdict = Verdict()
    _judge_limits(run, crawl, verdict)
    verdict.only_failures = verdict.complete
    if run.stopped:
        left = sum(visit.reason == STOPPED for visit in run.visits)
        verdict.lacks(
            f"The site is down or blocks the crawl: {run.stopped}. The crawl stopped"
            + (f" with {counted(left, 'URL')} left" if left else "")
            + f". Later, run {same_command(crawl)} to go on, perhaps with a longer --delay or a "
            "new login.",
            resumable=True,
        )
    else:
        _judge_refusals(run, verdict)
    _judge_faults(run, verdict)
    _judge_failures(run, crawl, verdict)
    if run.listing and not run.listing.is_whole:
        verdict.complete = verdict.only_failures = False
    return verdict


def _judge_limits(run: Run, crawl: CrawlOptions, verdict: Verdict) -> None:
    for reason, flag, limit in (
        (PAST_MAX_PAGES, "--max-pages", crawl.max_pages),
        (PAST_MAX_DEPTH, "--max-depth", crawl.max_depth),
    ):
        if left := [visit.url for visit in run.visits if visit.reason == reason]:
            verdict.lacks(
                f"The crawl stopped at {flag} {limit}, with {counted(len(left), 'URL')} left. "
                f"To go on from there, run {same_command(crawl)} with a higher {flag}."
                + (_endless_family(run, left) if reason == PAST_MAX_PAGES else ""),
                resumable=True,
            )


def _endless_family(run: Run, left: list[str]) -> str:
    """A calendar or a search looks like any long list, so the user has to be the judge."""
    pages = [visit.url for visit in run.visits if visit.kind is Kind.PAGE]
    family, count = Counter(map(_family, pages)).most_common(1)[0]
    if count < max(_MANY_ALIKE, len(pages) / 2) or family not in map(_family, left):
        return ""
    return (
        f" {count:,} of the pages differ only in a number or a query. If they are a trap, such as "
        f"a calendar, add --exclude {shlex.quote('^' + family)}."
    )


def _family(url: str) -> str:
    path, mark, _ = target_of(url).partition("?")
    return re.sub(r"\d+", "*", path) + (mark or "$")


def _judge_refusals(run: Run, verdict: Verdict) -> None:
    """Many sites keep a few pages private. More than a few, and we have not seen the site."""
    refused = [visit for visit in run.visits if visit.trouble is Trouble.REFUSED]
    if _more_than_a_few(refused, run):
        verdict.lacks(
            f"The site refused {_described(refused)}. {HOW_TO_LOG_IN} "
            "If they are private, leave them out with --exclude.",
            resumable=False,
        )


def _judge_faults(run: Run, verdict: Verdict) -> None:
    """A few URLs that always fail are broken links, which most large sites have."""
    if failed := [visit for visit in run.visits if visit.trouble is Trouble.FAULT]:
        verdict.warnings.append(
            f"The server failed on {_described(failed)}. Pages behind them may be lacking."
        )
        verdict.complete &= not _more_than_a_few(failed, run)


def _more_than_a_few(visits: list[Visit], run: Run) -> bool:
    pages = run.reused_pages + run.fetched_pages
    return len(visits) >= max(min(pages, _FEW), pages / 10)


def _judge_failures(run: Run, crawl: CrawlOptions, verdict: Verdict) -> None:
    for trouble, sentence in (
        (Trouble.PASSING, f"Could not fetch {{}}. Run {same_command(crawl)} to try again."),
        (Trouble.UNREADABLE, "Could not read all of {}. --exclude leaves such URLs out."),
    ):
        failed = [it for it in run.visits if it.trouble is trouble and it.reason != STOPPED]
        if failed:
            verdict.lacks(sentence.format(_described(failed)), trouble is Trouble.PASSING)


def _described(visits: list[Visit]) -> str:
    first = visits[0]
    which = ", such as" if len(visits) > 1 else ","
    return f"{counted(len(visits), 'URL')}{which} {first.url}: {first.why}"
