"""The answers for a site's outside links: stored ones of the last day, and new ones."""

from collections.abc import Set
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from logosdb.errors import StoreError, warn
from logosdb.operations.context import Context
from logosdb.sources.outside import TIMEOUT, ask_outside
from logosdb.store.graph.outside_answers import read_answers, replace_answers
from logosdb.store.graph.sites import StoredSite, read_sites
from logosdb.urls import is_web
from logosdb_schema.outside import Answer

_KEPT_FOR = timedelta(days=1)


class OutsideAnswers:
    """Of one site. It asks while the audit reads, and stores once the reading is over."""

    def __init__(self, context: Context, name: str, timeout: float | None = None) -> None:
        self._context, self._name, self._timeout = context, name, timeout or TIMEOUT
        self._new: dict[str, Answer] = {}

    def __call__(self, site: StoredSite, targets: Set[str]) -> dict[str, Answer]:
        known = self._known()
        if lacking := targets - known.keys():
            answers = ask_outside(lacking, _home(site), self._context.progress, self._timeout)
            self._new |= {answer.url: answer for answer in answers}
        return known | self._new

    def store(self) -> None:
        if not any(answer.checked_at for answer in self._new.values()):
            return
        store = self._context.store
        try:
            with store.writing(self._name):
                if read_sites(store.run, self._name):  # it may have been dropped meanwhile
                    kept = [answer for answer in self._known().values() if answer.checked_at]
                    with store.engine.transaction() as run:
                        replace_answers(run, self._name, kept)
        except StoreError as error:
            warn(
                f"The answers of other sites were not stored, and will be asked for again. {error}"
            )

    def _known(self) -> dict[str, Answer]:
        now = datetime.now(UTC)
        return {
            answer.url: answer
            for answer in read_answers(self._context.run, self._name)
            if abs(now - datetime.fromisoformat(answer.checked_at or "")) < _KEPT_FOR
        } | self._new


def _home(site: StoredSite) -> str | None:
    """None for the address that is made up for a folder."""
    is_made_up = urlsplit(site.scope).netloc.endswith(".localhost") and not is_web(site.source)
    return None if is_made_up else site.scope
