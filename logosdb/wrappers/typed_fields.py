"""Giving a learned field its type."""

from collections.abc import Mapping

from logosdb.wrappers.conversions import NUMBER
from logosdb.wrappers.examples import Example
from logosdb.wrappers.matcher import Matcher, Scope
from logosdb.wrappers.pages import Page, may_hold_url
from logosdb.wrappers.values import read
from logosdb_schema.wrapper_rules import Conversion, FieldRules, Reading, Rule

_MARKERS = ("after_last", "before_last", "before")


def typed_field(
    field: FieldRules,
    conversion: Conversion,
    scopes: Mapping[Example, Scope],
    pages: Mapping[str, Page],
) -> FieldRules:
    def reading(rule: Rule) -> Reading:
        old = rule.reading
        if conversion.type == "url" and may_hold_url(old.attribute or "") and not old.cuts:
            return old.model_copy(update={"absolute": True})
        if conversion.type not in ("number", "date") or old.split:
            return old
        new = _without_signs(old)
        found = [(n, pages[e.page]) for e, at in scopes.items() for n in Matcher(rule).select(at)]
        counts = [[_numbers(read(node, r, page)) for node, page in found] for r in (old, new)]
        return new if found and counts[0] == counts[1] else old

    rules = tuple(rule.model_copy(update={"reading": reading(rule)}) for rule in field.rules)
    return field.model_copy(update={"rules": rules, "conversion": conversion})


def _without_signs(reading: Reading) -> Reading:
    """Cuts at a sign or a space would make 1 of "-$1 200", and the conversion needs none."""

    def is_a_word(marker: str | None) -> bool:
        return any(map(str.isalpha, marker or ""))

    kept = {name: None for name in _MARKERS if not is_a_word(getattr(reading, name))}
    after = reading.after if any(map(is_a_word, reading.after)) else ()
    return reading.model_copy(update={**kept, "after": after})


def _numbers(texts: list[str]) -> int:
    return sum(len(NUMBER.findall(text)) for text in texts)
