import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logosdb.dom.encodings import declared_encoding, decode, encoding_of
from logosdb.dom.links import parse_page


def test_the_html5lib_cases(shared):
    cases = [
        case
        for file in sorted((shared / "data/encoding").glob("*.dat"))
        for case in re.findall(rb"#data\n(.*?)\n#encoding\n([^\n]*)", file.read_bytes(), re.DOTALL)
    ]
    assert len(cases) == 82
    for body, name in cases:
        expected = name.decode().lower()
        assert (declared_encoding(body) or "windows-1252") == expected, body[:200]


RUSSIAN = "Съешь же ещё этих мягких французских булок"
JAPANESE = "これは日本語のページです。ようこそ"
CHINESE = "第一届中国软件工程学术研讨会通知"


@pytest.mark.parametrize(
    ("title", "codec", "head", "header"),
    [
        ("Café", "utf-8-sig", "", "text/html; charset=ISO-8859-1"),
        ("Café", "utf-16", "<meta charset=iso-8859-1>", None),
        ("Café", "utf-16-le", "", None),
        ("Café", "utf-8", "", None),
        ("Café", "utf-8", "<meta charset=utf-16>", None),
        ("Café à la crème", "cp1252", "", None),
        ("A naïve offer for £5", "cp1252", "", None),
        ("“Café” €5", "cp1252", "<meta charset=latin1>", None),
        ("Café", "cp1252", "<meta charset=utf-8>", 'text/html;charset="windows-1252"'),
        ("Café", "utf-8", "<meta charset=utf-8>", "text/html; charset=nonsense"),
        (RUSSIAN, "cp1251", "", None),
        (RUSSIAN, "koi8-r", "", None),
        (RUSSIAN, "koi8-r", f"<!--{'x' * 5000}--><meta charset=koi8-r>", None),
        (JAPANESE, "shift_jis", "", None),
        (JAPANESE, "euc-jp", "", None),
        (CHINESE, "gbk", "", None),
        (CHINESE + "𠀀", "gb18030", "<meta charset=gb2312>", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_title_reads_as_in_a_browser(title, codec, head, header):
    body = f"<html>{head}<title>{title}</title>".encode(codec)
    assert parse_page(body, "https://example.org/", header).title == title


def test_a_meta_in_a_late_script_declares_nothing():
    body = f"<!--{'x' * 2000}--><script>a = '<meta charset=koi8-r>'</script>é".encode()
    assert encoding_of(body) == "utf-8"


@given(st.binary(max_size=60), st.sampled_from([b"", b"<meta charset=", b"\xff\xfe", b"<?xml "]))
def test_any_bytes_become_text_that_can_be_stored(rest, start):
    text = decode(start + rest, encoding_of(start + rest))
    assert text.encode().decode() == text
