"""From the start URL, through its redirects, to the root page and the scope."""

import shlex
from dataclasses import dataclass

from logosdb.errors import SourceError
from logosdb.sources.crawl.client import NO_CONNECTION, ROBOT_NAME
from logosdb.sources.crawl.login import HOW_TO_LOG_IN, Login
from logosdb.sources.crawl.robots import Robots
from logosdb.sources.crawl.start_url import same_site, target_of
from logosdb.sources.crawl.visit import Trouble, Visit
from logosdb.sources.crawl.visitor import Visitor
from logosdb.sources.documents import Kind
from logosdb.urls import Scope, folder_of, is_web, origin_of, without_fragment

MAX_REDIRECTS = 20


@dataclass(slots=True)
class Start:
    redirects: list[Visit]
    root: Visit
    scope: Scope
    warnings: list[str]


async def find_start(
    start_url: str, given: Scope | None, visitor: Visitor, robots: Robots, login: Login
) -> Start:
    """Raises `SourceError` where the start URL leads to no page of the site."""
    redirects: dict[str, Visit] = {}
    url = start_url
    for _ in range(MAX_REDIRECTS + 1):
        if await robots.refusal(url):
            raise SourceError(_barred(url, robots.failure(url)))
        visit = await visitor.visit(url)
        if not visit.location:
            break
        redirects[url] = visit
        target = without_fragment(visit.location)
        _check_redirect(start_url, visit, target, given)
        # A site may send us round once, to see that we keep its cookie.
        if target in redirects and not any(each.sets_cookie for each in redirects.values()):
            break
        login.move_to(target)
        url = target
        if url in redirects and (visit := await visitor.visit(url, again=True)).kind is Kind.PAGE:
            del redirects[url]
            break
    if visit.kind is not Kind.PAGE:
        raise SourceError(_no_page(visit, login))
    if given and url not in given:
        raise SourceError(
            f"The start page {url} is outside --scope {given.prefix}. Start from a page inside it."
        )
    scope, warnings = (given, []) if given else _scope(start_url, url)
    return Start(list(redirects.values()), visit, scope, warnings)


def _scope(start_url: str, root_url: str) -> tuple[Scope, list[str]]:
    origin, path = origin_of(root_url), target_of(start_url).partition("?")[0]
    # `/docs` proves to be the folder `/docs/` where it redirects there, or below.
    for folder in (origin + path.removesuffix("/") + "/", folder_of(origin + path)):
        if root_url in Scope(folder):
            return Scope(folder), []
    folder = folder_of(root_url)
    moved = f"{start_url} redirects to {root_url}, so the scope is {folder}. --scope sets another."
    return Scope(folder), [moved]


def _check_redirect(start_url: str, visit: Visit, target: str, given: Scope | None) -> None:
    leads = f"{start_url} redirects to {target}"
    if given and target in given and visit.trouble is None:
        return
    if visit.trouble is Trouble.REFUSED:
        raise SourceError(
            f"{leads}, a login page. Give a valid login with --cookie or --header; or, to crawl "
            f"without one, run: logosdb ingest {shlex.quote(target)}"
        )
    if not is_web(target):
        raise SourceError(f"{leads}, which is no web page. Start from another URL.")
    if not same_site(visit.url, target):
        raise SourceError(
            f"{leads}, which is on another site. To crawl that site, run: "
            f"logosdb ingest {shlex.quote(target)}"
        )
    if given and visit.url in given and origin_of(visit.url) == origin_of(target):
        raise SourceError(f"{leads}, which is outside --scope {given.prefix}. Widen the scope.")


def _barred(url: str, failure: Visit | None) -> str:
    robots_txt = f"{origin_of(url)}/robots.txt"
    if failure is None:
        return (
            f"{robots_txt} bars {url}, so it was not fetched. Start from a page that it allows; "
            f"or, if the site is yours, allow 'User-agent: {ROBOT_NAME}' there."
        )
    if failure.status is None:
        return (
            f"Cannot reach {origin_of(url)} for its robots.txt: {failure.why}. "
            "Check the URL and the network, then try again."
        )
    return (
        f"{robots_txt} cannot be read: {failure.why}. Nothing was fetched, as a crawler must then "
        "take the whole site as barred. Try again later."
    )


def _no_page(visit: Visit, login: Login) -> str:
    if visit.location:
        return f"{visit.url} redirects in a loop or without end. {HOW_TO_LOG_IN}"
    if visit.kind is Kind.RESOURCE:
        return (
            f"{visit.url} is no HTML page (its type is {visit.header('content-type') or 'unknown'})"
            ". Start from a page. To ingest an archive, download it first."
        )
    if visit.trouble is Trouble.REFUSED and login.withheld_from(visit.url):
        advice = "The login is not sent there, as it never leaves its host or goes down to http."
    elif visit.trouble is Trouble.REFUSED and login.names:
        advice = "Check that the login is still valid, and that the site admits crawlers."
    elif visit.trouble is Trouble.REFUSED:
        advice = f"The site may block crawlers. {HOW_TO_LOG_IN}"
    elif visit.trouble in (Trouble.PASSING, Trouble.FAULT) and visit.reason != NO_CONNECTION:
        advice = "Try again later."
    else:
        advice = "Check the URL, or start from another page."
    return f"Cannot fetch {visit.url}: {visit.why}. {advice}"
