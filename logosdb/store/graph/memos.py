"""What an ingest read from each page, kept so that the next need not read an unchanged one again.

A memo is the digest of all that a result depends on, then `:` and the result. Memos hold for the
code that wrote them, and can be deleted without loss.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from logosdb.store.batches import PAGES, batches
from logosdb.store.engine import Run

_SOURCE = "MATCH (s:LogosSource {id: id})"


class Digests(NamedTuple):
    """Of what is stored for a page."""

    source: str
    links: str
    loads: str


@cache
def code_digest() -> str:
    """Of this package and its parsers, since a change to any may read a page in another way."""
    digest = sha256(f"{version('selectolax')} {version('ada-url')}".encode())
    for path in sorted(Path(__file__).parents[2].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def read_facts_memos(run: Run, site_id: int) -> Iterator[tuple[str, str]]:
    """Each with its page's packed bytes."""
    pages = run(
        "MATCH (s:LogosSite {id: $site}) WHERE s.code_digest = $code"
        " MATCH (s)-[:HAS_PAGE]->(p:LogosPage) RETURN p.id AS id",
        site=site_id,
        code=code_digest(),
    )
    for ids in batches((row["id"] for row in pages), PAGES):
        for row in run(
            f"UNWIND $ids AS id {_SOURCE} WHERE s.facts IS NOT NULL"
            " RETURN s.facts AS facts, s.data AS data",
            ids=ids,
        ):
            yield row["facts"], row["data"]


def read_memos(run: Run, ids: Sequence[int]) -> tuple[dict[int, Digests], dict[int, str]]:
    """By page id, its digests and the memo of its signs."""
    digests, signs = {}, {}
    for batch in batches(ids, PAGES * 10):
        for row in run(
            f"UNWIND $ids AS id {_SOURCE} WHERE s.digests IS NOT NULL"
            " RETURN id, s.digests AS digests, s.signs AS signs",
            ids=batch,
        ):
            digests[row["id"]] = Digests(*row["digests"].split())
            signs[row["id"]] = row["signs"] or ""
    return digests, signs


def write_memos(run: Run, digests: Mapping[int, Digests], signs: Mapping[int, str]) -> None:
    memos = ([page, " ".join(own), signs.get(page)] for page, own in digests.items())
    for rows in batches(memos, PAGES * 10):
        run(
            "UNWIND $rows AS r MATCH (s:LogosSource {id: r[0]})"
            " SET s.digests = r[1], s.signs = r[2]",
            rows=rows,
        )
