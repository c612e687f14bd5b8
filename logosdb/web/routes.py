"""The routes under `/api`. Each hands a job to a worker. Those in docs/web.md are public."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import HTMLResponse, Response
from pydantic import BaseModel, ConfigDict, Field

from logosdb.errors import LogosError
from logosdb.row_text import to_json
from logosdb.web import comparisons, console, inert_markup, ingests, searches, stored_pages
from logosdb.web import lessons as teaching
from logosdb.web import views as browsing
from logosdb.web.cookbook import recipes
from logosdb.web.lessons import Lesson
from logosdb.web.workers import Lane, Limits, Outcome, Workers
from logosdb_schema.comparison import Basis

routes = APIRouter()


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid")

    query: str
    parameters: dict[str, Any] = {}
    format: Literal["json", "csv"] = "json"


class NewSite(BaseModel):
    """Of an ingest's options only these, as others name files to write."""

    model_config = ConfigDict(extra="forbid")

    source: str
    is_corpus: bool = False
    """Whether the sources are what that folder holds."""
    site: str | None = None
    max_pages: int | None = Field(None, ge=1)
    keep_files: bool | None = None
    replace: bool = False


class Refresh(BaseModel):
    model_config = ConfigDict(extra="forbid")

    site: str
    beside: str | None = None
    """A name for the new copy, which then leaves the old one as it is."""
    keep_files: bool | None = None
    replace: bool = False


async def _run(request: Request, lane: Lane, job: Callable[..., Any], *given: Any) -> Outcome[Any]:
    workers: Workers = request.app.state.workers
    return await workers.run(lane, partial(job, *given), request.is_disconnected)


def _json(value: Any) -> Response:
    return Response(to_json(value), media_type="application/json")


def _with_warnings(outcome: Outcome[dict[str, Any]]) -> Response:
    return _json({**outcome.value, "warnings": outcome.warnings})


def _download(outcome: Outcome[bytes]) -> Response:
    return Response(outcome.value, media_type="application/octet-stream")


@routes.get("/sites")
async def sites(request: Request) -> Response:
    return _json((await _run(request, "browsing", browsing.sites)).value)


@routes.get("/stats")
async def stats(request: Request, site: str) -> Response:
    return _json((await _run(request, "reports", browsing.stats, site)).value)


@routes.post("/query")
async def query(request: Request, asked: Query) -> Response:
    workers: Workers = request.app.state.workers
    limits: Limits = request.app.state.limits
    job = partial(console.run, asked.query, asked.parameters, asked.format, limits)
    outcome = await workers.run_limited(job, limits, request.is_disconnected)
    if asked.format == "json":
        return _with_warnings(outcome)
    cut = {"Logosdb-Truncated": to_json(outcome.value["truncated"])}
    return Response(outcome.value["csv"], media_type="text/csv", headers=cut)


@routes.get("/private/database")
async def database(request: Request) -> Response:
    loader: ingests.Ingests | None = request.app.state.ingests
    found = (await _run(request, "browsing", browsing.database)).value
    is_loading = bool(loader and loader.is_busy())
    return _json({**found, "folder": loader and str(loader.folder.top), "is_loading": is_loading})


def _ingests(request: Request) -> ingests.Ingests:
    loader: ingests.Ingests | None = request.app.state.ingests
    if loader is None:
        raise HTTPException(403, "Only a server on a loopback address loads sites")
    return loader


@routes.get("/private/folder")
async def folder(request: Request, path: str = ".") -> Response:
    return _json(await asyncio.to_thread(_ingests(request).folder.listing, path))


@routes.get("/private/ingest")
async def ingest(request: Request) -> Response:
    latest = _ingests(request).latest
    return _json(latest and asdict(latest))


@routes.post("/private/ingest")
async def add(request: Request, new: NewSite) -> Response:
    loader = _ingests(request)
    names = loader.folder.within(new.source) if new.is_corpus else [new.source]
    loader.start(names, new.model_dump(exclude={"source", "is_corpus"}))
    return await ingest(request)


@routes.post("/private/refresh")
async def refresh(request: Request, asked: Refresh) -> Response:
    loader = _ingests(request)
    origin = (await _run(request, "browsing", ingests.origin, asked.site, asked.beside)).value
    options: dict[str, Any] = {**origin["options"], "replace": asked.replace}
    if asked.beside:
        options["site"] = asked.beside
    if origin["kind"] == "crawl":
        options["keep_files"] = asked.keep_files
    loader.start(origin["sources"], options)
    return await ingest(request)


@routes.post("/private/stop")
async def stop(request: Request) -> Response:
    _ingests(request).stop()
    return await ingest(request)


@routes.get("/private/search")
async def search(
    request: Request,
    q: str,
    site: str | None = None,
    under: str | None = None,
    category: str | None = None,
    limit: int = 20,
) -> Response:
    given = (q, site, under, category, limit)
    return _json((await _run(request, "search", searches.search, *given)).value)


