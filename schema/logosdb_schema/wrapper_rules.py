"""What a wrapper is made of: extraction paths for the paper's method, rules for the default one."""

from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, model_validator

MAX_LEVEL = 64

# Such a name can stand in an XPath, a CSS selector and an XML document as it is.
PLAIN_NAME = r"^[A-Za-z][A-Za-z0-9_-]*$"
PlainName = Annotated[str, Field(pattern=PLAIN_NAME)]
_PlainNameOrNone = Annotated[str, Field(pattern=r"^([A-Za-z][A-Za-z0-9_-]*)?$")]
_Marker = Annotated[str, Field(min_length=1)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Vertex(Part):
    """The label of a vertex: a tag, 'f' for a first child and 'l' for a last, each if it is set."""

    tag: str | None = None
    first: bool = False
    last: bool = False


class Level(Part):
    """A list of vertices. `left` and `right` both run outward from the centre."""

    left: tuple[Vertex, ...] = ()
    centre: Vertex
    right: tuple[Vertex, ...] = ()


class ExtractionPath(Part):
    """Levels from the top down. The centre of the last one is the extraction vertex."""

    levels: tuple[Level, ...] = Field(min_length=1, max_length=MAX_LEVEL + 1)
    target: Literal["element", "text", "either"] = "element"


Test = Literal[
    "tag",
    "record",
    "class",
    "class_prefix",
    "class_suffix",
    "attribute",
    "attribute_prefix",
    "inside_class",
    "inside_id",
    "position",
    "last",
    "previous",
    "previous_class",
    "next",
    "child",
    "child_class",
    "children",
    "descendant",
    "descendant_class",
    "image",
    "headline",
    "after",
    "after_prefix",
    "heading",
    "opens",
    "before",
    "contains",
    "digit",
]

_TESTS_WITHOUT_VALUE = (
    "record",
    "position",
    "last",
    "previous",
    "next",
    "digit",
    "children",
    "attribute_prefix",
)

# Where a field lies: in the record, in the siblings up to the next record on one side, or anywhere
# earlier on the page, as a heading over several records does.
Side = Literal["inside", "after", "before", "above"]


class Condition(NamedTuple):
    """A test of the node that lies `level` steps above the one to extract.

    A tuple, because learning makes and intersects thousands of them.
    """

    level: Annotated[int, Field(ge=0, le=MAX_LEVEL)]
    test: Test
    value: str = ""
    name: _PlainNameOrNone = ""
    number: Annotated[int, Field(ge=0)] = 0
    negated: bool = False


def _as_object(condition: Condition) -> dict[str, object]:
    return {key: value for key, value in condition._asdict().items() if value or key == "level"}


JsonStep = str | Annotated[int, Field(ge=0)] | tuple[str, str]
"""A key; a place among the items; or the items in which a key has a value."""


class JsonPath(Part):
    """Into a text that is JSON, or into the JSON that a script assigns to `variable`."""

    variable: _Marker | None = None
    steps: tuple[JsonStep, ...] = ()
    every: bool = False


class Edge(Part):
    """The first or `last` child with this tag and class, whose text begins with `label`."""

    tag: PlainName
    class_name: _PlainNameOrNone = ""
    label: str = ""
    colon: bool = False
    """Its text has a colon, as any label does."""
    last: bool = False


class Reading(Part):
    """How a selected node becomes values. The steps apply in the order of these fields."""

    attribute: PlainName | None = None
    lazy: tuple[PlainName, ...] = ()
    """Attributes that take the place of `src`, where an image has one."""
    path: JsonPath | None = None
    absolute: bool = False
    visible: bool = False
    """Hidden descendants are left out."""
    line: Annotated[int, Field(ge=1)] | None = None
    since: tuple[Edge, ...] = ()
    """Each leaves out a child and those before it."""
    until: tuple[Edge, ...] = ()
    """Each leaves out a child and those after it."""
    without: tuple[PlainName, ...] = ()
    after: tuple[_Marker, ...] = ()
    after_last: _Marker | None = None
    before_last: _Marker | None = None
    before: _Marker | None = None
    split: _Marker | None = None

    @property
    def is_a_run(self) -> bool:
        """Whether only some of the node's children are read."""
        return bool(self.line or self.since or self.until or self.without)

    @property
    def cuts(self) -> bool:
        return bool(self.after or self.after_last or self.before_last or self.before or self.split)


class Rule(Part):
    """An extraction path with richer labels: it selects the nodes that meet all its conditions."""

    target: Literal["element", "text"] = "element"
    conditions: tuple[Annotated[Condition, PlainSerializer(_as_object)], ...] = ()
    side: Side = "inside"
    siblings: Annotated[int, Field(ge=1, le=50)] = 1
    every: bool = False
    visible: bool = False
    """Hidden nodes are passed over."""
    reading: Reading = Reading()

    @property
    def height(self) -> int:
        return max((condition.level for condition in self.conditions), default=0)

    @property
    def anchored(self) -> bool:
        """Whether its top level is the record itself, rather than any node within it."""
        return any(condition.test == "record" for condition in self.conditions)

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        top = [condition for condition in self.conditions if condition.level == self.height]
        if self.anchored and (
            top != [Condition(self.height, "record")] or self.side in ("after", "before")
        ):
            raise ValueError("the test `record` must stand alone on the top level")
        if sum(condition.test == "record" for condition in self.conditions) > 1:
            raise ValueError("the test `record` can stand only once")
        for condition in self.conditions:
            if condition.test.startswith("attribute") and not condition.name:
                raise ValueError(f"the test `{condition.test}` needs a name")
            if condition.test not in _TESTS_WITHOUT_VALUE and not condition.value.strip(" "):
                raise ValueError(f"the test `{condition.test}` needs a value")
        if (self.every and self.side == "above") or (self.siblings > 1 and not self.every):
            raise ValueError("`every` and `siblings` do not suit this rule")
        return self


class RecordRule(Part):
    """A record is a node that one of the rules selects, and that holds `needed` of the landmarks.

    With no rules, the record is the page.
    """

    rules: tuple[Rule, ...] = ()
    landmarks: tuple[Rule, ...] = ()
    needed: Annotated[int, Field(ge=0)] = 0
    grid: bool = False
    """A table's cell stands in each row and column that it spans."""

    @model_validator(mode="after")
    def _looks_inside(self) -> Self:
        if any(rule.side != "inside" for rule in (*self.rules, *self.landmarks)):
            raise ValueError("the rules for records and landmarks have no `side`")
        return self


FieldType = Literal["number", "date", "boolean", "url"]
DecimalMark = Literal[".", ","]
DateOrder = Literal["DMY", "MDY", "YMD"]


class Conversion(Part):
    """A field's type. Without `decimal` or `order`, only a value that reads one way converts."""

    type: FieldType
    decimal: DecimalMark | None = None
    order: DateOrder | None = None
    languages: tuple[str, ...] = ()
    """Of the months' names, besides English."""


class FieldRules(Part):
    """A field. It has a path, or rules: the first that selects a node, or all of them if `many`."""

    name: Annotated[str, Field(min_length=1)]
    many: bool = False
    rules: tuple[Rule, ...] = ()
    path: ExtractionPath | None = None
    conversion: Conversion | None = None

    @model_validator(mode="after")
    def _rules_suit(self) -> Self:
        if not self.many and any(rule.every or rule.reading.split for rule in self.rules):
            raise ValueError("`every` and `split` need a field with `many`")
        if len({rule.side == "above" for rule in self.rules}) > 1:
            raise ValueError("a field lies `above` its record by all its rules, or by none")
        return self
