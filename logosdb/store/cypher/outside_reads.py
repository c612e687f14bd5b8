"""What a read-only query may not do, though it changes nothing."""

import re

from logosdb.errors import QueryError
from logosdb.store.cypher.tokens import at, dotted_name, tokens_of

_PLUGINS = ("apoc.", "gds.", "genai.")
_SCHEMA_PROCEDURE = re.compile(r"db\.(labels|relationshipTypes|propertyKeys|schema\.\w+)", re.I)

READS_OUTSIDE = "A read-only query reads no files or URLs, so {} needs --write."


def refuse_outside_reads(cypher: str) -> None:
    tokens = tokens_of(cypher)
    for place, token in enumerate(tokens):
        before = at(tokens, place - 1).key
        if (before, token.key) == ("LOAD", "CSV"):
            raise QueryError(READS_OUTSIDE.format("LOAD CSV"))
        if token.name and before != ".":
            name, after = dotted_name(tokens, place)
            if before == "CALL" and "." in name:
                refuse_procedure(name)
            if name.lower().startswith(_PLUGINS) and at(tokens, after).key == "(":
                raise QueryError(READS_OUTSIDE.format(f"the function {name}"))


def refuse_procedure(name: str) -> None:
    if not _SCHEMA_PROCEDURE.fullmatch(name):
        raise QueryError(READS_OUTSIDE.format(f"the procedure {name}"))
