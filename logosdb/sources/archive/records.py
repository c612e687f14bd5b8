"""The records of a WARC or ARC file, one after another, with reading resumed after damage.

warcio is not used for this: it reads header lines of any length, accepts a record that is cut
off, stops at the first fault, and refuses gzip members that are not one for each record.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Generic, NamedTuple, TypeVar

from logosdb.sources.archive.headers import LINE_END, Arc, Format, Warc
from logosdb.sources.archive.limits import (
    MAX_HEADER_BYTES,
    RECORD_COST,
    Budget,
    CutOffError,
    DamageError,
)
from logosdb.sources.archive.streams import (
    STEP,
    Buffer,
    PackedRuns,
    PlainRun,
    Run,
    preview,
    salvage_head,
)
from logosdb.sources.content_codings import GZIP_MAGIC
from logosdb.sources.recorded import Fields

T = TypeVar("T")

_LENGTH = re.compile(r"[0-9]{1,18}")
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class Fault(NamedTuple):
    place: str
    problem: str
    """Ends the sentence "the record ..."."""
    lost: bool = True
    """False where the record is read all the same."""


@dataclass(slots=True)
class Record:
    fields: Fields
    block: Buffer
    place: str


class _Block(Buffer):
    def __init__(self, run: Run, length: int) -> None:
        super().__init__(_pieces(run, run.position + length))
        self._run = run
        self.start = run.position
        self.end = run.position + length

    def finish(self) -> None:
        self._run.skip(self.end - self._run.position)
        if self._run.position < self.end:
            raise CutOffError


def _pieces(run: Run, end: int) -> Iterator[bytes]:
    while run.position < end and (piece := run.take(min(end - run.position, STEP))):
        yield piece


def format_of(head: bytes) -> Format | None:
    """The format of a file that begins with `head`, gzipped or not."""
    if head.startswith(GZIP_MAGIC):
        head = preview(head) or salvage_head(head)
    head = head.removeprefix(_BYTE_ORDER_MARK).lstrip()
    if Warc.begins(head):
        return Warc
    return Arc if Arc.begins(head) else None


class RecordReader(Generic[T]):
    """Yields what `visit` makes of each sound record, and a `Fault` for each damaged stretch.

    Whether a record is sound is known only after `visit` has read it, so its result may be dropped.
    """

    def __init__(self, form: Format, budget: Budget, visit: Callable[[Record], T]) -> None:
        self._format = form
        self._budget = budget
        self._visit = visit
        self.place = "offset 0"

    def read(self, file: IO[bytes], packing: type[PackedRuns] | None) -> Iterator[T | Fault]:
        runs: Iterable[Run] = (
            packing(file, self._budget, self._format.begins)
            if packing
            else [PlainRun(file, self._budget)]
        )
        for run in runs:
            self.place = run.place()
            try:
                yield from self._read_run(run)
            except DamageError as error:
                yield Fault(self.place, str(error))

    def _read_run(self, run: Run) -> Iterator[T | Fault]:
        if run.peek(len(_BYTE_ORDER_MARK)) == _BYTE_ORDER_MARK:
            run.advance(len(_BYTE_ORDER_MARK))
        run.skip_padding()
        while run.peek(1):
            self.place = run.place()
            self._budget.spend(RECORD_COST)
            start = run.position
            try:
                yield from self._read_record(run)
            except DamageError as error:
                yield Fault(self.place, str(error))
                if not self._resume(run, start):
                    return

    def _resume(self, run: Run, start: int) -> bool:
        run.rewind(start)
        try:
            run.skip(1 if run.position == start else 0)
            return run.skip_to(self._format.next_record)
        except DamageError:
            return False

    def _read_record(self, run: Run) -> Iterator[T | Fault]:
        alone = run.position == 0
        if not self._at_record(run):
            raise DamageError("has no header")
        fields = self._format.read_header(run)
        if not _LENGTH.fullmatch(length := fields.get("content-length", "")):
            raise DamageError("has no valid Content-Length")
        block = _Block(run, int(length))
        result = self._visit(Record(fields, block, self.place))
        block.finish()
        try:
            sound = self._ends_here(run, block)
        except DamageError as error:
            # A gzip member's checksum comes last, and speaks of a record that is alone in it.
            blamed = alone and run.member.position < block.end
            if not blamed and not isinstance(error, _SwallowedError):
                yield result
                self.place = run.place()
            raise
        yield result
        if not sound:
            yield Fault(self.place, "is longer than its Content-Length says", lost=False)

    def _ends_here(self, run: Run, block: _Block) -> bool:
        """Go to what follows the block. False where the record plainly went on."""
        closed = run.peek(4).startswith(self._format.endings)
        run.skip_padding()
        if not run.peek(1) or self._at_record(run):
            return True
        after = run.position
        run.rewind(block.start)
        if run.position == block.start:
            # A record that was cut off, with more written after it, has swallowed the next.
            if run.skip_to(self._format.next_record) and run.position < block.end:
                raise _SwallowedError("is cut off")
            run.rewind(after)
        if not closed:
            run.skip_to(self._format.next_record)
        return closed

    def _at_record(self, run: Run) -> bool:
        return self._format.begins(run.peek_through(LINE_END, MAX_HEADER_BYTES) or b"")


class _SwallowedError(DamageError):
    pass
