"""What a wrapper does that its XPath or XSLT cannot."""

from collections.abc import Iterator

from logosdb.wrappers.images import SET_ATTRIBUTES
from logosdb.wrappers.site_parts import in_words
from logosdb_schema.wrapper_format import Definition

SPANS = (
    "The export does not copy a cell with rowspan or colspan into the rows and columns that it"
    " covers, as `extract` does. In such a table its columns are wrong."
)


def xpath_gaps(definition: Definition) -> Iterator[str]:
    """Beyond the steps that are listed for each field."""
    if definition.baseline.pages_with_spans:
        yield SPANS
    for field in definition.fields:
        if any(name in SET_ATTRIBUTES for rule in field.rules for name in rule.reading.lazy):
            yield f"The export does not give {field.name!r} where only a srcset names the image."
    if definition.left_out:
        yield (
            "The export does not know which page it is given. Unlike `extract`, it gives records"
            f" on {in_words(definition.left_out)}."
        )


def xslt_gaps(definition: Definition) -> Iterator[str]:
    yield from xpath_gaps(definition)
    for field in definition.fields:
        if any(rule.reading.path for rule in field.rules):
            yield f"XSLT 1.0 cannot parse JSON, so the stylesheet cannot give {field.name!r}."
        if field.conversion:
            yield (
                f"XSLT 1.0 cannot convert {field.name!r} to the type {field.conversion.type}."
                " The stylesheet gives its text."
            )
