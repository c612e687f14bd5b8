"""The whole graph, and the Cypher that follows from its declaration."""

from logosdb_schema import additions, content, grammar, hypertext, outside, wrappers
from logosdb_schema.base import Node, Relationship, private

FORMAT_VERSION = 2

NEW_PROPERTIES: dict[int, dict[type[Node] | type[Relationship], tuple[str, ...]]] = {
    2: {
        hypertext.Site: ("ingest_record", "code_digest", "user_writes"),
        hypertext.Page: ("stale_reason", "rendered", "unrendered_reason", *hypertext.PAGE_FACTS),
        hypertext.Url: ("size",),
        hypertext.LinksTo: ("nofollow",),
        hypertext.ParentOf: ("headings",),
    },
}
"""By the format version that took their names. Users may have used those before."""


class Meta(Node):
    """The one node that marks a database as ours."""

    public = False

    format: int = private("The version of the stored format.")
    next_id: int = private("The first id that no writer has been given.")
    untouched: bool | None = private("True while users cannot have added anything.")
    user_writes: int | None = private("How many queries have been allowed to write.")
    kinds: str | None = private("The private labels that have their constraints.")


class Switch(Node):
    """Tells readers that a site has changed. Its id is a hash of the site's name."""

    public = False

    turn: int | None = private("Raised before and after each change.")
    since: int | None = private("The engine's clock, in milliseconds, while a change commits.")
    writer: int | None = private("The token of the last writer to take the site's lock.")
    receipts: list[int] | None = private("Its last commits, for a writer whose connection broke.")


class Lock(Node):
    """Never committed: a writer holds it in an open transaction, which ends when it does."""

    public = False


NODES: tuple[type[Node], ...] = (
    *hypertext.NODES,
    *wrappers.NODES,
    *content.NODES,
    *grammar.NODES,
    *additions.NODES,
    *outside.NODES,
    Meta,
    Switch,
    Lock,
)
RELATIONSHIPS = (
    *hypertext.RELATIONSHIPS,
    *wrappers.RELATIONSHIPS,
    *content.RELATIONSHIPS,
    *grammar.RELATIONSHIPS,
)


def constraints() -> list[str]:
    return [
        f"CREATE CONSTRAINT logos_{node.__name__.lower()}_id IF NOT EXISTS"
        f" FOR (n:{node.private_label()}) REQUIRE n.id IS UNIQUE"
        for node in NODES
    ]


def properties(node: type[Node], row: str) -> str:
    """A Cypher map that takes each of the node's properties from the map `row`."""
    fields = node.model_fields.items()
    pairs = [f"{name}: {row}.{name}" for name, field in fields if field.is_required()]
    if not node.model_fields.keys() & {"name", "title"}:
        pairs.append("title: null")  # or kglite invents one
    return "{" + ", ".join(pairs) + "}"
