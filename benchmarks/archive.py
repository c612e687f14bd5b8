"""Time and peak memory of reading a WARC, against its size and beside warcio's iteration.

Each file is generated: a gzip member for each record, and for every page of 30 kB two images of
100 kB that do not compress, each with its request. Every reader runs in a process of its own, and
reads the body of every page. Nothing is parsed or stored.
"""

import gzip
import random
import sys
import uuid
from functools import partial
from pathlib import Path

from bench import Bench
from measuring import expect_same, heading, in_turns, measure, row

MEGABYTES = (30, 300, 1500)
READERS = {
    "logosdb": """
from pathlib import Path
from logosdb.sources.archive import read_archives
from logosdb.sources.options import SourceOptions
from logosdb.progress import no_progress
with read_archives([Path(sys.argv[1])], SourceOptions(), no_progress) as reading:
    sizes = [len(each.read()) for site in reading.sites for each in site.documents if each.read]
""",
    "warcio": """
from warcio import ArchiveIterator
with open(sys.argv[1], "rb") as stream:
    sizes = [
        len(record.content_stream().read())
        for record in ArchiveIterator(stream)
        if record.rec_type == "response" and record.http_headers["Content-Type"] == "text/html"
    ]
""",
}
REPORT = "print(len(sizes), sum(sizes))"


def record(kind: str, url: str, block: bytes) -> bytes:
    header = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n"
        f"WARC-Record-ID: <{uuid.uuid4().urn}>\r\nWARC-Date: 2020-01-01T00:00:00Z\r\n"
        f"Content-Type: application/http; msgtype={kind}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return gzip.compress(header.encode() + block + b"\r\n\r\n", 1)


def generate(path: Path, size: int) -> None:
    rng = random.Random(1)
    words = [rng.randbytes(3).hex() for _ in range(2000)]
    with path.open("wb") as file:
        while file.tell() < size:
            page = f"<!doctype html><p>{' '.join(rng.choices(words, k=4300))}".encode()
            images = [("image/jpeg", rng.randbytes(100_000)) for _ in range(2)]
            for media_type, body in [("text/html", page), *images]:
                url = f"https://example.org/{file.tell()}"
                head = f"HTTP/1.1 200 OK\r\nContent-Type: {media_type}\r\n\r\n".encode()
                file.write(record("request", url, b"GET / HTTP/1.1\r\n\r\n"))
                file.write(record("response", url, head + body))


def beside_warcio(bench: Bench) -> None:
    heading("Reading a WARC, without parsing or storing")
    path = bench.work / "site.warc.gz"
    works = {
        name: partial(
            measure, [sys.executable, "-c", f"import sys{code}{REPORT}", path], bench.work
        )
        for name, code in READERS.items()
    }
    for megabytes in MEGABYTES:
        generate(path, megabytes * 10**6)
        ours, theirs = in_turns(bench.runs, works).values()
        expect_same("number and size of the pages", ours.output, theirs.output)
        row(f"{megabytes:,} MB, {int(ours.output.split()[0]):,} pages", ours, "warcio", theirs)
