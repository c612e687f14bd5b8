"""Text as stems, so that "Organisers" meets "organizing", and one time of day meets another."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import filterfalse, pairwise

_STEM_LETTERS = 6
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_CURRENCY = r"(?:[$€£¥]|\b(?:usd|eur|euros?|gbp|chf|cny|rmb|dollars)\b)"
_NO_WORD = re.compile(
    r"(?!(?<=[a-z])[a-z]| )"  # spares trying all the rest within a word
    rf"(?:(?P<date>\b{_MONTH}\.? {_DAY}|\b{_DAY}\.? (?:of )?{_MONTH}|\b\d{{4}}-\d\d-\d\d\b"
    rf"|\b\d\d?[./]\d\d?[./]\d{{4}}\b)"
    rf"|(?P<money>{_CURRENCY} ?\d[\d.,]*|\b\d[\d.,]{{0,12}} ?{_CURRENCY})"
    r"|(?P<time>\b[012]?\d(?:[:h][0-5]\d|\.[0-5][05]\b| ?[ap]m\b))"
    rf"|(?P<ideographs>[{_IDEOGRAPHS}]+))"
)
_SIGN_OF_NO_WORD = re.compile(rf"[\d{_IDEOGRAPHS}]")
"""Each match of the slow pattern above has one of these."""
_WORD = re.compile(r"[^\W\d_]{2,}")
_ASCII_WORD = re.compile("[A-Za-z]{2,}")
_RECURRING = 50
"""Texts up to this length are mostly names of pages and headings, which come again."""
_ACCENTS = re.compile("[\u0300-\u036f]")
_FUNCTION_WORDS = frozenset(
    """an and are as at be but by can for from has have in is it its of on or our that the their
    this to was were which will with you your st nd rd th""".split()  # noqa: SIM905
)


def stems(text: str) -> list[str]:
    return list(map(stem, words(text)))


def words(text: str) -> list[str]:
    """In lower case. Dates, times and sums of money are `#date`, `#time` and `#money`."""
    return [*_remembered(text)] if len(text) <= _RECURRING else _words(text)


def _words(text: str) -> list[str]:
    text = text.casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    found: list[str] = []
    end = 0
    for token in _NO_WORD.finditer(text) if _SIGN_OF_NO_WORD.search(text) else ():
        found += _plain_words(text[end : token.start()])
        if token.lastgroup == "ideographs":
            found += [one + other for one, other in pairwise(token[0])] or [token[0]]
        else:
            found.append(f"#{token.lastgroup}")
        end = token.end()
    found += _plain_words(text[end:])
    return found


_remembered = lru_cache(maxsize=20_000)(_words)


def _plain_words(text: str) -> Iterator[str]:
    word = _ASCII_WORD if text.isascii() else _WORD
    return filterfalse(_FUNCTION_WORDS.__contains__, word.findall(text))


def with_pairs(terms: list[str]) -> list[str]:
    return [*terms, *map(" ".join, pairwise(terms))]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Cutting words short is crude, and serves most languages that inflect at the end."""
    if word.endswith("ies") and len(word) > 4:
        word = word[:-3] + "y"
    elif word.endswith("s") and not word.endswith("ss") and len(word) > 3:
        word = word[:-1]
    return word[:_STEM_LETTERS]
