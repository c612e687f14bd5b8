"""Matching examples to their pages before learning, and to the result after it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from logosdb.errors import WrapperError, warn
from logosdb.wrappers.examples import Example, contradiction, field_names
from logosdb.wrappers.matcher import Scope
from logosdb.wrappers.occurrences import PageIndex, fold
from logosdb.wrappers.runner import RuleRunner
from logosdb.wrappers.stated_values import pin_of, respelled

_SHOWN = 200


def as_on_pages(examples: Sequence[Example], indexes: Mapping[str, PageIndex]) -> list[Example]:
    """The examples with each value in a form that stands on its page."""
    placed = []
    for example in examples:
        values = {
            name: [
                form for value in given for form in _forms(value, name, example, examples, indexes)
            ]
            for name, given in example.values.items()
        }
        lists = example.lists | {name for name, found in values.items() if len(found) > 1}
        placed.append(Example(example.page, values, lists))
    for name in field_names(placed):
        if not any(example.values.get(name) for example in placed):
            warn(f"No example has a value for {name!r}, so it will be null. Add one that has.")
    return placed


def _forms(
    value: str,
    name: str,
    example: Example,
    examples: Sequence[Example],
    indexes: Mapping[str, PageIndex],
) -> list[str]:
    index = indexes[example.page]
    # As `extract` writes CSV: an apostrophe before a formula, and a list joined by bars.
    bare = value.removeprefix("'")
    for parts in ([value], [bare], value.split("|"), bare.split("|")):
        forms = [index.spelling(respelled(value, part.strip())) for part in parts if fold(part)]
        if forms and all(forms):
            return [form for form in forms if form]
    nearest, pin = index.nearest(value), pin_of(value)
    where = f"not at {pin.xpath} on {example.page}" if pin else f"nowhere on {example.page}"
    message = f"The value {value[:_SHOWN]!r} of {name!r} is {where}. " + (
        f"The nearest text there is {nearest[:_SHOWN]!r}."
        if nearest
        else "No text there is like it."
    )
    for other in examples:
        same = {n for n, v in example.values.items() if v and other.values.get(n) == v}
        if other is not example and other.page == example.page and same and name not in same:
            raise WrapperError(f"{message}\nCompare these examples:\n  {other}\n  {example}")
    raise WrapperError(f"{message} Copy the value from the page as it is with scripts off.")


def without_repeats(
    examples: Sequence[Example], indexes: Mapping[str, PageIndex]
) -> tuple[list[Example], bool]:
    """The distinct examples, and whether they say that a page has several records."""
    rows = {str(example): example for example in examples}
    counts = Counter(map(str, examples))
    filled = [example for example in rows.values() if any(example.values.values())]
    rows_of_page = Counter(example.page for example in rows.values())
    several = any(rows_of_page[example.page] > 1 for example in filled)
    twins = any(counts[str(e)] > 1 and _stands_twice(e, indexes[e.page]) for e in filled)
    return list(rows.values()), several or twins


def _stands_twice(example: Example, index: PageIndex) -> bool:
    """Whether each value is in two elements of one kind, so that equal rows may be two records."""

    def twice(value: str) -> bool:
        places = Counter(tuple(above.tag for above in o.node.line) for o in index.whole(value))
        return max(places.values(), default=0) > 1

    return all(twice(value) for values in example.values.values() for value in values)


def check_examples(
    runner: RuleRunner, scopes: Mapping[Example, Scope], indexes: Mapping[str, PageIndex]
) -> None:
    """Tell of each field for which the rules do not give what an example says."""
    found = {e: runner.values(scope, indexes[e.page].page) for e, scope in scopes.items()}
    for name in field_names(list(scopes)):
        stating = [example for example in scopes if name in example.values]
        wrong = [
            e for e in stating if {*_folded(found[e][name])} != {*_folded(list(e.values[name]))}
        ]
        if not wrong:
            continue
        right = [e for e in stating if e not in wrong and e.values[name]]
        got = f"{found[wrong[0]][name]!r}"[:_SHOWN]
        if not right:
            warn(f"The rules give {got} for {name!r}, unlike this example. Check it:\n  {wrong[0]}")
            continue
        why = f"the rule that gives {name!r} in the first gives {got} in the second"
        if len(stating) == 2 and wrong[0].values[name] and name not in wrong[0].lists:
            raise WrapperError(contradiction(right[0], wrong[0], why))
        warn(contradiction(right[0], wrong[0], why + ", and the wrapper follows the first"))


def _folded(value: str | list[str] | None) -> Iterator[str]:
    return map(fold, [value] if isinstance(value, str) else value or [])
