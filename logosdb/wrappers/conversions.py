"""From a field's text to a number, a date, a boolean or a URL. None where the text is not one."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from logosdb.dom.embedded_json import Number
from logosdb.urls import is_web
from logosdb.wrappers.pages import Page
from logosdb_schema.wrapper_rules import Conversion, DateOrder, DecimalMark
from logosdb_schema.wrappers import Scalar, TypedValue, Value

DECIMAL_MARKS: tuple[DecimalMark, ...] = (".", ",")
DATE_ORDERS: tuple[DateOrder, ...] = ("DMY", "MDY", "YMD")

NUMBER = re.compile(r"(?:(?<![\w.,])[.,])?\d+(?:[.,]\d+|[ '’]\d{3}(?!\d))*")
_LONGEST = 300
_LARGEST_INTEGER = 2**63 - 1
_SCIENTIFIC = re.compile(r"[-+]?\d+(?:\.\d+)?[eE][-+]?\d{1,2}")
_CURRENCY = r"(?:[A-Z]{0,3}[^\w\s]|[A-Z]{3})"
_MINUS = re.compile(rf"(?:(?<![\w-])[-−–](?:{_CURRENCY} ?)?|^[-−] (?:{_CURRENCY} ?)?)$")
# After these, the digits alone would be a wrong value: a range, a time, a fraction, or "1.2k".
_UNFINISHED = re.compile(
    rf" ?{_CURRENCY}? ?(?:[-–—~]|to) ?{_CURRENCY}? ?\d|:\d|[kKMB]\b| ?[¼-¾⅐-⅞]| \d+/\d"
    r"| ?(?i:thousand|[mb]illion|trillion|milliard|mio\b|mrd\b|bn\b|lakh|crore)| ?[万億亿]"
)
_DIGITS = {
    point: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}})*[{group} '’]\d{{3}})(?:[{point}]\d+)?"
    )
    for point, group in (".,", ",.")
}

_MONTH = r"[^\W\d_]{3,12}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|er|[.º°])?"
_NUMERIC_DATE = re.compile(r"(\d{4}|\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d{1,2})")
_DATE = re.compile(
    rf"(?<![\d.])(?:{_NUMERIC_DATE.pattern}"
    r"|\d{4} ?[年년] ?\d{1,2} ?[月월] ?\d{1,2} ?[日일]"
    rf"|{_DAY} ?(?:de |of )?{_MONTH},? ?(?:de )?\d{{4}}|\d{{1,2}}-{_MONTH}-\d{{2}}(?:\d\d)?"
    rf"|(?<![^\W\d_]){_MONTH} {_DAY},? \d{{4}}|\d{{4}}\.? {_MONTH} \d{{1,2}})(?!\d)"
)

_TRUE = "true yes y on 1 ✓ ✔ ✅ ☑ ja oui si sí sì sim tak да 是 はい instock available"
_FALSE = (
    "false no n off 0 ✗ ✘ ✕ × ❌ ☐ nein nee nej non não nie нет 否 いいえ"
    " outofstock notinstock soldout unavailable notavailable discontinued"
)
_BOOLEANS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)
_BESIDE_A_BOOLEAN = re.compile(r"^https?://schema\.org/|[\s_.!\ufe0f-]")


def converted(value: Value, conversion: Conversion, page: Page) -> tuple[TypedValue, list[str]]:
    """The typed value, and the texts that do not convert. A list leaves those out."""
    texts = [value] if isinstance(value, str) else value or []
    results = [(text, _scalar(text, conversion, page)) for text in texts]
    good = [result for _, result in results if result is not None]
    if any(isinstance(result, float) for result in good):
        # A list in the graph has one type.
        good = [float(result) if isinstance(result, int) else result for result in good]
    typed = (good if isinstance(value, list) else good[0]) if good else None
    return typed, [text for text, result in results if result is None]


def _scalar(text: str, conversion: Conversion, page: Page) -> Scalar | None:
    if conversion.type == "url":
        return _url(text, page)
    if conversion.type == "boolean":
        return boolean(text)
    if conversion.type == "date":
        found = dates(text, conversion.languages)
        day = found.get(conversion.order) if conversion.order else None
        # Without an order, only what reads one way converts.
        return day or (None if conversion.order else _only(found))
    options = amounts(text)
    amount = options.get(conversion.decimal) if conversion.decimal else _only(options)
    if amount is None:
        return None
    if int(amount.as_tuple().exponent) < 0:
        return float(amount)
    return int(amount) if abs(amount) <= _LARGEST_INTEGER else None


def _only(readings: dict[Any, Any]) -> Any:
    distinct = set(readings.values())
    return distinct.pop() if len(distinct) == 1 else None


def amounts(text: str) -> dict[DecimalMark, Decimal]:
    """What the text amounts to with each decimal mark that suits it."""
    from price_parser import Price

    if len(text) > _LONGEST:
        return {}
    if _SCIENTIFIC.fullmatch(text) or (isinstance(text, Number) and "e" not in text.lower()):
        return dict.fromkeys(DECIMAL_MARKS, Decimal(text))
    if text.casefold() == "free":
        return dict.fromkeys(DECIMAL_MARKS, Decimal(0))
    text = re.sub("[０-９，．－]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    numbers = list(NUMBER.finditer(text))
    if not numbers:
        return {}
    currency = Price.fromstring(text).currency if numbers[1:] else None
    found = next((n for n in numbers if currency and _is_beside(n, currency)), numbers[0])
    if any(_UNFINISHED.match(text, n.end()) for n in numbers if n.end() <= found.end()):
        return {}
    sign = -1 if _MINUS.search(text, 0, found.start()) else 1
    digits = re.sub("[ '’]", "", found[0])
    return {
        mark: sign * amount
        for mark in DECIMAL_MARKS
        if _DIGITS[mark].fullmatch(found[0])
        and (amount := Price.fromstring(digits, decimal_separator=mark).amount) is not None
    }


def _is_beside(number: re.Match[str], currency: str) -> bool:
    before, after = number.string[: number.start()], number.string[number.end() :]
    return before.rstrip().endswith(currency) or after.lstrip().startswith(currency)


def date_spans(text: str) -> Iterator[str]:
    """The parts of a text that may be dates."""
    start = 0
    while found := _DATE.search(text, start):
        yield found[0]
        start = found.start() + 1


@lru_cache(maxsize=4096)
def dates(text: str, languages: tuple[str, ...]) -> dict[DateOrder, date]:
    """The text's one date, by each order that suits it. A day, a month and a year are needed."""
    if len(text) > _LONGEST or re.search(r"(?<![\d./:-])\d{1,2} ?[-–] ?\d{1,2}\.? [^\W\d]", text):
        return {}  # the latter is a range, such as "3-5 May 2026"
    found = [days for span in date_spans(text) if (days := _dates(span, languages))]
    if not found and any(map(str.isalpha, text)) and len(text) < 40:
        return _dates(text, languages)
    return found[0] if found and all(days == found[0] for days in found) else {}


