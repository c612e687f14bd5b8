"""A wrapper's rules in words."""

import re
from collections.abc import Iterator

from logosdb.wrappers.conditions import MEANINGS
from logosdb.wrappers.json_paths import written
from logosdb.wrappers.paper.xpath import path_to_xpath
from logosdb.wrappers.site_parts import in_words
from logosdb_schema.wrapper_format import Definition
from logosdb_schema.wrapper_rules import Condition, Conversion, Edge, FieldRules, Reading, Rule

_SELECTOR_FORMS = {"class": ".{value}", "class_prefix": ".{value}*", "class_suffix": ".*{value}"}
_SIDES = {
    "after": "in the siblings after the record",
    "before": "in the siblings before the record",
    "above": "the nearest above the record",
}


def explain(definition: Definition) -> Iterator[str]:
    rows = [("record", line) for line in _record_lines(definition)]
    if definition.left_out:
        rows.append(("", f"but not on {in_words(definition.left_out)}"))
    for field in definition.fields:
        rows += [("" if n else field.name, line) for n, line in enumerate(_field_lines(field))]
    width = max(len(name) for name, _ in rows)
    return (f"{name:<{width}}  {line}" for name, line in rows)


def steps(reading: Reading) -> list[str]:
    """What is done to a selected node's text, in order."""
    found = []
    if path := reading.path:
        found.append(f"take {'each' if path.every else 'the first'} {written(path)} of its JSON")
    found += ["resolve it against the page's URL"] if reading.absolute else []
    found += [f"take line {reading.line}, as br elements part them"] if reading.line else []
    found += [f"take the children after {_edge(edge)}" for edge in reading.since]
    found += [f"take the children before {_edge(edge)}" for edge in reading.until]
    found += [f"leave out the children {', '.join(reading.without)}"] if reading.without else []
    found += [f"keep what follows {marker!r}" for marker in reading.after]
    found += [f"keep what follows the last {reading.after_last!r}"] if reading.after_last else []
    if reading.before_last:
        found.append(f"keep what precedes the last {reading.before_last!r}")
    found += [f"keep what precedes {reading.before!r}"] if reading.before else []
    return found + ([f"split at {reading.split!r}"] if reading.split else [])


def _edge(edge: Edge) -> str:
    name = ".".join(filter(None, (edge.tag, edge.class_name)))
    label = f" that begins {edge.label!r}" if edge.label else " with a colon" * edge.colon
    return f"the {'last' if edge.last else 'first'} {name}{label}"


def conversion_steps(conversion: Conversion | None) -> list[str]:
    if not conversion:
        return []
    decimal = f", with the decimal mark {conversion.decimal!r}" if conversion.decimal else ""
    order = f", in the order {conversion.order}" if conversion.order else ""
    return [f"convert it to a {conversion.type.replace('url', 'URL')}{decimal}{order}"]


def _record_lines(definition: Definition) -> Iterator[str]:
    record = definition.record
    if definition.method == "paper":
        yield "the n-th node of each field" if definition.many else "the page"
    elif record.rules:
        holding = f", if it has {' or '.join(map(_nodes, record.landmarks))}" * bool(record.needed)
        yield " or ".join(f"each {_nodes(rule)}" for rule in record.rules) + holding
    elif record.needed:
        landmarks = "; ".join(map(_nodes, record.landmarks))
        yield f"a page with at least {record.needed} of: {landmarks}"
    else:
        yield "a page with any of the fields"


def _field_lines(field: FieldRules) -> Iterator[str]:
    if field.path:
        yield path_to_xpath(field.path)
    elif not field.rules:
        yield "no rule: always null"
    for number, rule in enumerate(field.rules):
        lead = ("and " if field.many else "else ") * bool(number) + "each " * rule.every
        attribute = f"the {rule.reading.attribute} of " if rule.reading.attribute else ""
        if rule.reading.lazy:
            attribute = f"the {rule.reading.lazy[0]} or src of "
        side = [_SIDES[rule.side]] if rule.side in _SIDES else []
        yield "; ".join([lead + attribute + _nodes(rule), *side, *steps(rule.reading)])
    yield from conversion_steps(field.conversion)


def _nodes(rule: Rule) -> str:
    """Like a CSS selector, with words in brackets for what CSS cannot say."""
    return " > ".join(_vertex(rule, level) for level in range(rule.height, -1, -1))


def _vertex(rule: Rule, level: int) -> str:
    name = "text" if rule.target == "text" and not level else "*"
    selectors, words = "", []
    for condition in (c for c in rule.conditions if c.level == level):
        if condition.test == "record":
            name = "record"
        elif condition.test == "tag" and not condition.negated:
            name = condition.value
        elif form := _selector_form(condition):
            selectors += form.format(value=condition.value)
        else:
            words.append(_words(condition))
    return name + selectors + (f" ({', '.join(words)})" if words else "")


def _selector_form(condition: Condition) -> str | None:
    if condition.negated or not re.fullmatch(r"[\w-]+", condition.value):
        return None
    is_id = (condition.test, condition.name) == ("attribute", "id")
    return "#{value}" if is_id else _SELECTOR_FORMS.get(condition.test)


def _words(condition: Condition) -> str:
    element = f"<{condition.value}>" if condition.value else "no element"
    words = MEANINGS[condition.test].words.format(**condition._asdict(), element=element)
    return "not " * condition.negated + words.replace(" 1 before it", " before it")
