"""Users' Cypher, with results that read the same from either engine."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise, takewhile
from typing import Any

from logosdb.errors import QueryError, warn
from logosdb.store.cypher.privacy import PRIVATE_OF_LABEL, PRIVATE_OF_TYPE, hidden_keys
from logosdb.store.cypher.tokens import Token, tokens_of, with_plain_spaces
from logosdb.store.engine import Answer, Engine, GraphNode, GraphPath, GraphRelationship, Row
from logosdb.store.graph.sites import as_text, read_sites
from logosdb.store.query.misspellings import misspelt_properties
from logosdb.store.query.result_graph import Kind, Path, ResultGraph, entity, graph_in, kind_of
from logosdb.store.query.row_limit import with_limit
from logosdb.store.store import Store
from logosdb_schema.graph import NODES, RELATIONSHIPS

MAX_QUERY_CHARACTERS = 1_000_000

_DOM = {"Element", "Text", "HAS_DOM", "HAS_CHILD", "NEXT_SIBLING"}
# The kinds of node that an ingest does not make: the names that lead to each, and what makes it.
_COMPUTED = {
    "Segment": ({"HAS_SEGMENT"}, "segments"),
    "Compound": ({"LEADS", "HAS_PART"}, "classify"),
    "Record": ({"HAS_RECORD"}, "extract --store"),
    "Rule": ({"USES_RULE"}, "grammar"),
}
_OWN_NAMES = {
    *(name for kind in (*NODES, *RELATIONSHIPS) for name in kind.model_fields),
    *(node.__name__ for node in NODES),
    *PRIVATE_OF_LABEL,
    *PRIVATE_OF_TYPE,
}
_ABOUT_UNKNOWN = re.compile("unknown|does not exist|which no")
_QUOTED_NAME = re.compile(r"['`](\w+)['`]")


class QueryResult(list[Row]):
    """A query's rows. It also tells its `columns`, and the `changes` that a writing query made."""

    def __init__(self, rows: list[Row], columns: list[str], changes: dict[str, int]) -> None:
        super().__init__(rows)
        self.columns = columns
        self.changes = changes

    def graph(self) -> ResultGraph:
        """The distinct nodes anywhere in the rows, and the rows' relationships between them."""
        return graph_in(self)

    def kinds(self) -> list[dict[str, Kind]]:
        """For each row, the columns that hold a `node`, a `relationship` or a `path`."""
        return [{name: kind for name in row if (kind := kind_of(row[name]))} for row in self]


def run_query(
    store: Store,
    cypher: str,
    parameters: Mapping[str, Any],
    *,
    write: bool,
    timeout: float,
    limit: int | None = None,
) -> QueryResult:
    if len(cypher) > MAX_QUERY_CHARACTERS:
        raise QueryError(
            f"A query has at most {MAX_QUERY_CHARACTERS:,} characters. Pass data as parameters."
        )
    cypher = with_plain_spaces(as_text(cypher).removeprefix("\ufeff"))
    tokens = tokens_of(cypher)
    if any(token.key == ";" for token in tokens[:-1]):
        raise QueryError("This is more than one statement. Run them one by one.")
    if all(token.key == ";" for token in tokens):
        raise QueryError('The query is empty. Try "MATCH (p:Page) RETURN p.path LIMIT 10".')
    if not 0 < timeout < 1e9:
        raise QueryError("The timeout must be a positive number of seconds.")
    if limit is not None and limit < 0:
        raise QueryError("The limit on rows cannot be negative.")

    def ask() -> tuple[Answer, list[str]]:
        if limit is not None and not write and (limited := with_limit(cypher, limit)):
            # An error is told by the user's own text, which is run next.
            with suppress(QueryError):
                answer = store.engine.ask(limited, parameters, write=False, timeout=timeout)
                return answer, _cautions(store, tokens)
        cautions = _cautions(store, tokens)  # of what the query meets, not of what it leaves
        return store.engine.ask(cypher, parameters, write=write, timeout=timeout), cautions

    try:
        if write:
            with store.writing():
                store.expect_additions()
                answer, cautions = ask()
        else:
            answer, cautions = store.read(ask)
    except TimeoutError as error:
        raise QueryError(
            f"The query was stopped after {timeout:g} s. Narrow it, or raise --timeout."
        ) from error
    told = {*_QUOTED_NAME.findall(" ".join(cautions)), *_OWN_NAMES}
    for message in [*(it for it in answer.warnings if _is_news(it, told)), *cautions]:
        warn(" ".join(message.split()))
    rows = [{name: _shown(store.engine, row[name]) for name in row} for row in answer.rows[:limit]]
    return QueryResult(rows, answer.columns, answer.changes)


def _is_news(warning: str, known: set[str]) -> bool:
    """Engines warn of names that no node has yet, which is no slip where the name is `known`."""
    name = _ABOUT_UNKNOWN.search(warning) and _QUOTED_NAME.search(warning)
    return not (name and name[1] in known)


def _cautions(store: Store, tokens: list[Token]) -> list[str]:
    cautions = []
    if incomplete := [repr(site.name) for site in read_sites(store.run) if not site.complete]:
        cautions.append(f"Some sites are incomplete, and lack pages: {', '.join(incomplete[:10])}.")
    # What it creates need not be there yet.
    reading = [*takewhile(lambda token: token.key not in ("CREATE", "MERGE", "SET"), tokens)]
    names = {name.name for sign, name in pairwise(reading) if sign.key in (":", "|", "&")}
    for label, (types, command) in _COMPUTED.items():
        # A user's own nodes may have the label too.
        if names & {label, *types} and not store.run(f"MATCH (n:{label}) RETURN 1 LIMIT 1"):
            cautions.append(f"No {label} nodes are stored yet. `logosdb {command}` computes them.")
    cautions += misspelt_properties(store.run, reading)
    if names & _DOM:
        (row,) = store.run(
            "MATCH (p:LogosPage) WHERE p:Page AND NOT p.has_dom RETURN count(p) AS n"
        )
        if row["n"]:
            cautions.append(
                f"The query cannot see into {row['n']:,} page(s) that have no DOM subgraph."
                " `logosdb expand` stores them."
            )
    return cautions


def _shown(engine: Engine, value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    match value := engine.plain(value):
        case GraphNode(labels, properties, engine_id):
            hidden = {name for label in labels for name in PRIVATE_OF_LABEL.get(label, ())}
            public = sorted(set(labels) - PRIVATE_OF_LABEL.keys())
            node = {"labels": public, "properties": _public(engine, properties, hidden)}
            return entity(node, engine_id)
        case GraphRelationship(kind, properties, engine_id, start, end):
            hidden = set(PRIVATE_OF_TYPE.get(kind, ()))
            relationship = {"type": kind, "properties": _public(engine, properties, hidden)}
            return entity(relationship, engine_id, (start, end))
        case GraphPath(nodes, relationships):
            return Path(nodes=_shown(engine, nodes), relationships=_shown(engine, relationships))
        case dict():
            return _public(engine, value, hidden_keys(value))
        case list():
            return [_shown(engine, item) for item in value]
    return value.to_native() if hasattr(value, "to_native") else value


def _public(engine: Engine, properties: Row, hidden: set[str]) -> Row:
    return {name: _shown(engine, properties[name]) for name in sorted(properties.keys() - hidden)}
