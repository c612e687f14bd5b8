"""From rules to XPath 1.0. `matcher.py` says the same in Python."""

from collections.abc import Sequence
from string import ascii_lowercase, ascii_uppercase

from logosdb.dom.visibility import HIDING_STYLES
from logosdb.wrappers.conditions import MEANINGS, node_test
from logosdb.wrappers.images import SET_ATTRIBUTES
from logosdb.wrappers.literals import literal
from logosdb_schema.wrapper_rules import FieldRules, Reading, RecordRule, Rule

# The blank in the quotes is a no-break space, which `normalize-space` would keep.
_FILLED = "[normalize-space(translate(., '\xa0', ''))]"
_STYLE = (
    f"concat(';', translate(normalize-space(@style), '{ascii_uppercase} ', '{ascii_lowercase}'))"
)
HIDES = " or ".join(
    [
        "@hidden[translate(., 'UNTILFOD', 'untilfod')!='until-found']",
        *(f"contains({_STYLE}, ';{style}')" for style in HIDING_STYLES),
    ]
)
_VISIBLE = f"[not(ancestor-or-self::*[../parent::*][{HIDES}])]"


def record_xpath(record: RecordRule, fields: Sequence[FieldRules]) -> str:
    """The nodes that meet the record rule, and in which a field of their own is found."""
    tops = [f"/html/{_downward(rule).removeprefix('./')}" for rule in record.rules] or ["/html"]
    top = tops[0] if len(tops) == 1 else f"({' | '.join(tops)})"
    own = [
        p for f in fields for rule in f.rules if rule.side != "above" for p in _paths(rule, record)
    ]
    return f"{top}{_landmarks(record)}[{' or '.join(own) or 'false()'}]"


def field_xpath(field: FieldRules, record: RecordRule) -> str:
    """Relative to a record."""
    return " | ".join(rule_xpaths(field, record)) or "self::node()[false()]"


def rule_xpaths(field: FieldRules, record: RecordRule) -> list[str]:
    """For each rule, what it adds to the field. In a field with one value, one at most adds any."""
    expressions = []
    earlier: list[str] = []
    for rule in field.rules:
        paths = _paths(rule, record)
        unless = f"self::node()[not({' or '.join(earlier)})]/" if earlier else ""
        found = " | ".join(unless + path for path in paths)
        expressions.append(found if rule.every or rule.reading.path else f"({found})[1]")
        earlier += [] if field.many else paths
    return expressions


def _paths(rule: Rule, record: RecordRule) -> list[str]:
    """Location paths from a record to the rule's matches that have a value."""
    attribute = _attribute(rule.reading)
    if rule.side == "above":
        nearest = f"preceding::{_upward(rule)}{f'[{attribute}]' if attribute else _FILLED}[1]"
        return [f"{nearest}/{attribute}" if attribute else nearest]
    within = _downward(rule) + (f"/{attribute}" if attribute else _FILLED)
    if rule.side == "inside":
        return [within]
    axis = "following-sibling" if rule.side == "after" else "preceding-sibling"
    is_record = _is_record(record)
    step = f"{axis}::node()[{is_record} or {within}][1][not({is_record})]/"
    return [step * count + within for count in range(1, rule.siblings + 1)]


def _attribute(reading: Reading) -> str:
    if not reading.lazy:
        return f"@{reading.attribute}{_FILLED}" if reading.attribute else ""
    address = f"{_FILLED}[not(starts-with(normalize-space(translate(., '\xa0', ' ')), 'data:'))]"
    names = " ".join(name for name in reading.lazy if name not in SET_ATTRIBUTES)
    is_lazy = f"contains(' {names} ', concat(' ', name(), ' '))"
    return f"@*[{is_lazy} or name()='src' and not(../@*[{is_lazy}]{address})]{address}[1]"


def _is_record(record: RecordRule) -> str:
    tests = " or ".join(f"self::{_upward(rule)}" for rule in record.rules) or "false()"
    return f"self::node()[{tests}]{_landmarks(record)}" if record.needed else tests


def _landmarks(record: RecordRule) -> str:
    count = " + ".join(f"boolean({_downward(rule)})" for rule in record.landmarks) or "0"
    return f"[{count} >= {record.needed}]" if record.needed else ""


def _downward(rule: Rule) -> str:
    """From the node in which the rule is run, down to its matches."""
    steps = [_step(rule, level) for level in range(rule.height, -1, -1)]
    if rule.anchored:
        return "./" + "/".join(steps[1:]) if rule.height else "self::node()" + _own_tests(rule)
    return (".//" if rule.side == "inside" else "descendant-or-self::") + "/".join(steps)


def _upward(rule: Rule) -> str:
    """A node test and predicates that hold for the rule's matches on a whole page."""
    test = "*[not(parent::*)]" if rule.anchored else f"{_step(rule, rule.height)}[parent::*]"
    for level in range(rule.height - 1, -1, -1):
        test = f"{_step(rule, level)}[parent::{test}]"
    return test


def _step(rule: Rule, level: int) -> str:
    conditions = [c for c in rule.conditions if c.level == level and c.test != "record"]
    tag = next((c for c in conditions if c.test == "tag" and not c.negated), None)
    if rule.target == "text" and not level:
        test = "text()"
    else:
        test = node_test(tag.value) if tag else "*"
        conditions = [condition for condition in conditions if condition is not tag]
    predicates = ((MEANINGS[c.test].xpath(c), c.negated) for c in conditions)
    test += "".join(f"[not({p})]" if negated else f"[{p}]" for p, negated in predicates)
    return test if level else test + _own_tests(rule)


def _own_tests(rule: Rule) -> str:
    """XPath cannot parse JSON, but a node that lacks the path's last key has no value."""
    steps = rule.reading.path.steps if rule.reading.path else ()
    keys = [step for step in steps if isinstance(step, str) and step.isascii() and step.isalnum()]
    text = f"@{rule.reading.attribute}" if rule.reading.attribute else "."
    has_key = f"[contains({text}, {literal(keys[-1])})]" if keys else ""
    return has_key + _VISIBLE * rule.visible
