"""Reading files into one collection of captures, with a count of every record."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

from logosdb.errors import SourceError
from logosdb.skips import Skips
from logosdb.sources.archive.captures import Capture, Wanted, read_capture
from logosdb.sources.archive.containers import ZIP_ERRORS, Part, Seeds, Unreadable, parts_of
from logosdb.sources.archive.limits import MAX_FAULTS, Budget, FileLimitError
from logosdb.sources.archive.methods import Methods, Request, read_request
from logosdb.sources.archive.records import Fault, Record, RecordReader
from logosdb.sources.recorded import Fields, name_of, parse_fields, target_url
from logosdb.spool import Spool

_FIELDS_BYTES = 64 * 1024
_OTHER_TYPES = ("conversion", "continuation")


class Info(NamedTuple):
    fields: Fields


class Note(NamedTuple):
    """A metadata record, with what our own crawler may have put in it."""

    url: str
    unvisited: str | None
    in_sitemap: bool


class Skip(NamedTuple):
    reason: str
    name: str


Item = Capture | Request | Info | Note | Skip


@dataclass
class Collection:
    spool: Spool
    wanted: Wanted = "pages"
    seen: int = 0
    skipped: Skips = field(default_factory=Skips)
    captures: list[Capture] = field(default_factory=list)
    notes: dict[str, list[Note]] = field(default_factory=dict)
    """By file."""
    seeds: list[str] = field(default_factory=list)
    crawls: dict[str, Fields] = field(default_factory=dict)
    """The `logosdb-` fields of warcinfo records, by file."""
    unread: list[str] = field(default_factory=list)
    """Warnings of whole files and members."""
    damage: dict[str, str] = field(default_factory=dict)
    """Warnings of records, one for each place."""
    methods: Methods = field(default_factory=Methods)

    def read_file(self, path: Path) -> Iterator[int]:
        """Yields how many of the file's bytes are done, each time that they grow."""
        done = 0
        with path.open("rb") as file:
            for _ in self._read_parts(name_of(path), file, Budget(path.stat().st_size)):
                if file.tell() > done:
                    yield (done := file.tell())

    def _read_parts(self, name: str, file: IO[bytes], budget: Budget) -> Iterator[None]:
        found = False
        try:
            for part in parts_of(name, file, budget):
                found = found or not isinstance(part, Seeds)
                if isinstance(part, Seeds):
                    self.seeds += filter(None, map(target_url, part.urls))
                elif isinstance(part, Unreadable):
                    self.unread.append(part.message)
                else:
                    yield from self._read_part(part, budget)
        except FileLimitError as error:
            self.unread.append(f"{name} {error}. The rest of it was not read.")
        if not found:
            raise SourceError(f"{name} is no WARC, ARC or WACZ file. Leave it out.")

    def _read_part(self, part: Part, budget: Budget) -> Iterator[None]:
        reader = RecordReader(part.format, budget, lambda record: self._item(record, budget))
        faults = 0
        try:
            for item in reader.read(part.file, part.packing):
                if isinstance(item, Fault):
                    self._add_fault(item, part.name)
                    if (faults := faults + 1) == MAX_FAULTS:
                        raise FileLimitError(f"is damaged in {MAX_FAULTS:,} places")
                else:
                    self._add(item, part.name)
                yield
        except ZIP_ERRORS:
            self._add_fault(Fault(reader.place, "has damaged ZIP data"), part.name)
        except FileLimitError as error:
            raise FileLimitError(f"{error} (at {reader.place})") from None

    def _item(self, record: Record, budget: Budget) -> Item:
        kind = record.fields.get("warc-type", "").lower()
        name = record.fields.get("warc-target-uri", "").strip("<>") or record.place
        if kind == "warcinfo":
            return Info(_own_fields(record))
        url = target_url(record.fields.get("warc-target-uri"))
        if kind == "request":
            return read_request(record, url)
        if kind in ("response", "resource", "revisit"):
            if url:
                return read_capture(record, url, self.spool, budget, self.wanted)
            return Skip("not a web URL", name)
        if kind == "metadata" and url and (fields := _own_fields(record)):
            in_sitemap = fields.get("logosdb-in-sitemap") == "true"
            return Note(url, fields.get("logosdb-unvisited"), in_sitemap)
        known = kind == "metadata" or kind in _OTHER_TYPES
        return Skip(f"{kind} record" if known else "record of an unknown type", name)

    def _add(self, item: Item, file: str) -> None:
        self.seen += 1
        match item:
            case Capture():
                item.number, item.file = self.seen, file
                self.captures.append(item)
                self.methods.add(item)
            case Request():
                self.skipped.add("request record", item.url or file)
                self.methods.add(item)
            case Info(fields):
                self.skipped.add("warcinfo record", file)
                if fields:
                    self.crawls.setdefault(file, {}).update(fields)
            case Note():
                self.notes.setdefault(file, []).append(item)
            case Skip(reason, name):
                self.skipped.add(reason, name)

    def _add_fault(self, fault: Fault, file: str) -> None:
        where = f"{file}, {fault.place}"
        self.damage[where] = f"{where}: the record {fault.problem}."
        if fault.lost:
            self.seen += 1
            self.skipped.add("damaged record", where)


def _own_fields(record: Record) -> Fields:
    data = record.block.peek(_FIELDS_BYTES)
    if b"logosdb-" not in data:
        return {}
    return {name: text for name, text in parse_fields(data).items() if name.startswith("logosdb-")}
