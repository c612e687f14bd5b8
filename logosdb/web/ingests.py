"""Adding a site from the page. One ingest runs at a time, and outlasts the tab that began it."""

import asyncio
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import logosdb
from logosdb.errors import LogosError
from logosdb.urls import without_credentials, without_secrets
from logosdb.web.start_folder import StartFolder
from logosdb.web.workers import Step, StoppedError, Workers
from logosdb_schema.rows import IngestSummary, Origin


@dataclass
class Ingest:
    source: str
    """As it may be shown."""
    state: Literal["running", "stopping", "stopped", "failed", "done"] = "running"
    step: Step | None = None
    error: str | None = None
    summary: IngestSummary | None = None
    warnings: list[str] = field(default_factory=list)


class Ingests:
    def __init__(self, workers: Workers, folder: StartFolder) -> None:
        self.folder = folder
        self.latest: Ingest | None = None
        self._workers = workers
        self._task: asyncio.Task[None] | None = None

    def start(self, names: list[str], options: dict[str, Any]) -> None:
        sources = list(map(self.folder.source, names))
        if self.is_busy():
            raise LogosError("Another site is being loaded. Wait for it, or stop it.")
        first = sources[0]
        shown = without_secrets(without_credentials(first)) if "://" in first else first
        self.latest = Ingest(shown + f" and {len(sources) - 1:,} more" * (len(sources) > 1))
        self._task = asyncio.create_task(self._run(self.latest, sources, options))

    def is_busy(self) -> bool:
        return self._task is not None and not self._task.done()

    def stop(self) -> None:
        if self.latest and self.latest.state == "running":
            self.latest.state = "stopping"

    async def _run(self, ingest: Ingest, sources: list[str], options: dict[str, Any]) -> None:
        try:
            outcome = await self._workers.run_stoppable(
                partial(_ingest, sources, options),
                partial(setattr, ingest, "step"),
                lambda: ingest.state == "stopping",
            )
        except StoppedError:
            ingest.state = "stopped"
        except LogosError as error:
            ingest.state, ingest.error = "failed", str(error)
        else:
            ingest.state, ingest.summary, ingest.warnings = "done", outcome.value, outcome.warnings


def _ingest(sources: list[str], options: dict[str, Any], db: logosdb.Database) -> IngestSummary:
    summary = db.ingest(*sources, **options).summary
    assert summary is not None
    return summary


def origin(site: str, beside: str | None, db: logosdb.Database) -> Origin:
    """`beside` names the new version, which must not take the place of an earlier one."""
    if any(row["site"] == beside for row in db.sites()):
        raise LogosError(f"There is a site named {beside!r}. Give the new version another name.")
    return db.site(site).origin()
