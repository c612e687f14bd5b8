"""The nodes worth weighing for a pattern: those that meet one of its strongest conditions."""

from itertools import islice

from logosdb.wrappers.default.descriptions import LABEL_TESTS, NAME_TESTS, Description
from logosdb.wrappers.default.patterns import Pattern
from logosdb.wrappers.default.samples import Sample, Spot, spots
from logosdb_schema.wrapper_rules import Condition

_NAMED_LEVELS = 3
_MOST_FOR_A_HINT = 120
_MOST_SIBLINGS = 20


class Candidates:
    def __init__(self, pattern: Pattern) -> None:
        conditions = {c: s for c, s in pattern.conditions.items() if not c.negated}
        form = pattern.form._replace(every=True, siblings=_MOST_SIBLINGS)
        lowest = int(form.target == "text")
        tags = [c for c in conditions if c.level <= lowest and c.test in ("tag", "record")]
        self._by_tag = form.matcher(tags)
        # A strong name or label nearby also finds a node that has another tag.
        self._by_hints = [
            form.matcher([c] if c.level <= 1 and conditions[c] > 2 else [c, *tags])
            for c in _hints(conditions)
        ]

        if Condition(lowest, "tag", "h1") in conditions:
            self._by_hints.append(self._by_tag)

    def within(self, sample: Sample) -> list[Spot]:
        """A record is small, so there all nodes with the pattern's tag count too."""
        by_tag = sample.scope.root.parent or not self._by_hints
        matchers = [*self._by_hints, self._by_tag] if by_tag else self._by_hints
        each = (islice(spots(matcher, sample), _MOST_FOR_A_HINT) for matcher in matchers)
        found = list(dict.fromkeys(spot for some in each for spot in some))
        if self._by_tag.rule.side == "inside":
            found.sort(key=lambda spot: spot.node.order)
        return found


def _hints(conditions: Description) -> list[Condition]:
    weakest_first = sorted(conditions, key=lambda c: (conditions[c], -c.level))
    named = {c.level: c for c in weakest_first if c.test in NAME_TESTS and conditions[c] > 0.95}
    labelled = [c for c in weakest_first if c.test in LABEL_TESTS and conditions[c] > 1.4]
    stems = [c for c in labelled if c.test == "after_prefix"] or labelled
    inside = [c for c in weakest_first if c.test == "inside_id"]
    nearest = [named[level] for level in sorted(named)[:_NAMED_LEVELS]]
    # One of a node's own classes may be a state, such as "in" beside "stock".
    own = [c for c in weakest_first if c.test == "class" and c.level <= 1 and conditions[c] > 2]
    nearest += [c for c in own[-3:] if c not in nearest]
    return [*nearest, *stems[-1:], *inside[-1:][: len(nearest) < 2]]
