"""Each bomb is read in a process that is allowed far less memory than the bomb expands to."""

import gzip
import json
import struct
import subprocess
import sys
import zipfile
import zlib

import brotli
import pytest
import zstandard

from tests.sources.archive.records import HTML, gzipped, header, http, page, response, write, zipped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")

MIB = 2**20
READ = """
import json, resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_AS, (500 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
resource.setrlimit(resource.RLIMIT_FSIZE, (2**30, 2**30))
from logosdb.sources.archive import read_archives
from logosdb.sources.options import SourceOptions
with read_archives([Path(sys.argv[1])], SourceOptions(), lambda *_: None) as reading:
    (site,) = reading.sites
    pages = [each.url.rpartition("/")[2] for each in site.documents if each.read]
    print(json.dumps([pages, " ".join(reading.warnings), site.complete]))
"""


def deflated(start, filler, mebibytes):
    """Raw deflate of `start` and much filler, made by repeating one compressed block."""
    packer = zlib.compressobj(9, wbits=-15)
    first = packer.compress(start) + packer.flush(zlib.Z_FULL_FLUSH)
    block = packer.compress(filler * (MIB // len(filler))) + packer.flush(zlib.Z_FULL_FLUSH)
    return first + block * mebibytes + packer.flush()


def gzip_bomb(start, filler=b" ", mebibytes=4096):
    return gzip.compress(b"")[:10] + deflated(start, filler, mebibytes) + bytes(8)


def brotli_bomb():
    packer = brotli.Compressor(quality=2, lgwin=24)
    return b"".join(packer.process(b"<p>" + b" " * MIB) for _ in range(600)) + packer.finish()


def zstd_bomb():
    packer = zstandard.ZstdCompressor(level=1).compressobj()
    return b"".join(packer.compress(b"<p>" + b" " * MIB) for _ in range(600)) + packer.flush()


def read_capped(folder, data):
    (path,) = write(folder, data)
    done = subprocess.run(
        [sys.executable, "-c", READ, path], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    pages, warnings, complete = json.loads(done.stdout)
    assert not complete
    return pages, warnings


def between_pages(packed):
    return gzipped([page("/a")]) + packed + gzipped([page("/z")])


@pytest.mark.parametrize(
    ("coding", "bomb"),
    [
        ("gzip", lambda: gzip_bomb(b"<p>")),
        ("deflate", lambda: deflated(b"<p>", b" ", 4096)),
        ("gzip, gzip", lambda: gzip.compress(gzip_bomb(b"<p>"))),
        ("br", brotli_bomb),
        ("zstd", zstd_bomb),
    ],
)
@pytest.mark.long
def test_a_bomb_in_a_body(tmp_path, coding, bomb):
    record = response("/bomb", bomb(), HTML, f"Content-Encoding: {coding}")
    pages, warnings = read_capped(tmp_path, between_pages(gzipped([record])))
    assert pages == ["a", "z"]
    assert "/bomb is larger than 64 MiB when decoded, and is refused" in warnings


@pytest.mark.parametrize(
    ("start", "words"),
    [
        (header("response", "/b", 2**32) + http(200, HTML), "128 MiB plus 100 times its size"),
        (header("metadata", "/b", 2**32), "128 MiB plus 100 times its size"),
        (header("response", "/b", 2**32) + b"HTTP/1.1 200 ", "128 MiB plus 100 times its size"),
        (b"WARC/1.0\r\nWARC-Type:", "header of more than 1 MiB"),
    ],
    ids=["page", "other record", "HTTP head", "WARC header"],
)
@pytest.mark.long
def test_a_bomb_in_a_record(tmp_path, start, words):
    pages, warnings = read_capped(tmp_path, between_pages(gzip_bomb(start)))
    assert pages == ["a", "z"]
    assert words in warnings


@pytest.mark.parametrize(
    "many",
    [
        lambda: (
            gzipped(
                [response("/b", gzip_bomb(b"<p>", mebibytes=65), HTML, "Content-Encoding: gzip")]
            )
            * 300
        ),
        lambda: gzip_bomb(b"", header("metadata", None, 0), 100),
        lambda: gzip_bomb(
            header("response", "/b", 2**32) + http(200, HTML, "Transfer-Encoding: chunked"),
            b"1\r\nx\r\n",
            64,
        ),
    ],
    ids=["bombs", "records", "chunks"],
)
@pytest.mark.long
def test_many_small_things_that_add_up(tmp_path, many):
    pages, warnings = read_capped(tmp_path, gzipped([page("/a")]) + many())
    assert pages == ["a"]
    assert "512 MiB plus 100 times its size, and is refused as a decompression bomb" in warnings


def wacz_with(name, declared_size):
    """A ZIP whose first member is 4 GiB deflated, and says that it has `declared_size`."""
    bomb = deflated(header("response", "/b", 2**32) + http(200, HTML), b" ", 4095)
    data = bytearray(zipped({name: bomb, "archive/z.warc": page("/z"), "datapackage.json": "{}"}))
    entry = struct.unpack("<I", data[-6:-2])[0]
    struct.pack_into("<H", data, entry + 10, zipfile.ZIP_DEFLATED)
    struct.pack_into("<I", data, entry + 24, declared_size)
    return bytes(data)


@pytest.mark.parametrize(
    ("declared_size", "words"),
    [(4095 * MIB, "expands to more than 128 MiB plus 100 times"), (100 * MIB, "damaged ZIP data")],
)
def test_a_bomb_in_a_wacz(tmp_path, declared_size, words):
    pages, warnings = read_capped(tmp_path, wacz_with("archive/bomb.warc", declared_size))
    assert pages == ["z"]
    assert "member archive/bomb.warc" in warnings
    assert words in warnings
