"""A limit on a query's rows that the engine knows of, so that it can stop early."""

from logosdb.store.cypher.tokens import Token, at, closers, tokens_of


def with_limit(cypher: str, limit: int) -> str | None:
    """The query with a `LIMIT` of at most `limit`, or None where its text is best left alone."""
    tokens = tokens_of(cypher)
    end = next((token.start for token in tokens if token.key == ";"), len(cypher))
    tokens = [token for token in tokens if token.start < end]
    keywords = _outermost_keywords(tokens)
    if "RETURN" not in keywords or {"UNION", "EXPLAIN", "PROFILE"} & set(keywords):
        return None
    cut = next((n for n, key in enumerate(keywords) if key in ("LIMIT", "SKIP")), len(keywords))
    if "ORDER" in keywords[cut:]:  # with one more limit, Neo4j may sort first
        return None
    if "LIMIT" not in keywords[keywords.index("RETURN") :]:
        return f"{cypher[:end]}\nLIMIT {limit}"
    own = tokens[-1]
    is_number = tokens[-2].key == "LIMIT" and own.text.isdecimal() and len(own.text) <= 18
    return f"{cypher[: own.start]}{limit}" if is_number and int(own.text) > limit else None


def _outermost_keywords(tokens: list[Token]) -> list[str]:
    keywords, place, ends = [], 0, closers(tokens)
    while place < len(tokens):
        if at(tokens, place - 1).key not in (".", ":", "AS"):
            keywords.append(tokens[place].key)
        place = ends.get(place, place) + 1
    return keywords
