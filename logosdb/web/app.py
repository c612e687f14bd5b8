"""The application: the page's files, the routes behind it, and its errors."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from logosdb.errors import LogosError, NotFoundError, StoreError
from logosdb.web.guards import Guards, refusal
from logosdb.web.ingests import Ingests
from logosdb.web.routes import routes
from logosdb.web.start_folder import StartFolder
from logosdb.web.workers import Limits, WorkerError, Workers

_STATIC = Path(__file__).parent / "static"
_VIEWS = ("/", "/site", "/add", "/search", "/map", "/page", "/cypher", "/teach", "/compare")
_STATUSES = ((NotFoundError, 404), (StoreError, 503), (WorkerError, 500), (LogosError, 400))


def create_app(workers: Workers, limits: Limits, *, token: str | None, any_host: bool) -> FastAPI:
    """With `any_host` others can reach it, so it loads no sites."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain
    # FastAPI's own pages about the routes would load scripts from the internet.
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.workers = workers
    app.state.limits = limits
    app.state.ingests = None if any_host else Ingests(workers, StartFolder(Path.cwd()))
    app.add_middleware(Guards, token=token, any_host=any_host)
    app.include_router(routes, prefix="/api")
    app.mount("/static", StaticFiles(directory=_STATIC))
    for view in _VIEWS:
        app.add_api_route(view, _shell, methods=["GET", "HEAD"])

    @app.exception_handler(LogosError)
    async def failed(_: Request, error: LogosError) -> Response:
        status = next(status for kind, status in _STATUSES if isinstance(error, kind))
        return refusal(status, str(error).encode(errors="replace").decode())

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        where = ascii(".".join(map(str, first["loc"])))
        return refusal(400, f"The request is wrong at {where}: {first['msg']}.")

    @app.exception_handler(HTTPException)
    async def unknown(request: Request, error: HTTPException) -> Response:
        if error.status_code == 404 and not request.scope["path"].startswith(("/api/", "/static/")):
            return FileResponse(_STATIC / "index.html", 404)
        return refusal(error.status_code, f"{error.detail}.")

    return app


async def _shell() -> Response:
    return FileResponse(_STATIC / "index.html")
