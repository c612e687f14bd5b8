"""Segments, compound documents, and the models that categorise them."""

from typing import Literal, TypedDict

from logosdb_schema.base import Node, Relationship, described, private
from logosdb_schema.hypertext import Page

Block = Literal["heading", "paragraph", "list", "table", "form", "image", "code", "quote", "rule"]
TrainingMethod = Literal["default", "paper"]


class Segment(Node):
    """A part of a page's own content, which is the page without the site's template."""

    hangs_by = "HAS_SEGMENT"

    site: str = described("The name of its page's site.")
    order: int = described("Its place among its page's segments, from 0.")
    heading: str | None = described("The heading or bold line that opens it.")
    text: str = described("All its text, heading included, with a line for each block.")
    blocks: list[Block] = described(
        "Its building blocks in order: `heading`, `paragraph`, `list`, `table`, `form`, `image`,"
        " `code`, `quote` or `rule`."
    )
    first_node: int = described(
        "Where it starts: a node of the page's DOM, counted in document order from `html` as 0."
    )
    last_node: int = described("Its last node. Nodes of the template between the two are not its.")
    categories: list[str] | None = described("The functions that it serves; null until `classify`.")


class Compound(Node):
    """A compound document: a subtree of the kernel that serves one function."""

    hangs_by = "LEADS"

    site: str = described("The name of its site.")
    category: str = described("The function that it serves.")


class Model(Node):
    """Categories that `train` learned. It belongs to the database, and outlives any site."""

    name: str = described("Unique in the database.")
    method: TrainingMethod = described("`default` or `paper`.")
    pages: int = described("How many labelled pages it learned from.")
    definition: str = private("Its weights: JSON, compressed as a page's source is.")


class Category(Node):
    """A category of a model, with its figures under cross-validation; null for too few pages."""

    name: str = described("As it stands in `categories` of pages and segments.")
    pages: int = described("How many labelled pages have it.")
    precision: float | None = described("Of the pages that it was assigned to, the share with it.")
    recall: float | None = described("Of the pages with it, the share that it was assigned to.")
    f1: float | None = described("The harmonic mean of those two.")
    accuracy: float | None = described("The share of right decisions.")
    matchings: int | None = described("How many pages it was assigned to.")
    uniqueness: float | None = described("Of those pages, the share that got no other category.")


class HasSegment(Relationship):
    """From a page to each of its segments."""

    name, starts, ends = "HAS_SEGMENT", (Page,), (Segment,)


class Leads(Relationship):
    """From the top page of a compound document, its leader, to the document."""

    name, starts, ends = "LEADS", (Page,), (Compound,)


class HasPart(Relationship):
    """From a compound document to each of its pages, the leader included."""

    name, starts, ends = "HAS_PART", (Compound,), (Page,)


class HasCategory(Relationship):
    """From a model to each of its categories."""

    name, starts, ends = "HAS_CATEGORY", (Model,), (Category,)


NODES: tuple[type[Node], ...] = (Segment, Compound, Model, Category)
RELATIONSHIPS: tuple[type[Relationship], ...] = (HasSegment, Leads, HasPart, HasCategory)


class SegmentRow(TypedDict):
    site: str
    path: str
    order: int
    heading: str | None
    text: str
    blocks: list[str]
    categories: list[str] | None
    first_node: int
    last_node: int


class CompoundRow(TypedDict):
    """Pages are named by their paths, the leader first."""

    site: str
    category: str
    leader: str
    pages: list[str]


class PageCategories(TypedDict):
    site: str
    path: str
    categories: list[str]
    scores: dict[str, float]
    """For every category, the best first. The page has those above 0. Empty without own text."""


class CategoryRow(TypedDict):
    """A row of the paper's table 2."""

    category: str
    pages: int
    precision: float | None
    recall: float | None
    f1: float | None
    accuracy: float | None
    matchings: int | None
    uniqueness: float | None


class ModelRow(TypedDict):
    model: str
    method: TrainingMethod
    pages: int
    categories: list[str]
