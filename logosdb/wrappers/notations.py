"""Settling how a field writes its numbers or dates: once, from all its values."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, get_args

from logosdb.dom.embedded_json import Number
from logosdb.errors import WrapperError
from logosdb.wrappers.conversions import DATE_ORDERS, amounts, date_spans, dates
from logosdb.wrappers.stated_values import meaning_of
from logosdb_schema.wrapper_format import Definition
from logosdb_schema.wrapper_rules import Conversion, DateOrder, DecimalMark, FieldType
from logosdb_schema.wrappers import RecordRow

Types = Mapping[str, Conversion | None]
"""By field. None is text."""

_NOTATIONS: dict[str, dict[str, str]] = {
    "number:point": {"decimal": "."},
    "number:comma": {"decimal": ","},
    **{f"date:{order.lower()}": {"order": order} for order in DATE_ORDERS},
}
_NAMES = ("text", *get_args(FieldType), *_NOTATIONS)
_MOST_DATES = 2_000
"""Those in digits come first, since they tell the order."""
_LANGUAGE_TRIALS = 3


class AmbiguityError(WrapperError):
    """A field's values read in two ways."""


def declared_types(types: Mapping[str, str], fields: Sequence[str]) -> Types:
    found: dict[str, Conversion | None] = {}
    for field, given in types.items():
        name = str(given).strip().lower()
        if field not in fields:
            raise WrapperError(
                f"A type is given for {field!r}, but the examples' fields are {', '.join(fields)}."
            )
        if name not in _NAMES:
            raise WrapperError(f"There is no type {given!r}. Use one of {', '.join(_NAMES)}.")
        parts = {"type": name.partition(":")[0], **_NOTATIONS.get(name, {})}
        found[field] = None if name == "text" else Conversion.model_validate(parts)
    return found


def by_examples(conversion: Conversion, values: Sequence[str], language: str) -> Conversion:
    """With the notation that examples in typed form show, as 2026-04-03 does for "03/04/2026"."""
    key = {"number": "decimal", "date": "order"}.get(conversion.type)
    fitting = []
    for value in values if key and not getattr(conversion, key) else ():
        options: Mapping[Any, Any] = (
            amounts(value) if key == "decimal" else dates(value, month_languages([value], language))
        )
        if (meaning := meaning_of(value)) is not None:
            fitting.append({notation for notation in options if options[notation] == meaning})
    common = set.intersection(*fitting) if fitting else set()
    return (
        conversion.model_copy(update={key: common.pop()})
        if key and len(common) == 1
        else conversion
    )


def with_notations(definition: Definition, rows: Sequence[RecordRow], language: str) -> Definition:
    """`rows` hold the fields as text. Raises `AmbiguityError` where they leave a doubt."""
    fields = []
    for field in definition.fields:
        cells = (row[field.name] for row in rows)
        each = (cell if isinstance(cell, list) else [cell] for cell in cells)
        texts = [text for some in each for text in some if isinstance(text, str)]
        conversion = field.conversion and _settled(field.name, field.conversion, texts, language)
        fields.append(field.model_copy(update={"conversion": conversion}))
    return definition.model_copy(update={"fields": tuple(fields)})


def _settled(field: str, conversion: Conversion, texts: Sequence[str], language: str) -> Conversion:
    """The values that read only one way decide, and then the pages' language."""
    texts = [text for text in dict.fromkeys(texts) if not isinstance(text, Number)]
    if conversion.type == "date":
        texts = sorted(texts, key=lambda text: any(map(str.isalpha, text)))[:_MOST_DATES]
    if conversion.type == "number" and not conversion.decimal:
        readings = [(text, amounts(text)) for text in texts]
        mark = _choice(field, readings, _decimal_mark(language) or _by_round_numbers(texts))
        return conversion.model_copy(update={"decimal": mark})
    if conversion.type == "date":
        languages = month_languages(texts, language)
        days = [(text, dates(text, languages)) for text in texts]
        order = conversion.order or _choice(field, days, _date_order(language))
        return conversion.model_copy(update={"order": order, "languages": languages})
    return conversion


def month_languages(texts: Sequence[str], language: str) -> tuple[str, ...]:
    """The page's language, and that of dates which it does not explain. English always counts."""
    own = (language.partition("-")[0],) if language else ()
    worded = [text for text in texts if re.search(r"\d{4}", text) and re.search(r"[^\W\d]", text)]
    unread = [text for text in worded if not dates(text, own)]
    if 2 * len(unread) <= len(worded):
        return own
    from dateparser.date import DateDataParser

    spans = [span for text in unread for span in date_spans(text)]
    parser = DateDataParser(settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
    found = (parser.get_date_data(span).locale for span in spans[:_LANGUAGE_TRIALS])
    return tuple(dict.fromkeys([*own, *(name.partition("-")[0] for name in found if name)]))


def _choice(
    field: str, readings: Sequence[tuple[str, Mapping[Any, Any]]], usual: str | None
) -> Any:
    """The notation that suits the most values. None if it makes no difference to any."""
    suited = Counter(notation for _, options in readings for notation in options)
    best = [notation for notation in suited if suited[notation] == max(suited.values())]
    if not best or usual in best:
        return usual
    # A year of two digits stands last, unless something speaks against that.
    if best[1:] and "YMD" in best:
        best.remove("YMD")
    if len(best) == 1:
        return best[0]
    for text, options in readings:
        if len({options.get(notation) for notation in best}) > 1:
            raise AmbiguityError(_question(field, text, {n: options.get(n) for n in best}))
    return None


def _question(field: str, text: str, options: Mapping[str, object]) -> str:
    names = {value: name for name, parts in _NOTATIONS.items() for value in parts.values()}
    answers = (
        f"  --type {field}={names[notation]}  reads it as {'null' if value is None else value}"
        for notation, value in options.items()
    )
    return "\n".join(
        [
            f"The value {text!r} of {field!r} is ambiguous, and neither the other values nor the"
            " pages' language settle it. Which is meant?",
            *answers,
            "Give that type, or an example in typed form, such as 1234.5 or 2026-01-15.",
        ]
    )


def _by_round_numbers(texts: Sequence[str]) -> DecimalMark | None:
    """Whoever writes 750 with no decimals would write 1.25, so beside it 1.250 is a thousand."""
    if not any(re.fullmatch(r"\D*\d{1,3}\D*", text) for text in texts):
        return None
    marks = {found[1] for text in texts if (found := re.search(r"\d([.,])\d\d0(?!\d)", text))}
    return "." if marks == {","} else "," if marks == {"."} else None


def _locale(language: str) -> Any:
    from babel import Locale, UnknownLocaleError

    for name in (language, language.partition("-")[0]) if language else ():
        try:
            return Locale.parse(name, sep="-")
        except (UnknownLocaleError, ValueError):
            continue
    return None


def _decimal_mark(language: str) -> str | None:
    from babel.numbers import get_decimal_symbol

    return get_decimal_symbol(locale) if (locale := _locale(language)) else None


def _date_order(language: str) -> DateOrder | None:
    locale = _locale(language)
    if not locale or str(locale) == "en":  # English with no country is written both ways
        return None
    letters = re.findall("[dMy]", locale.date_formats["short"].pattern)
    order = "".join(dict.fromkeys(letters)).upper()
    return next((known for known in DATE_ORDERS if known == order), None)
