"""A database of each released format opens whole.

Each file in `formats/` was written by its release, and is never written again.

- `1.logosdb`: the example hotels with DOM subgraphs, a user's additions, a wrapper of each method,
  and stored records.
- `2.logosdb`: the same, with additions to a link and to a page that is gone.
- `1-analysed.logosdb`: the hotels with the logical kernel, segments, categories, compounds, rules,
  stored measures and a model of each method; and the example shop, loaded from GXL with its DOM.
"""

import shutil
from collections import defaultdict
from pathlib import Path

import kglite
import pytest

from logosdb import LogosError
from logosdb.store.cypher.text import quoted
from logosdb.store.embedded.migration import migrate
from logosdb.store.embedded.values import plain_value
from logosdb_schema.graph import FORMAT_VERSION, constraints
from tests.support import ROOT, neo4j_session

FORMATS = Path(__file__).parent / "formats"
PRICES = ["68 EUR", "105 EUR", "142 EUR", "128 EUR", "96 EUR", "74 EUR"]
ADDED = "MATCH (p:Page:Starred)-[r:ABOUT]->(t:Topic) RETURN p.path, p.note, r.weight, t.name"


def restore(file, location):
    """Put the file's graph at `location`, node for node."""
    if "://" not in location:
        shutil.copy(file, location)
        return
    graph = kglite.load(str(file))
    migrate(graph)  # only how the embedded engine spells names, which `plain_value` undoes
    with neo4j_session(location) as session:
        for constraint in constraints():
            session.run(constraint).consume()
        nodes, relationships, ids = defaultdict(list), defaultdict(list), {}
        for node in map(plain_value, graph.cypher("MATCH (n) RETURN n").column("n")):
            nodes[":".join(map(quoted, node.labels))].append([node.id, node.properties])
        for labels, rows in nodes.items():
            create = f"UNWIND $rows AS r CREATE (n:{labels}) SET n = r[1] RETURN r[0], elementId(n)"
            ids.update(session.run(create, rows=rows).values())
        for each in map(plain_value, graph.cypher("MATCH ()-[r]->() RETURN r").column("r")):
            relationships[each.type].append([ids[each.start], ids[each.end], each.properties])
        for kind, rows in relationships.items():
            session.run(
                "UNWIND $rows AS r MATCH (a) WHERE elementId(a) = r[0] MATCH (b)"
                f" WHERE elementId(b) = r[1] CREATE (a)-[k:{quoted(kind)}]->(b) SET k = r[2]",
                rows=rows,
            ).consume()


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_released_format_opens_whole(db, cli, location, version):
    restore(FORMATS / f"{version}.logosdb", location)
    site = db.site("hotels")
    assert (len(site.pages()), len(site.tree()), len(list(site.links()))) == (11, 10, 44)
    assert [link["href"] for link in site.links(types="down")] == ["about.html#prices"]
    exported = cli("export", "--dom").stdout
    assert (exported.count("<rel "), exported.count('role="dom"')) == (41, 11)
    for wrapper in ("default", "paper"):
        extraction = site.extract(wrapper)
        assert [record["price"] for record in extraction] == PRICES
        assert extraction.report()["drift"] == []
    stored = db.query("MATCH (p:Page)-[:HAS_RECORD]->(r) RETURN r.price AS price ORDER BY p.path")
    assert [row["price"] for row in stored] == PRICES
    db.ingest(ROOT / "examples/hotels", replace=True)
    assert (
        db.query("MATCH (p:Page)-[:HAS_RECORD]->(r) RETURN r.price AS price ORDER BY p.path")
        == stored
    )
    assert [list(row.values()) for row in db.query(ADDED)] == [["about.html", "check", 2, "prices"]]


def test_an_analysed_database_opens_whole_and_its_models_work(db, location):
    def column(query):
        return [value for row in db.query(query) for value in row.values()]

    restore(FORMATS / "1-analysed.logosdb", location)
    sites = [(row["site"], row["pages"], row["kernel"]) for row in db.sites()]
    assert sites == [("hotels", 11, "logical"), ("shop", 10, "bfs")]
    hotels, shop = db.site("hotels"), db.site("shop")
    assert [row["level"] for row in hotels.tree()] == [0, 1, 2, 2, 2, 1, 2, 2, 2, 1]
    assert column("MATCH (:Page)-[l:LINKS_TO]->() RETURN count(l.region)") == [44]
    segments = [(row["heading"], row["categories"]) for row in hotels.segments("about.html")]
    assert segments == [("About this guide", ["general"]), ("Prices", ["general"])]
    assert [(row["category"], len(row["pages"])) for row in hotels.compounds()] == [("town", 4)] * 2
    measures = "MATCH (p:Page) RETURN sum(p.pagerank), max(p.in_degree), count(p.text_group)"
    assert column(measures) == [pytest.approx(1), 10, 11]
    assert column("MATCH (:Site)-[:USES_RULE]->(r:Rule {form: 'compound'}) RETURN r.uses") == [2]
    assert "Copper kettle" in shop.xhtml("products/kettle.html")
    assert sum(shop.stats()["links"].values()) == 29

    assert [row["pages"] for row in db.model_figures("kinds")] == [3, 6, 2]
    stored = column("MATCH (p:Page {site: 'hotels'}) RETURN p.categories ORDER BY p.path")
    assert stored.count(["hotel"]) == 6
    notes = db.ingest(ROOT / "examples/hotels", replace=True).summary["sites"][0]["notes"]
    assert "classify, metrics" in " ".join(notes)
    assert column("MATCH (p:Page {site: 'hotels'}) RETURN p.categories ORDER BY p.path") == stored
    assert [(row["category"], len(row["pages"])) for row in hotels.compounds()] == [("town", 4)] * 2
    assert column(measures) == [pytest.approx(1), 10, 11]
    assert column("MATCH (:Site)-[:USES_RULE]->(r:Rule {form: 'compound'}) RETURN r.uses") == [2]
    # The paper's model saw three negatives of `general`, and takes three hotels for it as well.
    by_paper = [["general", "hotel"] if n in (1, 3, 4) else it for n, it in enumerate(stored)]
    for model, expected in (("kinds", stored), ("paper", by_paper)):
        assert [row["categories"] for row in hotels.classify(model)] == expected
        db.drop_model(model)
    for site in (hotels, shop):
        db.drop(site.name)
    assert column("MATCH (n) WHERE NOT n:LogosSwitch AND NOT n:LogosMeta RETURN count(n)") == [0]


def test_a_users_property_outlasts_a_release_that_takes_its_name(db, location):
    restore(FORMATS / "1.logosdb", location)
    mark = "MATCH (p:Page {path: 'about.html'}) SET p.stale_reason = 'mine'"
    if "://" in location:
        with neo4j_session(location) as session:
            session.run(mark).consume()
    else:
        graph = kglite.load(location)
        graph.cypher(mark)
        graph.save(location)
    db.ingest(ROOT / "examples/hotels", replace=True)
    assert db.query("MATCH (p:Starred) RETURN p.stale_reason AS ours, p.stale_reason_ AS mine") == [
        {"ours": None, "mine": "mine"}
    ]


def test_a_database_older_than_a_node_kind_gets_its_constraint(db, location):
    restore(FORMATS / "1.logosdb", location)
    if "://" in location:
        with neo4j_session(location) as session:
            session.run("DROP CONSTRAINT logos_segment_id").consume()
    assert db.site().segments()
    twins = "UNWIND [-1, -1] AS id CREATE (:LogosSegment {id: id})"
    with pytest.raises(LogosError, match=r"(?i)already exists|unique"):
        db.query(twins, write=True)
