"""All that the browser has in place of a network: a source that answers its requests."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, Protocol

LIMIT_SECONDS = 15.0
"""How long a page may take to come to rest."""
MAX_REDIRECTS = 10

_CACHE_BYTES = 128 * 2**20


class Request(NamedTuple):
    url: str
    method: str = "GET"
    headers: tuple[tuple[str, str], ...] = ()
    body: bytes | None = None


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    """By names in lower case."""
    body: bytes = b""


class Refusal(NamedTuple):
    reason: str
    is_passing: bool = False
    """Whether another try may succeed."""


class Network(Protocol):
    @property
    def limit(self) -> float:
        """The seconds that a page may take, apart from the gaps."""

    @property
    def gap(self) -> float:
        """The seconds between two requests."""

    async def answer(self, request: Request) -> Reply | Refusal:
        """Redirects are followed here, since the browser would follow them unasked."""

    async def aclose(self) -> None: ...


class Cache:
    """Asks once for what many pages need, such as their scripts."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.endless: set[str] = set()
        """URLs, without their queries, that a page has waited for in vain."""
        self._answers: dict[Request, asyncio.Task[Reply | Refusal]] = {}
        self._waiting: Counter[Request] = Counter()
        self._sizes: dict[Request, int] = {}
        self._size = 0

    async def answer(self, request: Request) -> Reply | Refusal:
        key = request._replace(headers=tuple(it for it in request.headers if it[0] != "referer"))
        if key not in self._answers:
            self._answers[key] = asyncio.create_task(self.network.answer(request))
        task = self._answers[key]
        self._waiting[key] += 1
        try:
            return await asyncio.shield(task)
        finally:
            self._waiting[key] -= 1
            if not self._waiting[key]:
                del self._waiting[key]
                self._keep_or_drop(key, task)

    def _keep_or_drop(self, key: Request, task: asyncio.Task[Reply | Refusal]) -> None:
        self._size -= self._sizes.pop(key, 0)
        answer = None if task.cancel() or task.cancelled() or task.exception() else task.result()
        if not isinstance(answer, Reply):
            del self._answers[key]
            return
        self._sizes[key] = len(answer.body)
        self._size += len(answer.body)
        while self._size > _CACHE_BYTES:
            oldest = next(iter(self._sizes))
            self._size -= self._sizes.pop(oldest)
            if oldest not in self._waiting:
                del self._answers[oldest]
