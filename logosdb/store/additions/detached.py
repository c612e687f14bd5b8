"""`Detached` nodes, which hold additions for as long as they have no other place."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple, Self

from logosdb.store.additions.places import Place, Places
from logosdb.store.additions.renames import PageKeys
from logosdb.store.batches import batches
from logosdb.store.cypher.text import quoted
from logosdb.store.engine import Row, Run
from logosdb.store.graph.sites import StoredSite
from logosdb.store.store import Store, id_of_name
from logosdb_schema.additions import Detached, DetachedRow
from logosdb_schema.graph import properties

_TEXT_LENGTH = 200
_TAKEN = re.compile(f"(?:{'|'.join(Detached.model_fields)})_*")
_OWNED = "MATCH (d:LogosDetached) WHERE d.detached_owner = $owner"


class Owner(NamedTuple):
    """A copy of a site, or a model."""

    id: int
    key: int
    """The same for all copies."""
    site: StoredSite | None

    @classmethod
    def of_site(cls, site: StoredSite) -> Self:
        return cls(site.id, id_of_name(site.name), site)

    @classmethod
    def of_model(cls, name: str) -> Self:
        return cls(id_of_name(name), -id_of_name(name), None)


@dataclass
class Addition:
    """All that was added to one node, or to the relationship of type `type` that `place` tells."""

    place: Place
    type: str | None = None
    end: str | None = None
    """The path of the page at the relationship's end, where that tells it from others."""
    gone: dict[str, PageKeys] = field(default_factory=dict)
    """By path, those of its pages that the site lacks."""
    id: int = 0
    labels: Sequence[str] = ()
    properties: Row = field(default_factory=dict)
    text: str | None = None

    def where(self) -> str:
        return json.dumps([self.place, self.type, self.end, self.gone], separators=(",", ":"))

    @classmethod
    def at(cls, where: str) -> Self:
        place, kind, end, gone = json.loads(where)
        return cls(Place(*place), kind, end, {path: PageKeys(*it) for path, it in gone.items()})


def write_additions(store: Store, run: Run, owner: Owner, additions: list[Addition]) -> None:
    if not additions:
        return
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    by_labels = defaultdict(list)
    for key, addition in zip(store.new_ids(len(additions)), additions, strict=True):
        addition.id = key
        added = {k + "_" * bool(_TAKEN.fullmatch(k)): v for k, v in addition.properties.items()}
        by_labels[labelled(addition.labels)].append(
            {
                "id": key,
                "site": owner.site and owner.site.name,
                "path": addition.place.path,
                "detached_from": addition.type or addition.place.kind,
                "detached_text": addition.text and addition.text[:_TEXT_LENGTH],
                "detached_at": now,
                "detached_owner": owner.key,
                "detached_place": addition.where(),
                "added": added,
            }
        )
    for labels, rows in by_labels.items():
        for batch in batches(rows):
            run(
                f"UNWIND $rows AS r CREATE (n:LogosDetached:Detached {properties(Detached, 'r')})"
                f" SET n += r.added{labels}",
                rows=batch,
            )


def read_additions(store: Store, run: Run, owner: Owner) -> Iterator[Addition]:
    for row in run(f"{_OWNED} RETURN d", owner=owner.key):
        node = store.engine.plain(row["d"])
        addition = Addition.at(node.properties["detached_place"])
        addition.id = node.properties["id"]
        addition.labels, addition.properties = _added(node.labels, node.properties)
        yield addition


def _added(labels: Iterable[str], values: Row) -> tuple[list[str], Row]:
    added = without(values, Detached.model_fields)
    return (
        sorted({*labels} - {Detached.__name__, Detached.private_label()}),
        {name[:-1] if _TAKEN.fullmatch(name) else name: it for name, it in added.items()},
    )


def without(values: Row, names: Collection[str]) -> Row:
    return {name: value for name, value in values.items() if name not in names}


def labelled(labels: Iterable[str]) -> str:
    return "".join(f", n:{quoted(label)}" for label in labels)


def follow_pages(run: Run, places: Places, additions: list[Addition]) -> None:
    """What stays detached learns its page's new path, or what to know the page by if it is gone."""
    renames, rows = places.renames, []
    for each in additions:
        before = each.where()
        each.end = each.end and renames.path_of(each.end)
        each.place = each.place._replace(path=each.place.path and renames.path_of(each.place.path))
        known = {**each.gone, **renames.gone}
        paths = [path for path in (each.place.path, each.end) if path and not places.page_at(path)]
        each.gone = {path: known[path] for path in paths if path in known}
        if each.where() != before:
            rows.append([each.id, each.place.path, each.where()])
    for batch in batches(rows):
        run(
            "UNWIND $rows AS r MATCH (d:LogosDetached {id: r[0]})"
            " SET d.path = r[1], d.detached_place = r[2]",
            rows=batch,
        )


def awaited_pages(run: Run, site: str) -> dict[str, PageKeys]:
    """By path, the pages that are gone and that something detached belongs to."""
    rows = run(f"{_OWNED} RETURN d.detached_place AS place", owner=id_of_name(site))
    return {path: keys for row in rows for path, keys in Addition.at(row["place"]).gone.items()}


def count_detached(run: Run, site: str) -> int:
    return int(run(f"{_OWNED} RETURN count(d) AS count", owner=id_of_name(site))[0]["count"])


def read_detached(
    store: Store, sites: Collection[str] | None, *, delete: bool = False
) -> list[DetachedRow]:
    """Of `sites`, or of all sites and models."""
    match = "MATCH (d:LogosDetached) WHERE $sites IS NULL OR d.site IN $sites"
    rows, names = [], None if sites is None else list(sites)
    for row in store.run(
        f"{match} OPTIONAL MATCH (d)-[r]-() WITH d, count(DISTINCT r) AS relationships"
        " RETURN d, relationships ORDER BY d.site, d.path, d.id",
        sites=names,
    ):
        node = store.engine.plain(row["d"])
        labels, added = _added(node.labels, node.properties)
        rows.append(
            DetachedRow(
                site=node.properties.get("site"),
                path=node.properties.get("path"),
                detached_from=node.properties["detached_from"],
                detached_text=node.properties.get("detached_text"),
                detached_at=node.properties["detached_at"],
                labels=labels,
                properties=dict(sorted(added.items())),
                relationships=row["relationships"],
            )
        )
    if delete:
        store.run(f"{match} DETACH DELETE d", sites=names)
    return rows


def delete_detached(run: Run, key: int) -> None:
    """All of one owner."""
    run(f"{_OWNED} DETACH DELETE d", owner=key)
