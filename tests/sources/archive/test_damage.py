import contextlib
import gzip
import random
import tempfile
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logosdb.errors import SourceError
from logosdb.sources.archive import is_archive
from tests.sources.archive.records import (
    ARC_HEADER,
    HTML,
    SITE,
    arc_record,
    gzipped,
    gzipped_whole,
    header,
    html,
    http,
    page,
    plain,
    read,
    response,
    wacz,
    write,
    zipped,
)

BODIES = {f"/{n}": html(random.Random(n).randbytes(400).hex()) for n in range(1, 6)}
RECORDS = [response(url, body) for url, body in BODIES.items()]
ARC = [arc_record(SITE + url, http(200, HTML) + body) for url, body in BODIES.items()]
each_packing = pytest.mark.parametrize("pack", [plain, gzipped])


def without(*urls):
    return {url: body for url, body in BODIES.items() if url not in urls}


@pytest.mark.parametrize("records", [RECORDS, ARC], ids=["warc", "arc"])
@each_packing
def test_a_file_cut_anywhere_in_its_third_record_gives_two_pages_and_a_warning(load, pack, records):
    start, third = pack(records[:2]), pack(records[2:3])
    for size in [*range(1, 30), *range(30, len(third) - 4, 37)]:
        found = load(start + third[:size])
        assert found.pages == without("/3", "/4", "/5")
        assert (found.skipped, found.complete) == ({"damaged record": 1}, False)
        (warning,) = found.warnings
        assert f"0.warc, offset {len(start)}: the record " in warning


def test_a_cut_in_one_gzip_member_names_the_unpacked_offset(load):
    data = gzipped_whole(RECORDS[:3])
    found = load(data[:-200])
    assert found.pages == without("/3", "/4", "/5")
    assert found.warnings[0].endswith(
        f"offset 0 (unpacked byte {len(plain(RECORDS[:2]))}): the record is cut off."
    )


@each_packing
def test_records_written_after_a_cut_one_are_read(load, pack):
    third = pack(RECORDS[2:3])
    for size in range(12, len(third) - 12, 11):
        found = load(pack(RECORDS[:2]) + third[:size] + pack(RECORDS[3:]))
        assert (found.pages, found.skipped) == (without("/3"), {"damaged record": 1}), size


def test_no_flipped_bit_in_a_gzip_member_gives_a_wrong_page(load):
    data = gzipped(RECORDS)
    for at in range(len(gzipped(RECORDS[:2])) + 10, len(gzipped(RECORDS[:3])), 3):
        found = load(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
        assert (found.pages, found.skipped) == (without("/3"), {"damaged record": 1}), at


@pytest.mark.parametrize("pack", [plain, gzipped, gzipped_whole])
@pytest.mark.parametrize(
    ("third", "problem"),
    [
        (b"rubbish\r\n" * 20_000, "has no header"),
        (header("response", "/3", "-5") + b"body\r\n\r\n", "has no valid Content-Length"),
        (header("response", "/3", 0, X="x" * 2**20), "has a header of more than 1 MiB"),
    ],
    ids=["rubbish", "length", "header"],
)
def test_reading_resumes_after_what_is_no_record(load, pack, third, problem):
    found = load(pack([*RECORDS[:2], third, *RECORDS[3:]]))
    assert (found.pages, found.skipped) == (without("/3"), {"damaged record": 1})
    assert [warning.rpartition(": ")[2] for warning in found.warnings] == [f"the record {problem}."]


@each_packing
def test_a_length_past_the_end_of_the_file_costs_one_record(load, pack):
    third = header("response", "/3", 10**17) + http(200, HTML) + b"<p>\r\n\r\n"
    assert load(pack([*RECORDS[:2], third, *RECORDS[3:]])).pages == without("/3")


@each_packing
def test_a_length_that_is_too_short_keeps_the_page_with_a_warning(load, pack):
    block = http(200, HTML) + BODIES["/1"]
    found = load(
        pack([header("response", "/1", len(block) - 2) + block + b"\r\n\r\n", *RECORDS[1:]])
    )
    assert found.pages == {**BODIES, "/1": BODIES["/1"][:-2]}
    assert "offset 0: the record is longer than its Content-Length" in found.warnings[0]


@pytest.mark.parametrize(
    ("flawed", "words"),
    [
        (response("/1", BODIES["/1"][:300], day=2, WARC_Truncated="length"), "only in part"),
        (response("/1", b"fff\r\n<p>", HTML, "Transfer-Encoding: chunked", day=2), "only in part"),
        (
            response(
                "/1", gzip.compress(BODIES["/1"])[:300], HTML, "Content-Encoding: gzip", day=2
            ),
            "compressed body is cut off",
        ),
    ],
    ids=["WARC-Truncated", "chunk", "gzip"],
)
def test_part_of_a_page_is_used_only_for_want_of_a_whole_one(load, flawed, words):
    alone = load([flawed])
    assert (list(alone.pages), alone.complete) == (["/1"], False)
    assert words in alone.warnings[0]
    both = load([flawed, RECORDS[0]])
    assert (both.pages, both.warnings, both.complete) == ({"/1": BODIES["/1"]}, [], True)


def test_a_wacz_that_is_cut_off_gives_the_records_it_still_has(load):
    found = load(wacz(RECORDS)[: len(gzipped(RECORDS[:3]))])
    assert (found.pages, found.complete) == (without("/3", "/4", "/5"), False)
    assert "list of members is damaged or cut off" in found.warnings[0]


def test_members_of_a_wacz_that_cannot_be_read_are_named(load):
    members = {"archive/a.warc": RECORDS[0], "archive/b": b"rubbish", "datapackage.json": "{}"}
    found = load(zipped(members), zipped({"c.warc": RECORDS[1]}, zipfile.ZIP_BZIP2))
    assert (list(found.pages), found.complete) == (["/1"], False)
    assert "0.warc, member archive/b is no WARC" in found.warnings[0]
    assert "1.warc, member c.warc is neither stored nor deflated" in found.warnings[1]


def test_endless_damage_ends_the_file_and_fills_no_screen(load):
    found = load([RECORDS[0], *[header("response", "/x", "?")] * 5000], [RECORDS[1]])
    assert (list(found.pages), found.skipped) == (["/1", "/2"], {"damaged record": 1000})
    assert len(found.warnings) == 21
    assert any("The rest of it was not read" in warning for warning in found.warnings)


def test_a_full_temporary_folder_is_a_clear_error(load, monkeypatch):
    try:
        full = open("/dev/full", "r+b")  # noqa: PTH123, SIM115
    except OSError:
        pytest.skip("this system has no /dev/full")
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: full)
    with pytest.raises(SourceError, match=r"No space left.*TMPDIR"):
        load([page("/")])


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.sampled_from(
        [
            *(pack(RECORDS) for pack in (plain, gzipped, gzipped_whole, wacz)),
            *(pack([ARC_HEADER, *ARC]) for pack in (plain, gzipped)),
            wacz(RECORDS, [{"url": SITE}], zipfile.ZIP_DEFLATED),
        ]
    ),
    st.randoms(use_true_random=False),
)
def test_any_damage_gives_a_balanced_account_or_a_clear_error(tmp_path_factory, data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.choice([rng.randrange(len(data)), len(data) - rng.randint(1, 250)])
        data[at : at + rng.choice([1, 1, 1, 40])] = rng.randbytes(rng.choice([0, 1, 1, 1]))
    paths = write(tmp_path_factory.mktemp("fuzz"), bytes(data))
    is_archive(paths[0])
    with contextlib.suppress(SourceError):
        assert len(read(paths).pages) <= len(BODIES)
