"""A wrapper as JSON: what the database stores, and what `wrappers --as json` prints."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from logosdb_schema.wrapper_rules import FieldRules, Part, RecordRule
from logosdb_schema.wrappers import ExampleValue, Method

WRAPPER_FORMAT = 2
ROW_KEYS = ("site", "page", "record")

_Count = Annotated[int, Field(ge=0)]


class FieldCounts(Part):
    """How many records have the field, by its first rule, and with a digit; and distinct values."""

    filled: _Count = 0
    by_first_rule: _Count = 0
    with_digit: _Count = 0
    with_one_number: _Count = 0
    unconverted: _Count = 0
    with_hidden_text: _Count = 0
    distinct: _Count = 0
    sample: tuple[int, ...] = ()
    """Checksums of some of its values."""
    heading: str | None = None
    """What its column is called, where it is one of a table's."""


class Baseline(Part):
    """What the wrapper found when it was learned, for a later run to be compared with."""

    records: _Count = 0
    fields: dict[str, FieldCounts] = Field(default_factory=dict)
    pages: _Count = 0
    matched: _Count = 0
    pages_with_spans: _Count = 0
    records_of_pages: dict[str, _Count] = Field(default_factory=dict)
    """For some of the pages that matched."""


class SitePart(Part):
    """The pages whose paths begin with `path`; that page and those below it; or that page."""

    kind: Literal["folder", "subtree", "page"]
    path: str


class Definition(Part):
    logosdb_wrapper: int
    """The version of this format."""
    name: Annotated[str, Field(min_length=1)]
    method: Method
    many: bool
    site: str
    record: RecordRule = RecordRule()
    fields: tuple[FieldRules, ...] = Field(min_length=1)
    left_out: tuple[SitePart, ...] = ()
    """Parts of the site with the same markup, and records of another kind."""
    examples: tuple[dict[str, ExampleValue], ...] = ()
    baseline: Baseline = Baseline()

    @model_validator(mode="after")
    def _fields_suit(self) -> Self:
        names = [field.name for field in self.fields]
        if len({*names, *ROW_KEYS}) < len(names) + len(ROW_KEYS):
            raise ValueError(f"field names must differ from each other and from {ROW_KEYS}")
        if not all(name.isprintable() for name in names):
            raise ValueError("a field's name has a control character")
        if any(field.rules if self.method == "paper" else field.path for field in self.fields):
            raise ValueError("the paper's method has paths, and the default one has rules")
        return self
