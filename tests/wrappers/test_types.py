"""Fields that are numbers, dates, booleans and URLs."""

import json
from datetime import date, timedelta
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from logosdb import LogosError, LogosWarning
from logosdb.wrappers.conversions import amounts, converted
from logosdb.wrappers.values import tidy
from logosdb_schema.wrapper_rules import Conversion
from tests.wrappers.scenario import BASE, TITLES, extracted, learned, page_of, stored

PAGE = page_of("a/b.html", "")


def site_of(texts, lang=""):
    return {
        f"p{n}.html": f'<html lang="{lang}"><h1>{TITLES[n]}</h1><p class="it">{text}</p>'
        for n, text in enumerate(texts)
    }


def column(texts, example=None, lang="", kind=None):
    rows = [{"page": "p0.html", "title": TITLES[0], "it": texts[0] if example is None else example}]
    records = extracted(site_of(texts, lang), rows, types={"it": kind} if kind else None)
    return [record["it"] for record in records]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("$1,234.50", 1234.5),
        ("CHF 1'234.50", 1234.5),
        ("1 234 EUR", 1234),
        ("1,23,456", 123456),
        ("-$5.00", -5.0),
        ("−3.5 °C", -3.5),
        ("Size - 5", 5),
        ("A-5", 5),
        ("Rs.500", 500),
        (".5", 0.5),
        ("0", 0),
        ("4.5 out of 5", 4.5),
        ("2 for $5", 5),
        ("1e3", 1000),
        ("１２０円", 120),
        *((text, None) for text in ("Call us", "1.234,50", "1,5", "1.2.3", "9" * 20, "1.2k")),
        *((text, None) for text in ("12–15", "$10 - $20", "3 million", "4:30", "2026-01-15")),
    ],
)
def test_a_number_is_right_or_null(text, number):
    value, failed = converted(text, Conversion(type="number", decimal="."), PAGE)
    assert (value, type(value), failed) == (number, type(number), [text] * (number is None))


@settings(max_examples=60)
@given(
    st.decimals(-(10**9), 10**9, places=2),
    st.sampled_from([("en_US", "."), ("en_IN", "."), ("de_DE", ","), ("fr_FR", ","), ("sv", ",")]),
)
def test_a_price_reads_back_as_any_locale_writes_it(amount, locale):
    text = tidy(format_currency(amount, "EUR", locale=locale[0]))
    assert amounts(text)[locale[1]] == Decimal(amount)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Posted on Tue, 3rd March 2026 by Ann", date(2026, 3, 3)),
        ("SKU: 00222 · Added January 1, 2026", date(2026, 1, 1)),
        ("2026-03-04T23:10:00-05:00", date(2026, 3, 4)),
        ("04-Mar-26", date(2026, 3, 4)),
        ("3.4.26", date(2026, 4, 3)),
        *((text, None) for text in ("yesterday", "March 2026", "04/13/2026", "30 February 2026")),
        *((text, None) for text in ("3-5 May 2026", "1 May 2026 to 2 May 2026", "TBA")),
    ],
)
def test_a_date_is_right_or_null(text, day):
    assert converted(text, Conversion(type="date", order="DMY"), PAGE)[0] == day


@pytest.mark.parametrize("locale", ["en-US", "en-GB", "de", "fr", "es", "ru", "ja"])
@pytest.mark.parametrize("form", ["short", "long"])
def test_dates_read_back_in_the_language_of_their_pages(locale, form):
    days = [date(2026, 1, 2) + timedelta(32 * n) for n in range(4)]
    texts = [format_date(day, form, locale.replace("-", "_")) for day in days]
    assert column(texts, lang=locale, kind="date") == days


