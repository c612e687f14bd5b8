import gzip
import random
import tracemalloc
import zlib

import brotli
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from logosdb.sources.content_codings import CUT_OFF, DAMAGED, BodyDecoder

PAGE = b"<p>" + random.Random(1).randbytes(150_000).hex(" ", 3).encode()
PACKERS = [
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda body: zlib.compress(body, wbits=-15)),
    ("br", lambda body: brotli.compress(body, quality=2)),
    ("zstd", zstandard.compress),
]
each_coding = pytest.mark.parametrize(("name", "pack"), PACKERS)


def decode(header, body, step=4096, **options):
    decoder = BodyDecoder(header, **options)
    pieces = [decoder.feed(body[start : start + step]) for start in range(0, len(body), step)]
    return b"".join([*pieces, decoder.finish()]), decoder


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.text(max_size=200).map(str.encode),
    st.sampled_from([1, 2, 1000]),
    st.lists(st.sampled_from(PACKERS), max_size=3),
    st.integers(1, 3000),
)
@pytest.mark.long
def test_any_stack_of_codings_is_undone_in_chunks_of_any_size(text, times, stack, step):
    body = packed = text * times
    for _, pack in stack:
        packed = pack(packed)
    result, decoder = decode(", ".join(name.upper() for name, _ in stack), packed, step)
    assert (result, decoder.damage, decoder.too_large) == (body, None, False)


@pytest.mark.parametrize("header", ["gzip", "deflate", "br", "zstd", "gzip, gzip", "utf-8", None])
@pytest.mark.parametrize(
    "body",
    [PAGE, b"", b"\n\n <html>", b"User-agent: *\nDisallow:\n", b"x marks", "Grüße".encode() * 400],
    ids=len,
)
def test_a_plain_body_passes_whatever_the_header_says(header, body):
    result, decoder = decode(header, body)
    assert (result, decoder.damage) == (body, None)


@pytest.mark.parametrize("header", ["gzip", "deflate", "br", "zstd", "gzip, br"])
@pytest.mark.parametrize("pack", [gzip.compress, zlib.compress, zstandard.compress])
def test_a_signature_outranks_the_header(header, pack):
    assert decode(header, pack(PAGE))[0] == PAGE


@each_coding
def test_a_cut_stream_gives_its_beginning_and_says_so(name, pack):
    result, decoder = decode(name, pack(PAGE)[:-50])
    assert decoder.damage == CUT_OFF
    assert len(result) > 100_000
    assert PAGE.startswith(result)


def test_a_wrong_checksum_is_damage_and_loses_nothing():
    result, decoder = decode("gzip", gzip.compress(PAGE)[:-8] + bytes(8))
    assert (result, decoder.damage) == (PAGE, DAMAGED)


@pytest.mark.parametrize(("name", "pack"), [PACKERS[0], PACKERS[4]])
@pytest.mark.parametrize("step", [1, 5000])
def test_members_in_a_row_are_joined_and_padding_is_ignored(name, pack, step):
    result, decoder = decode(name, pack(PAGE[:4000]) + pack(b"end") + b"\r\n\0\0\0", step)
    assert (result, decoder.damage) == (PAGE[:4000] + b"end", None)


@each_coding
def test_the_limit_is_exact(name, pack):
    assert not decode(name, pack(PAGE), limit=len(PAGE))[1].too_large
    result, decoder = decode(name, pack(PAGE), limit=len(PAGE) - 1)
    assert (result, decoder.too_large, decoder.damage) == (PAGE[:-1], True, None)


@each_coding
@pytest.mark.parametrize("stacked", [1, 2])
def test_a_bomb_allocates_little_more_than_the_limit(name, pack, stacked):
    bomb = bytes(40 * 2**20)
    for _ in range(stacked):
        bomb = pack(bomb)
    tracemalloc.start()
    result, decoder = decode(",".join([name] * stacked), bomb, step=len(bomb), limit=2**20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(result), decoder.too_large) == (2**20, True)
    assert peak < 12 * 2**20
