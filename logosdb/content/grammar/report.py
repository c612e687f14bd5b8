"""A corpus's polymorphism, realizational ambiguity, rules and untypical sites, as rows."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from logosdb.content.grammar.outlines import Kind, Outline, Realization, realizations
from logosdb.content.grammar.rules import Derivation, Rules, entropy
from logosdb.store.engine import Row
from logosdb_schema.grammar import Grammar, PolymorphismRow, RealizationRow, RuleRow, TypicalityRow

_UNUSUAL = 0.05


def describe(outlines: Mapping[str, Outline], pages_by_functions: Counter[int]) -> Grammar:
    derivations = {site: realizations(outline) for site, outline in outlines.items()}
    rules = Rules({name for found in derivations.values() for name in found}, derivations.values())
    corpus = list(derivations.values())
    functions = sorted(rules.functions, key=rules.sites_with, reverse=True)
    start = " ".join(f"<{function}>" for function in functions) or "nothing"
    return Grammar(
        polymorphism=[
            PolymorphismRow(functions=number, pages=pages, share=pages / pages_by_functions.total())
            for number, pages in sorted(pages_by_functions.items())
        ],
        realizations=[_realization_row(function, corpus) for function in functions],
        rules=[
            RuleRow(left="<site>", right=start, probability=1.0, sites=rules.sites),
            *(row for function in functions for row in _rule_rows(rules, function, corpus)),
        ],
        sites=sorted(
            (_typicality_row(rules, site, found) for site, found in derivations.items()),
            key=lambda row: row["typicality"] or 0,
        ),
    )


def rules_used(grammar: Grammar, outline: Outline) -> list[Row]:
    """The rules that derive one of the grammar's sites, in the grammar's order."""
    derivation = realizations(outline)
    about: dict[str, str] = {}
    forms: dict[str, str] = {}
    uses: Counter[tuple[str, str]] = Counter()
    for function in (row["category"] for row in grammar["realizations"]):
        whole, one, more = _symbols(function)
        about |= dict.fromkeys((whole, one, more), function)
        left = whole
        for way in derivation.get(function, ()):
            uses.update([(left, f"{one} {more}"), (one, _in_words(way))])
            forms[_in_words(way)], left = way.kind.value, more
        uses[left, "nothing"] += 1
    start = grammar["rules"][0]
    uses[start["left"], start["right"]] = 1
    return [
        {"left": rule["left"], "right": rule["right"], "probability": rule["probability"]}
        | {"uses": count, "category": about.get(rule["left"]), "form": forms.get(rule["right"])}
        for rule in grammar["rules"]
        if (count := uses[rule["left"], rule["right"]])
    ]


def _symbols(function: str) -> tuple[str, str, str]:
    return f"<{function}>", f"<one {function}>", f"<more {function}>"


def _realization_row(function: str, corpus: Sequence[Derivation]) -> RealizationRow:
    kinds = Counter(way.kind for site in corpus for way in site.get(function, ()))
    return RealizationRow(
        category=function,
        sites=sum(function in site for site in corpus),
        segments=kinds[Kind.SEGMENT],
        pages=kinds[Kind.PAGE],
        compounds=kinds[Kind.COMPOUND],
        ambiguity=entropy(count / kinds.total() for count in kinds.values()),
    )


def _rule_rows(rules: Rules, function: str, corpus: Sequence[Derivation]) -> Iterator[RuleRow]:
    whole, one, more = _symbols(function)
    present, again = rules.present(function), rules.repeated(function)
    having = rules.sites_with(function)
    repeating = sum(len(site.get(function, ())) > 1 for site in corpus)
    ways = rules.ways(function)
    seen = [way for way in ways if rules.sites_with(function, way)]
    seen.sort(key=ways.__getitem__, reverse=True)
    for left, right, probability, sites in [
        (whole, f"{one} {more}", present, having),
        (whole, "nothing", 1 - present, rules.sites - having),
        *((one, _in_words(way), ways[way], rules.sites_with(function, way)) for way in seen),
        (one, "anything else", 1 - sum(ways[way] for way in seen), 0),
        (more, f"{one} {more}", again, repeating),
        (more, "nothing", 1 - again, having),
    ]:
        yield RuleRow(left=left, right=right, probability=probability, sites=sites)


def _in_words(way: Realization) -> str:
    if way.kind is Kind.SEGMENT:
        if way.on_home:
            return "a segment of the home page"
        return f"a segment beside {way.host}" if way.host else "the main segment of a page"
    if way.on_home:
        return "the home page"
    unit = "page" if way.kind is Kind.PAGE else "compound document"
    return f"a {unit} below {way.host}" if way.host else f"a {unit}"


def _typicality_row(rules: Rules, site: str, derivation: Derivation) -> TypicalityRow:
    """By the other sites alone, or a site would vouch for its own oddities."""
    if rules.sites == 1:
        return TypicalityRow(site=site, typicality=None, log_likelihood=None, lacks=[], unusual=[])
    rules.count(derivation, -1)
    lacks = [name for name in rules.functions if name not in derivation]
    # The likeliest of a function's realizations: one stray segment beside a usual page is not odd.
    best = {name: _likeliest(rules.ways(name), found) for name, found in derivation.items()}
    row = TypicalityRow(
        site=site,
        typicality=rules.typicality(derivation),
        log_likelihood=rules.log_likelihood(derivation),
        lacks=sorted(
            (name for name in lacks if rules.present(name) > 0.5), key=rules.present, reverse=True
        ),
        unusual=[
            f"{name} as {_in_words(way)}"
            for name, (probability, way) in sorted(best.items(), key=lambda item: item[1][0])
            if probability < _UNUSUAL
        ],
    )
    rules.count(derivation)
    return row


def _likeliest(
    ways: Mapping[Realization, float], found: Sequence[Realization]
) -> tuple[float, Realization]:
    way = max(found, key=ways.__getitem__)
    return ways[way], way
