"""Time and peak memory of reading a WARC, against its size and beside warcio's iteration.

    python benchmarks/archive.py [--megabytes 30 300 1500] [--runs 3]

Each file is generated: a gzip member for each record, and for every page of 30 kB two images of
100 kB that do not compress, each with its request. Every reader runs in a process of its own, and
reads the body of every page. Nothing is parsed or stored.
"""

import argparse
import gzip
import random
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

READERS = {
    "logosdb": """
from pathlib import Path
from logosdb.ingest.archive import read_archives
from logosdb.ingest.options import SourceOptions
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
REPORT = """
import resource
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(len(sizes), sum(sizes), peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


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


def measure(reader: str, path: Path) -> tuple[float, float, tuple[int, int]]:
    """Seconds, peak MiB, and the number and total size of the pages."""
    start = time.perf_counter()
    command = [sys.executable, "-c", f"import sys{READERS[reader]}{REPORT}", str(path)]
    pages, size, peak = subprocess.check_output(command).split()
    return time.perf_counter() - start, float(peak), (int(pages), int(size))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--megabytes", type=int, nargs="+", default=[30, 300, 1500])
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    print("| file | pages | reader | median time | peak memory |\n" + "| --- " * 5 + "|")
    for megabytes in arguments.megabytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "site.warc.gz")
            generate(path, megabytes * 10**6)
            runs = [{name: measure(name, path) for name in READERS} for _ in range(arguments.runs)]
        if len({result[2] for run in runs for result in run.values()}) > 1:
            sys.exit(f"The readers found different pages: {runs}")
        for name in READERS:
            seconds, peaks, found = zip(*(run[name] for run in runs), strict=True)
            print(
                f"| {megabytes:,} MB | {found[0][0]:,} | {name} "
                f"| {statistics.median(seconds):.1f} s | {max(peaks):.0f} MiB |"
            )


if __name__ == "__main__":
    main()
