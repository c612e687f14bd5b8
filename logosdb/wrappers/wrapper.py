"""A wrapper as users hold it."""

import json

from pydantic import ValidationError

from logosdb.errors import WrapperError, warn
from logosdb.store.cypher.text import quoted
from logosdb.wrappers.gaps import xpath_gaps, xslt_gaps
from logosdb.wrappers.paper.cypher import path_to_cypher, string
from logosdb.wrappers.paper.xpath import path_to_xpath
from logosdb.wrappers.prose import conversion_steps, explain, steps
from logosdb.wrappers.xpath import field_xpath, record_xpath, rule_xpaths
from logosdb_schema.wrapper_format import WRAPPER_FORMAT, Definition
from logosdb_schema.wrapper_rules import FieldRules
from logosdb_schema.wrappers import FieldXPath, Report, WrapperRow, XPaths, property_names


class Wrapper:
    """Get one from `Site.learn` or `Database.wrapper`. `str` gives its rules in words."""

    report: Report | None = None
    """How it does on its site, on the wrapper that `Site.learn` returned."""

    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.name = definition.name
        self.fields = [field.name for field in definition.fields]
        self.types = {f.name: f.conversion.type for f in definition.fields if f.conversion}
        """The type of each field that is no text."""

    def __repr__(self) -> str:
        return f"<logosdb.Wrapper {self.name!r}>"

    def __str__(self) -> str:
        return "\n".join(explain(self.definition))

    def to_xpath(self) -> XPaths:
        """XPath 1.0 for the records, and for each field from a record, with any later steps."""
        definition = self.definition
        fields = {field.name: self._field_xpath(field) for field in definition.fields}
        if definition.method == "paper":
            return XPaths(record="/html", fields=fields)
        xpaths = XPaths(record=record_xpath(definition.record, definition.fields), fields=fields)
        if gaps := list(xpath_gaps(definition)):
            xpaths["gaps"] = gaps
        return xpaths

    def to_xslt(self) -> str:
        """An XSLT 1.0 stylesheet that gives the records of what `Site.xhtml` returns.

        It warns of what XSLT cannot express, and says so in a comment.
        """
        from logosdb.wrappers.xslt import stylesheet

        for gap in xslt_gaps(self.definition):
            warn(gap)
        return stylesheet(self.definition)

    def to_cypher(self) -> str:
        """For the paper's method, a query for its nodes. Otherwise, one for the stored records."""
        if paths := [path_to_cypher(f.path, f.name) for f in self.definition.fields if f.path]:
            return "\nUNION ALL\n".join(paths)
        columns = [f"r.{quoted(p)} AS {quoted(f)}" for f, p in property_names(self.fields).items()]
        return (
            "// The records that `logosdb extract --store` has written.\n"
            f"MATCH (p:Page)-[:HAS_RECORD]->(r:Record) WHERE r.wrapper = {string(self.name)}\n"
            f"RETURN p.site AS site, p.url AS page, r.record AS record, {', '.join(columns)}\n"
            "ORDER BY site, page, record"
        )

    def to_json(self) -> str:
        """All of the wrapper, for `Database.load_wrapper`."""
        return json.dumps(self.definition.model_dump(mode="json", exclude_defaults=True), indent=2)

    def _field_xpath(self, field: FieldRules) -> FieldXPath:
        if field.path:
            return FieldXPath(
                xpath=path_to_xpath(field.path), then=conversion_steps(field.conversion)
            )
        record = self.definition.record
        counts = self.definition.baseline.fields.get(field.name)
        hidden = ["leave out its hidden descendants"] if counts and counts.with_hidden_text else []
        each = [hidden * rule.reading.visible + steps(rule.reading) for rule in field.rules]
        if all(own == each[0] for own in each):
            then = each[0] if each else []
        else:
            pairs = zip(rule_xpaths(field, record), each, strict=True)
            then = [
                f"{step}, if the node is one of {xpath}" for xpath, own in pairs for step in own
            ]
        return FieldXPath(
            xpath=field_xpath(field, record), then=then + conversion_steps(field.conversion)
        )


def wrapper_row(definition: Definition) -> WrapperRow:
    return WrapperRow(
        wrapper=definition.name,
        method=definition.method,
        many=definition.many,
        fields=[field.name for field in definition.fields],
        examples=len(definition.examples),
        site=definition.site,
    )


def wrapper_from_json(text: str, source: str) -> Wrapper:
    advice = "Write one with `logosdb wrappers NAME --as json`."
    try:
        data = json.loads(text)
        json.dumps(data, ensure_ascii=False).encode()  # a lone surrogate is no text
        version = data["logosdb_wrapper"]
        if version > WRAPPER_FORMAT:
            raise WrapperError(
                f"{source} has format version {version}, and this release reads up to"
                f" {WRAPPER_FORMAT}. Upgrade logosdb to use it."
            )
        return Wrapper(Definition.model_validate(data))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "its top"
        raise WrapperError(f"{source} is wrong at {where}: {first['msg']}. {advice}") from error
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise WrapperError(f"{source} is no wrapper in JSON. {advice}") from error