@routes.get("/private/categories")
async def categories(request: Request, site: str | None = None) -> Response:
    return _json((await _run(request, "search", searches.categories, site)).value)


@routes.get("/private/report")
async def report(request: Request, site: str, form: Literal["html", "csv"]) -> Response:
    return _download(await _run(request, "reports", browsing.findings_file, site, form))


@routes.get("/private/changes")
async def changes(request: Request, old: str, new: str) -> Response:
    return _with_warnings(await _run(request, "reports", comparisons.changes, old, new))


@routes.get("/private/changes.csv")
async def changes_file(request: Request, old: str, new: str) -> Response:
    return _download(await _run(request, "reports", comparisons.changes_file, old, new))


@routes.get("/private/clusters")
async def clusters(
    request: Request, on: Basis = "structure", groups: int | None = None
) -> Response:
    return _with_warnings(await _run(request, "reports", comparisons.clusters, on, groups))


@routes.get("/private/alignment")
async def alignment(request: Request, a: str, b: str, on: Basis = "structure") -> Response:
    return _with_warnings(await _run(request, "reports", comparisons.alignment, a, b, on))


@routes.get("/private/comparison")
async def comparison_file(
    request: Request,
    subject: Literal["report", "clusters", "distances"],
    on: Basis = "structure",
    groups: int | None = None,
) -> Response:
    return _download(await _run(request, "reports", comparisons.file, subject, on, groups))


@routes.get("/private/findings")
async def findings(request: Request, site: str) -> Response:
    return _with_warnings(await _run(request, "reports", browsing.findings, site))


@routes.get("/private/kernel")
async def kernel(request: Request, site: str) -> Response:
    return _json((await _run(request, "browsing", browsing.kernel, site)).value)


@routes.get("/private/links")
async def links(request: Request, site: str, page: str) -> Response:
    return _json((await _run(request, "browsing", browsing.links, site, page)).value)


@routes.get("/private/explanation")
async def explanation(request: Request, site: str, page: str) -> Response:
    return _json((await _run(request, "studying", browsing.explanation, site, page)).value)


@routes.get("/private/segments")
async def segments(request: Request, site: str, page: str) -> Response:
    return _json((await _run(request, "studying", browsing.segments, site, page)).value)


@routes.get("/private/stored")
async def stored(
    request: Request, site: str, page: str, text: bool = False, sought: str | None = None
) -> Response:
    lane: Lane = "studying" if text else "browsing"
    job = stored_pages.text_page if text else stored_pages.stored_page
    try:
        html = (await _run(request, lane, job, site, page, sought)).value
    except LogosError as error:
        html = inert_markup.notice(str(error))
    return HTMLResponse(html, headers={"Content-Security-Policy": inert_markup.POLICY})


@routes.get("/private/markdown")
async def markdown(request: Request, site: str, page: str) -> Response:
    text = (await _run(request, "studying", stored_pages.markdown, site, page)).value
    return Response(text.encode(errors="replace") + b"\n", media_type="text/plain")


@routes.get("/private/file")
async def file(request: Request, site: str, url: str, v: str = "") -> Response:
    media_type, body = (await _run(request, "files", stored_pages.file, site, url, v)).value
    headers = {
        "Content-Security-Policy": stored_pages.FILE_POLICY,
        "Cache-Control": "private, max-age=600",
    }
    return Response(body, media_type=media_type, headers=headers)


@routes.get("/private/console")
async def console_settings(request: Request) -> Response:
    limits: Limits = request.app.state.limits
    return _json({"recipes": recipes(), "seconds": limits.seconds, "rows": limits.rows})


@routes.post("/private/trial")
async def trial(request: Request, lesson: Lesson) -> Response:
    return _with_warnings(await _run(request, "studying", teaching.trial, lesson))


@routes.get("/private/wrappers")
async def wrappers(request: Request) -> Response:
    # In the lane of trials, so that their worker has loaded the database by the first click.
    return _json((await _run(request, "studying", teaching.wrappers)).value)


@routes.post("/private/wrappers")
async def save(request: Request, lesson: Lesson) -> Response:
    return _with_warnings(await _run(request, "studying", teaching.save, lesson))


@routes.get("/private/lesson")
async def reopened(request: Request, name: str) -> Response:
    return _json((await _run(request, "studying", teaching.reopened, name)).value)


@routes.get("/private/wrapper")
async def wrapper(request: Request, name: str, form: Literal["json", "xslt"] = "json") -> Response:
    text = (await _run(request, "browsing", teaching.exported, name, form)).value
    return Response(text.encode(errors="replace"), media_type="text/plain")


@routes.get("/private/records")
async def records(request: Request, site: str, name: str) -> Response:
    text = (await _run(request, "reports", teaching.records_as_csv, site, name)).value
    return Response(text, media_type="text/csv")
