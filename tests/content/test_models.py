"""Training by both methods, and the models that it stores."""

import csv
import json

import numpy as np
import pytest

import logosdb
from logosdb.content.categories.paper import GRID, balanced_sample
from logosdb.content.categories.validation import table
from logosdb.store.graph.packed_bytes import unpack
from tests.support import ROOT

LABELS = ROOT / "examples/hotels-labels.csv"
pytestmark = pytest.mark.filterwarnings("ignore:Fewer than 5 pages")


def test_a_model_is_stored_as_data_and_outlives_its_site(cli, db):
    cli("ingest", ROOT / "examples/hotels")
    figures = cli.json("train", "guide", "--labels", LABELS)
    assert cli.json("train", "guide", "--labels", LABELS) == figures == cli.json("models", "guide")
    assert cli.json("models") == [
        {
            "model": "guide",
            "method": "default",
            "pages": 6,
            "categories": ["hotel", "overview", "prices"],
        }
    ]
    (stored,) = db.query("MATCH (m:Model) RETURN m.definition AS it")
    assert json.loads(unpack(stored["it"]))["format"] == 1
    cli("drop", "hotels")
    cli("ingest", ROOT / "examples/hotels")
    found = {row["path"]: row["categories"] for row in cli.json("classify", "guide")}
    assert found["port-sable/net-loft.html"] == found["highmoor/old-observatory.html"] == ["hotel"]
    assert found["port-sable/index.html"] == ["overview"]
    assert "Did you mean 'guide'" in cli("models", "guid", "--drop", code=1).stderr
    cli("models", "guide", "--drop")
    assert db.query("MATCH (n) WHERE n:Model OR n:Category RETURN n") == []


def test_labels_of_pages_teach_the_categories_of_segments(db, make_site):
    sections = {
        "x": "knead flour yeast dough oven crust loaf rye",
        "y": "rudder mast keel anchor harbour sail tide knot",
        "z": "violin cello sonata tempo chord bow rosin scale",
    }
    random = np.random.default_rng(0)
    kinds = ["x", "y", "z", "xy", "yz", "zx"] * 3 + ["zyx"]
    pages = {
        f"{number}.html": "<hr>".join(
            " ".join(random.choice(sections[kind].split(), 12)) for kind in of_page
        )
        for number, of_page in enumerate(kinds)
    }
    site = db.ingest(make_site(pages))
    db.train("m", [{"path": f"{n}.html", "labels": list(it)} for n, it in enumerate(kinds[:-1])])
    site.classify("m")
    assert [row["categories"] for row in site.segments("18.html")] == [["z"], ["y"], ["x"]]


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("rows", [1, 2, 6])
def test_very_few_examples(db, method, rows):
    site = db.ingest(ROOT / "examples/hotels")
    labelled = list(csv.DictReader(LABELS.read_text().splitlines()))[-rows:]
    with pytest.warns(logosdb.LogosWarning, match="Fewer than 5 pages have 'hotel'"):
        figures = db.train("few", labelled, method=method)
    assert (figures[0]["accuracy"] is None) == (rows < 5)
    found = {row["path"]: row["categories"] for row in site.classify("few")}
    assert "hotel" in found["port-sable/dune-house.html"]


def test_unknown_pages_are_named(cli, tmp_path):
    cli("ingest", ROOT / "examples/hotels")
    file = tmp_path / "labels.csv"
    known = LABELS.read_text().replace("hotels,about", "Hotels,about")
    file.write_text(known + "hotels,gone.html,hotel\ninns,a.html,hotel\n")
    message = cli("train", "guide", "--labels", file).stderr
    assert "gone.html (line 8" in message
    assert "no site 'inns'" in message
    file.write_text("site,path,labels\nhotels,gone.html,hotel\n")
    assert "gone.html" in cli("train", "guide", "--labels", file, code=1).stderr
    assert cli.json("models")[0]["pages"] == 6


def test_the_papers_grid_and_negatives():
    assert (len(GRID), GRID[0], GRID[-1]) == (49, (2**-4, 2**-16), (2**20, 2**8))
    kinds = np.repeat([0, 1, 2], [6, 50, 5])
    sample = balanced_sample(np.eye(3, dtype=bool)[kinds], 0, np.ones(len(kinds), dtype=bool))
    assert np.bincount(kinds[sample]).tolist() == [6, 3, 3]


def test_the_figures_of_table_2():
    truth = np.array([[1, 0], [1, 0], [0, 1], [0, 0], [1, 0]], dtype=bool)
    found = np.array([[1, 0], [1, 1], [1, 1], [1, 1], [0, 0]], dtype=bool)
    assert table(["a", "b"], truth, found)[0] == {
        "category": "a",
        "pages": 3,
        "precision": 0.5,
        "recall": 0.6667,
        "f1": 0.5714,
        "accuracy": 0.4,
        "matchings": 4,
        "uniqueness": 0.25,
    }


@pytest.mark.long
def test_accuracy_on_real_conference_sites(shared, tmp_path):
    folder = shared / "data/conferences"
    rows = list(csv.DictReader((folder / "labels.csv").read_text("utf-8").splitlines()))
    with logosdb.open(tmp_path / "real.db") as db:
        db.ingest(*sorted({folder / "sites" / row["site"] for row in rows}), dom="none")
        trained = db.train("all", folder / "labels.csv")
        found = {(row["site"], row["path"]): row["categories"] for row in db.classify()}
    names = [row["category"] for row in trained]
    truth = np.array([[name in row["labels"].split("|") for name in names] for row in rows])
    given = np.array([[name in found[row["site"], row["path"]] for name in names] for row in rows])
    assert np.mean([row["f1"] for row in trained]) > 0.8
    assert np.mean([row["f1"] for row in table(names, truth, given)]) > 0.75
