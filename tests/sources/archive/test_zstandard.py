import random

import pytest
import zstandard

from tests.sources.archive.records import page, plain, response, zipped

NOISE = random.Random(0).randbytes(150_000).hex().encode()
RECORDS = [
    response("/large", b"<p>" + NOISE),
    *(page(f"/{number}", f"/{number + 1}") for number in range(200)),
]
DICTIONARY = zstandard.train_dictionary(2048, RECORDS[1:])


def skippable(data, kind=0x5D):
    return bytes([kind, 0x2A, 0x4D, 0x18]) + len(data).to_bytes(4, "little") + data


def frames(pieces, dictionary=DICTIONARY):
    packer = zstandard.ZstdCompressor(dict_data=dictionary, write_checksum=True)
    return [packer.compress(piece) for piece in pieces]


HEAD, WHOLE = skippable(DICTIONARY.as_bytes()), plain(RECORDS)
FILES = {
    "no dictionary": plain(frames(RECORDS, None)),
    "one frame": zstandard.compress(WHOLE),
    "dictionary": HEAD + plain(frames(RECORDS)),
    "packed dictionary": skippable(zstandard.compress(HEAD[8:])) + plain(frames(RECORDS)),
    "frames anywhere": HEAD + plain(frames(WHOLE[n : n + 999] for n in range(0, len(WHOLE), 999))),
    "extension frames": HEAD + skippable(b"note", 0x50).join(frames(RECORDS)),
    "joined files": plain([*frames(RECORDS[:9], None), HEAD, *frames(RECORDS[9:])]),
    "in a ZIP": zipped({"a.warc.zst": HEAD + plain(frames(RECORDS))}),
}


@pytest.mark.parametrize("form", FILES)
def test_it_reads_as_the_plain_file_does(load, form):
    read = load(FILES[form])
    assert (read.pages, read.warnings) == (load(RECORDS).pages, [])


@pytest.mark.parametrize("spoil", [lambda it: it[:-9], lambda it: it[:20] + b"xx" + it[22:]])
@pytest.mark.parametrize("place", [5, 200])
def test_damage_costs_one_record(load, spoil, place):
    packed = frames(RECORDS)
    packed[place] = spoil(packed[place])
    read = load(HEAD + plain(packed))
    assert load(RECORDS).pages.keys() - read.pages.keys() == {f"/{place - 1}"}
    assert not read.complete


def test_a_bomb_is_refused(load):
    bomb = zstandard.compress(response("/bomb", bytes(140 * 2**20), "Content-Type: video/mp4"))
    read = load(bomb + zstandard.compress(page("/")))
    assert "decompression bomb" in read.warnings[0]
    assert list(read.pages) == ["/"]