@pytest.mark.parametrize(
    ("texts", "options", "values"),
    [
        (["1.234", "12,50"], {"kind": "number", "lang": "en"}, [1234, 12.5]),
        (["1.234", "2.500"], {"kind": "number", "lang": "de"}, [1234, 2500]),
        (["1.234", "2.500"], {"kind": "number", "lang": "en"}, [1.234, 2.5]),
        (["1,250", "750"], {"kind": "number"}, [1250, 750]),
        (["1.234", "2.500"], {"kind": "number:comma"}, [1234, 2500]),
        (["1.234", "2.500"], {"example": 1234}, [1234, 2500]),
        (["12,50 €", "1 234,00 €"], {"example": "12,50", "kind": "number"}, [12.5, 1234.0]),
        (["$1,728.65", "-$3.00"], {"example": "1728.65"}, [1728.65, -3.0]),
        (["$4.20", "$1,005.10"], {"example": 4.2}, [4.2, 1005.1]),
        (["$4.20", "$5.10"], {"example": 4.2, "kind": "text"}, ["4.20", "5.10"]),
        (["4.20", "5.10"], {"example": "4.2"}, ["4.20", "5.10"]),
        (["00037", "00074"], {}, ["00037", "00074"]),
        (["00037", "00074"], {"example": 37}, ["00037", "00074"]),
        (["03/04/2026", "13/04/2026"], {"kind": "date", "lang": "en-US"}, [(4, 3), (4, 13)]),
        (["03/04/2026", "05/06/2026"], {"kind": "date:mdy"}, [(3, 4), (5, 6)]),
        (["03/04/2026", "05/06/2026"], {"example": "2026-04-03"}, [(4, 3), (6, 5)]),
        (["On May 15, 2026", "On June 3, 2026"], {"example": "2026-05-15"}, [(5, 15), (6, 3)]),
        (["15. März 2026", "3. Mai 2026"], {"example": date(2026, 3, 15)}, [(3, 15), (5, 3)]),
        (["In stock", "Out of stock", "Ask"], {"kind": "boolean"}, [True, False, None]),
        (["No", "Yes"], {"example": False}, [False, True]),
        (["<a href=x/1.html>a</a>", "<a href=/2>b</a>"], {"example": "x/1.html", "kind": "url"},
         [BASE + "x/1.html", BASE + "2"]),
        (["<i>1</i> <i>2.5</i>", "<i>3</i> <i>?</i>"], {"example": [1, 2.5]}, [[1.0, 2.5], [3]]),
    ],
)  # fmt: skip
def test_a_field_is_read_in_one_way(texts, options, values):
    expected = [date(2026, *value) if isinstance(value, tuple) else value for value in values]
    assert repr(column(texts, **options)) == repr(expected)


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (["1.234", "2.500"], {"kind": "number"}, "'1.234' of 'it' is ambiguous(.|\n)*number:comma"),
        (["03/04/2026", "05/06/2026"], {"kind": "date", "lang": "en"}, "it=date:mdy .* 2026-03-04"),
        (["1"], {"kind": "integer"}, "no type 'integer'. Use one of text, number"),
        (["Maybe"], {"example": True}, "Nothing on p0.html says True"),
        (["May 15, 2026"], {"example": "2026-05-16"}, "nowhere on p0.html"),
    ],
)
def test_what_cannot_be_settled_is_asked(texts, options, message):
    with pytest.raises(LogosError, match=message):
        column(texts, **options)


def test_a_type_needs_its_field():
    with pytest.raises(LogosError, match="given for 'cost', but the examples' fields are it"):
        learned(site_of(["1"]), [{"page": "p0.html", "it": "1"}], types={"cost": "number"})


def test_a_page_outside_the_survey_may_settle_the_order():
    days = ["03/04/2026"] * 59 + ["04/13/2026"]
    pages = {f"p{n:02}.html": f"<p class=day>{day}</p>" for n, day in enumerate(days)}
    rows = [{"page": "p00.html", "day": days[0]}]
    assert "order MDY" in str(learned(pages, rows, types={"day": "date"}, survey=0))


def test_types_reach_json_stored_records_and_cypher(cli, make_site, examples_file):
    values = [("$4.20", "May 15, 2026", "Yes"), ("0", "June 3, 2026", "No"), ("Call", "", "No")]
    pages = {
        f"p{n}.html": f"<p class=a>{a}</p><p class=b>{b}</p><p class=c>{c}</p>"
        for n, (a, b, c) in enumerate(values)
    }
    cli("ingest", folder := make_site(pages))
    examples = examples_file({"page": "p0.html", "name": 4.2, "title": "2026-05-15", "c": "Yes"})
    cli("learn", "w", "--examples", examples, "--type", "c=boolean")
    result = cli("extract", "w", "--store", "--format", "json")
    expected = [[4.2, "2026-05-15", True], [0, "2026-06-03", False], [None, None, False]]
    assert [[*row.values()][3:] for row in json.loads(result.stdout)] == expected
    assert "Null for 1 value of name that did not convert, such as 'Call' on p2" in result.stderr
    cli("ingest", folder)
    late = (
        "MATCH (r:Record) WHERE r.title > date('2026-06-01') AND NOT r.c"
        " RETURN r.name + 1 AS n, r.title AS day"
    )
    assert cli.json("query", late) == [{"n": 1, "day": "2026-06-03"}]


def test_values_that_stop_converting_are_drift():
    rows = [{"page": "p0.html", "it": "2026-04-13"}]
    wrapper = learned(site_of([f"{n}/04/2026" for n in range(13, 23)]), rows)
    with stored(site_of([f"04/{n}/2026" for n in range(13, 23)])) as site:
        (drift,) = site.extract(wrapper).report()["drift"]
    assert drift == {"field": "it", "problem": "10 of its 10 values are not of its type"}


def test_the_exports_say_that_they_give_text():
    wrapper = learned(site_of(["$4.20", "$5.10"]), [{"page": "p0.html", "it": 4.2}])
    assert wrapper.types == {"it": "number"}
    steps = wrapper.to_xpath()["fields"]["it"]["then"]
    assert steps == ["convert it to a number, with the decimal mark '.'"]
    with pytest.warns(LogosWarning, match="cannot convert 'it'"):
        assert "<!-- XSLT 1.0 cannot convert 'it'" in wrapper.to_xslt()
