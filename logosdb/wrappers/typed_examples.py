"""Examples in typed form, such as 2026-01-15: the type they imply, and their page's spelling."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal

from logosdb.errors import WrapperError
from logosdb.wrappers.conversions import NUMBER, amounts, boolean, date_spans, dates
from logosdb.wrappers.examples import Example, field_names
from logosdb.wrappers.notations import Types, month_languages
from logosdb.wrappers.occurrences import PageIndex
from logosdb.wrappers.stated_values import Meaning, Stated, meaning_of, pin_of, respelled
from logosdb_schema.wrapper_rules import Conversion, FieldType

_TYPES: dict[type, FieldType] = {Decimal: "number", date: "date", bool: "boolean"}
_LONGEST = 2_000

_Spellings = dict[object, str]
"""By the kind of place at which each stands, the likeliest first."""


def with_types(
    examples: Sequence[Example], indexes: Mapping[str, PageIndex], declared: Types
) -> tuple[list[Example], Types]:
    """The examples as their pages spell them, and the type of each field that has one."""
    types = dict(declared)
    values = [dict(example.values) for example in examples]
    for name in field_names(examples):
        kind = (given.type if (given := declared[name]) else "text") if name in declared else None
        for number, example in enumerate(examples) if kind in (None, "url") else ():
            stated = [*example.values.get(name, ())]
            if (spelled := [_address(value, indexes[example.page]) for value in stated]) != stated:
                values[number][name] = spelled
                types.setdefault(name, Conversion(type="url"))
        found = {
            (number, place): (meaning, _spellings(meaning, value, indexes[example.page]))
            for number, example in enumerate(examples)
            for place, value in enumerate(example.values.get(name, ()))
            if (meaning := _meaning(value, kind, indexes[example.page])) is not None
        }
        # Of several spellings, that one is meant which stands where the other examples' do.
        votes = Counter(where for _, spellings in found.values() for where in spellings)
        for (number, place), (meaning, spellings) in found.items():
            own = [*values[number][name]]
            if spellings:
                text = spellings[max(spellings, key=votes.__getitem__)]
                if kind or _implies_a_type(own[place], meaning, text):
                    types.setdefault(name, Conversion(type=_TYPES[type(meaning)]))
                    own[place] = Stated(text, meaning, pin_of(own[place]))
                    values[number][name] = own
            elif isinstance(meaning, bool):
                raise WrapperError(
                    f"Nothing on {examples[number].page} says {own[place]} for {name!r}. Give the"
                    ' text that does, such as "Yes" or "In stock", and the type boolean.'
                )
    return [replace(e, values=own) for e, own in zip(examples, values, strict=True)], types


def _address(value: str, index: PageIndex) -> str:
    """A full URL is the typed form of a relative one that is only a part of its attribute."""
    spelling = index.address(value) if "://" in value and not index.has(value) else None
    return respelled(value, spelling) if spelling else value


def _meaning(value: str, kind: str | None, index: PageIndex) -> Meaning | None:
    """A text is taken for a typed form only where the page does not have it as it is."""
    meaning = meaning_of(value)
    if meaning is None and (meaning := _typed_form(value)) is not None and index.has(value):
        return None
    return meaning if meaning is not None and kind in (None, _TYPES[type(meaning)]) else None


def _typed_form(text: str) -> Meaning | None:
    if re.fullmatch(r"-?(0|[1-9][0-9]{0,30})(\.[0-9]+)?", text):
        return Decimal(text)
    with suppress(ValueError):
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            return date.fromisoformat(text)
    return {"true": True, "false": False}.get(text.lower())


def _implies_a_type(value: str, meaning: Meaning, spelling: str) -> bool:
    """Not where a spreadsheet may have dropped a text's zeros: 37 for 00037, "4.2" for 4.20."""
    if not isinstance(meaning, Decimal):
        return True
    if re.match(r"\W*0\d", spelling):
        return False
    return meaning_of(value) is not None or value not in spelling


def _spellings(meaning: Meaning, value: str, index: PageIndex) -> _Spellings:
    found = [
        (rank + (spelling != text), spelling != value, place, spelling)
        for rank, place, text in index.texts(pin_of(value))
        for spelling in _spelled_in(text[:_LONGEST], meaning, index.page.language)
    ]
    spellings: _Spellings = {}
    for _, _, place, spelling in sorted(found, key=lambda each: each[:2]):
        spellings.setdefault(place, spelling)
    return spellings


def _spelled_in(text: str, meaning: Meaning, language: str) -> Iterator[str]:
    if isinstance(meaning, bool):
        for part in (text, text.rpartition(": ")[2]):
            # A bare digit or letter is more often something else.
            if boolean(part) is meaning and not (len(part) == 1 and part.isalnum()):
                yield part
    elif isinstance(meaning, date):
        for span in date_spans(text) if f"{meaning.year % 100:02}" in text else ():
            numbers = {*map(int, re.findall(r"\d+", span))}
            if meaning.day in numbers and numbers & {meaning.year, meaning.year % 100}:
                days = dates(span, month_languages([span], language))
                yield from [span] * (meaning in days.values())
    else:
        last = f"{abs(meaning):f}".replace(".", "").rstrip("0")[-1:]
        for number in NUMBER.finditer(text) if last in text else ():
            if not any(map(str.isalnum, text[: number.start()] + text[number.end() :])):
                # With its signs, so that no rule comes to depend on "$".
                yield from [text] * (meaning in amounts(text).values())
                continue
            signed = text[max(number.start() - 5, 0) : number.end()]
            signed = re.sub(r"^[^-−–]*", "", signed) if meaning < 0 else number[0]
            yield from [signed] * (meaning in amounts(signed).values())
