"""The routes under `/api`. Each hands a job to a worker. Those in docs/web.md are public."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response
from pydantic import BaseModel, ConfigDict

from logosdb.errors import LogosError
from logosdb.row_text import to_json
from logosdb.web import console, stored_pages
from logosdb.web import lessons as teaching
from logosdb.web import views as browsing
from logosdb.web.cookbook import recipes
from logosdb.web.workers import Lane, Limits, Outcome, Workers

routes = APIRouter()


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid")

    query: str
    parameters: dict[str, Any] = {}
    format: Literal["json", "csv"] = "json"


class Lesson(BaseModel):
    site: str
    name: str = "draft"
    examples: list[dict[str, Any]]
    many: bool = False


async def _run(request: Request, lane: Lane, job: Callable[..., Any], *given: Any) -> Outcome[Any]:
    workers: Workers = request.app.state.workers
    return await workers.run(lane, partial(job, *given), request.is_disconnected)


def _json(value: Any) -> Response:
    return Response(to_json(value), media_type="application/json")


def _with_warnings(outcome: Outcome[dict[str, Any]]) -> Response:
    return _json({**outcome.value, "warnings": outcome.warnings})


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
async def stored(request: Request, site: str, page: str) -> Response:
    try:
        html = (await _run(request, "browsing", stored_pages.inert_page, site, page)).value
    except LogosError as error:
        html = stored_pages.notice(str(error))
    return HTMLResponse(html, headers={"Content-Security-Policy": stored_pages.POLICY})


@routes.get("/private/console")
async def console_settings(request: Request) -> Response:
    limits: Limits = request.app.state.limits
    return _json({"recipes": recipes(), "seconds": limits.seconds, "rows": limits.rows})


@routes.post("/private/trial")
async def trial(request: Request, lesson: Lesson) -> Response:
    given = (lesson.site, lesson.examples, lesson.many)
    return _with_warnings(await _run(request, "studying", teaching.trial, *given))


@routes.get("/private/wrappers")
async def wrappers(request: Request) -> Response:
    # In the lane of trials, so that their worker has loaded the database by the first click.
    return _json((await _run(request, "studying", teaching.wrappers)).value)


@routes.post("/private/wrappers")
async def save(request: Request, lesson: Lesson) -> Response:
    given = (lesson.site, lesson.name, lesson.examples, lesson.many)
    return _with_warnings(await _run(request, "studying", teaching.save, *given))


@routes.get("/private/wrapper")
async def wrapper(request: Request, name: str, form: Literal["json", "xslt"] = "json") -> Response:
    text = (await _run(request, "browsing", teaching.exported, name, form)).value
    return Response(text.encode(errors="replace"), media_type="text/plain")


@routes.get("/private/records")
async def records(request: Request, site: str, name: str) -> Response:
    text = (await _run(request, "reports", teaching.records_as_csv, site, name)).value
    return Response(text, media_type="text/csv")
