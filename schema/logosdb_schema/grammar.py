"""What `grammar` says of a corpus."""

from typing import Literal, TypedDict

from logosdb_schema.base import Node, Relationship, described
from logosdb_schema.hypertext import Site

Form = Literal["segment", "page", "compound"]


class Rule(Node):
    """After [`grammar --store`](corpus.md#in-the-graph): a rule, as one site uses it."""

    hangs_by = "USES_RULE"
    hangs_on_site = True

    site: str = described("The name of that site.")
    order: int = described("Its place among the site's rules, from 0.")
    left: str = described("Its left side, such as `<one topics>`.")
    right: str = described("Its right side, such as `a segment of the home page`.")
    probability: float = described("Its probability in the corpus.")
    uses: int = described("How often the site's derivation applies it.")
    category: str | None = described("The function that it is about; null for `<site>`.")
    form: Form | None = described("For `<one F>`: `segment`, `page` or `compound`.")


class UsesRule(Relationship):
    """From a site to each rule of its derivation."""

    name, starts, ends = "USES_RULE", (Site,), (Rule,)


NODES: tuple[type[Node], ...] = (Rule,)
RELATIONSHIPS: tuple[type[Relationship], ...] = (UsesRule,)
RULE_PROPERTIES = ("left", "right", "probability", "uses", "category", "form")
"""All but those that follow from where a rule stands."""


class PolymorphismRow(TypedDict):
    """How many pages serve so many functions."""

    functions: int
    pages: int
    share: float


class RealizationRow(TypedDict):
    """How often a function is realized in each way."""

    category: str
    sites: int
    segments: int
    pages: int
    compounds: int
    ambiguity: float
    """The entropy of the three ways, in bits."""


class RuleRow(TypedDict):
    left: str
    right: str
    probability: float
    sites: int


class TypicalityRow(TypedDict):
    """A site, by the grammar of the others. Alone, it has nothing to be compared with."""

    site: str
    typicality: float | None
    log_likelihood: float | None
    lacks: list[str]
    unusual: list[str]


class Grammar(TypedDict):
    polymorphism: list[PolymorphismRow]
    realizations: list[RealizationRow]
    rules: list[RuleRow]
    sites: list[TypicalityRow]
