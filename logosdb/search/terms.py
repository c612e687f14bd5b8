"""From text to words, and from words to the terms that are indexed."""

import re
import unicodedata
from functools import cache

import Stemmer

DEFAULT_LANGUAGE = "en"

# Written without spaces: Thai, Lao, kana, Han. Hangul joins its particles to the word.
_UNSPACED = "\u0e00-\u0eff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"
WORD = re.compile(rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]|[{_MARKS}])+(?:(?:\+\+|#)(?!\w))?")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:(?:\+\+|#)(?!\w))?")
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_UNCOMMON = re.compile("[^\x00-\x7f\xa0\xa7\xa9\xb6\u2010-\u2027\u2190-\u21ff]")
# Cyrillic keeps its marks, which make other letters. Hebrew and Arabic lose their vowel signs.
_ACCENTS = re.compile(
    "(?<![\u0400-\u04ff])[\u0300-\u036f]+|[\xad\u200b-\u200d\u0591-\u05bd\u064b-\u0652]"
)
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_STEMMED_AS = {"nb": "no", "nn": "no"}


def words(text: str) -> list[str]:
    """In lower case and without accents. Text without spaces gives each pair of characters."""
    if not _UNCOMMON.search(text):
        return _ASCII_WORD.findall(text.lower())
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    found = WORD.findall(unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS))
    if not _HAS_UNSPACED.search(text):
        return found
    return [piece for word in found for piece in (_pairs(word) if is_unspaced(word) else [word])]


def _pairs(run: str) -> list[str]:
    """The last character stands alone too, so that each one begins a term."""
    return [run[start : start + 2] for start in range(len(run))]


def is_unspaced(word: str) -> bool:
    return bool(_HAS_UNSPACED.match(word))


def language_of(declared: str | None) -> str:
    """The stemmer's name for a `lang` attribute, or an empty text where there is none for it."""
    code = re.split("[-_]", (declared or "").strip().lower())[0] or DEFAULT_LANGUAGE
    code = _STEMMED_AS.get(code, code)
    return code if re.fullmatch("[a-z]{2,3}", code) and _stemmer(code) else ""


def stems(found: list[str], language: str) -> list[str]:
    stemmer = _stemmer(language)
    return list(stemmer.stemWords(found)) if stemmer else found


@cache
def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(language)
    except KeyError:
        return None
