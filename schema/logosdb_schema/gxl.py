"""The names in GXL files, for their writer, their reader and their schema graph."""

from logosdb_schema.base import Declared
from logosdb_schema.content import Segment
from logosdb_schema.grammar import RULE_PROPERTIES, Rule
from logosdb_schema.hypertext import PAGE_FACTS, Page, Site, Url
from logosdb_schema.measures import Measured

SCHEMA_FILE = "logosdb-schema.gxl"
"""What `type` elements point into."""

REPLACED = "replaced"
"""An `attr` of the kind `replaced.1B.FFFD` names what each U+FFFD in its value stands for."""

_OF_REPLY = ("http_status", "content_type", "fetched_at", "in_sitemap")

LOADS = ("LoadIDs", "LoadTags", "LoadHrefs", "LoadVias")
"""Of a page: each has an item for each file that it loads."""

# Properties that are written as they are stored, each under its `attribute_name`.
STORED_AS_IS: dict[type[Declared], tuple[str, ...]] = {
    Site: tuple(Site.computed_properties()),
    Page: (
        "key",
        *_OF_REPLY,
        "stale_reason",
        "rendered",
        "unrendered_reason",
        *PAGE_FACTS,
        "categories",
        *Measured.model_fields,
    ),
    Url: ("key", *_OF_REPLY, "reason", "size"),
    Segment: ("heading", "text", "blocks", "first_node", "last_node", "categories"),
    Rule: RULE_PROPERTIES,
}


def attribute_name(stored_name: str) -> str:
    return stored_name.title().replace("_", "")