def _dates(text: str, languages: tuple[str, ...]) -> dict[DateOrder, date]:
    numeric = _NUMERIC_DATE.fullmatch(text)
    if not numeric:
        day = _parser(languages).get_date_data(text).date_obj
        return dict.fromkeys(DATE_ORDERS, day.date()) if day else {}
    found = {}
    for order in DATE_ORDERS:
        parts = dict(
            zip("YMD" if len(numeric[1]) == 4 else order, numeric.group(1, 3, 4), strict=True)
        )
        year = int(parts["Y"])
        year += 0 if len(parts["Y"]) == 4 else 2000 if year < 69 else 1900  # as POSIX has it
        with suppress(ValueError):
            if len(parts["Y"]) > 1:
                found[order] = date(year, int(parts["M"]), int(parts["D"]))
    return found


@cache
def _parser(languages: tuple[str, ...]) -> Any:
    from dateparser.data.languages_info import language_order
    from dateparser.date import DateDataParser

    # Relative dates are left out: a stored page does not say when its "yesterday" was.
    return DateDataParser(
        languages=[*(name for name in languages if name in language_order), "en"],
        use_given_order=True,
        settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )


def boolean(text: str) -> bool | None:
    return _BOOLEANS.get(_BESIDE_A_BOOLEAN.sub("", text).casefold())


def _url(text: str, page: Page) -> str | None:
    """A word such as "none" would resolve too, so a relative URL needs a sign of being one."""
    if " " in text or not re.search(r"[/.?:]\w", text) or text.casefold() == "n/a":
        return None
    url = page.absolute(text)
    return url if is_web(url) or url.startswith(("mailto:", "tel:", "ftp:")) else None
