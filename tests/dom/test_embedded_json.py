import pytest

from logosdb.dom.embedded_json import Number, json_ld, parse_json
from logosdb.dom.tree import parse_html


@pytest.mark.parametrize(
    ("text", "data"),
    [
        ('{"a": "Caf\\u00e9 \\"B\\""}', {"a": 'Café "B"'}),
        ('/*<![CDATA[*/ ["a\nb", NaN]; /*]]>*/', ["a\nb", None]),
        ('["\\ud83d", "\\ud83d\\ude00"]', ["\ufffd", "\U0001f600"]),
        ("{a: 1}", None),
        ("12", None),
        pytest.param("[" * 300 + "]" * 300, None, id="deep"),
        pytest.param("[" * 100_000, None, id="endless"),
    ],
)
def test_json_is_parsed(text, data):
    assert parse_json(text) == data


def test_a_number_keeps_its_spelling():
    number, text = parse_json('[4.20, "4.20"]')
    assert (number, type(number), type(text)) == ("4.20", Number, str)


def test_a_broken_script_does_not_hide_the_others():
    scripts = (f"<script type='application/LD+json'>{text}</script>" for text in ("{", "[true]"))
    assert list(json_ld(parse_html("".join(scripts)))) == [[True]]
