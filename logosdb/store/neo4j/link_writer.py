"""Writing links on threads: while the server commits one batch, it works on the next."""

from collections import deque
from threading import Thread

from logosdb.store.engine import Run
from logosdb.store.link_rows import LinkRows
from logosdb.store.link_writer import CypherWriter

_THREADS = 2
_STOP_SECONDS = 1.0


class ThreadedWriter(CypherWriter):
    def __init__(self, run: Run, site_id: int) -> None:
        super().__init__(run, site_id)
        self._threads: deque[Thread] = deque()
        self._error: BaseException | None = None

    def send(self, rows: LinkRows) -> None:
        self.write_urls(rows)
        self.write_target_anchors(rows)
        if rows.count_links():
            self._wait_for_all_but(_THREADS - 1)
            thread = Thread(target=self._write_behind, args=[rows], daemon=True)
            thread.start()
            self._threads.append(thread)

    def wait(self) -> None:
        self._wait_for_all_but(0)

    def stop(self) -> None:
        """A statement that hangs is not waited for."""
        super().stop()
        for thread in self._threads:
            thread.join(_STOP_SECONDS)

    def _wait_for_all_but(self, count: int) -> None:
        while len(self._threads) > count and not self._error:
            self._threads[0].join()
            self._threads.popleft()
        if self._error:
            raise self._error

    def _write_behind(self, rows: LinkRows) -> None:
        try:
            self.write_links(rows)
        except BaseException as error:
            self._error = self._error or error
