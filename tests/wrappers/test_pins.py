"""Examples that name a place in their page."""

import pytest

from logosdb import LogosError
from tests.wrappers.scenario import BASE, extracted, learned

PAGES = {
    f"p{n}.html": f"<div><p class=old>${old}<p class=new>${new}</p>by <a href=u{n}>A{n}</a> x{n}"
    for n, (old, new) in enumerate([(5, 5), (9, 7)])
}


@pytest.mark.parametrize(
    ("pinned", "value"),
    [
        ({"xpath": "/html/body/div/p[1]"}, "$9"),
        ({"xpath": "/html/body/div/p[2]", "value": "$5"}, "$7"),
        ({"xpath": "//p[1]", "value": "5"}, "9"),
        ({"xpath": "//p[2]", "value": 5}, 7),
        ({"xpath": "//a/@href"}, BASE + "u1"),
        ({"xpath": "//div/text()[2]"}, "x1"),
        ([{"xpath": "//a"}], ["A1"]),
    ],
)
def test_the_place_decides_among_equal_texts(pinned, value):
    assert extracted(PAGES, [{"page": "p0.html", "it": pinned}])[1]["it"] == value


def test_equal_records_are_told_apart_by_their_places():
    pages = {"a.html": "<ol><li>Tea<li>Tea</ol><ul><li><b>Tea</b><li><b>Tea</b><li><b>Jam</b></ul>"}
    rows = [{"page": "a.html", "it": {"xpath": f"//ul/li[{n}]/b"}} for n in (1, 2)]
    assert [record["it"] for record in extracted(pages, rows)] == ["Tea", "Tea", "Jam"]


def test_a_wrapper_keeps_the_place():
    wrapper = learned(PAGES, [{"page": "p0.html", "it": {"xpath": "//a"}}])
    assert wrapper.definition.examples[0]["it"] == {"value": "A0", "xpath": "//a"}


@pytest.mark.parametrize(
    ("pinned", "message"),
    [
        ({"xpath": "//p["}, "is wrong"),
        ({"xpath": "//p"}, "must select one"),
        ({"xpath": "count(//p)"}, "must select one"),
        ({"xpath": "//head"}, "nothing to read"),
        ({"xpath": "//a", "value": "$5"}, "not at //a on p0.html"),
        ({"xpath": "//a", "text": "A0"}, "keys other than"),
    ],
)
def test_a_wrong_place_is_refused(pinned, message):
    with pytest.raises(LogosError, match=message):
        learned(PAGES, [{"page": "p0.html", "it": pinned}])
