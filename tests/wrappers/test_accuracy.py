"""The score on public labelled sites, by the scorer that comes with them."""

import runpy
from statistics import mean

import pytest

from logosdb.dom.encodings import decode, encoding_of
from tests.wrappers.scenario import extracted, learned


@pytest.mark.parametrize(
    ("kind", "options", "least", "most"),
    [("detail", {}, 98, 100), ("lists", {}, 95, 100), ("detail", {"paper": (5, 3, 3)}, 78, 81)],
    ids=["detail", "lists", "paper"],
)
def test_the_mean_f1(shared, kind, options, least, most):
    scorer = runpy.run_path(str(shared / "tools/score_wrappers.py"))
    scores = []
    for site in sorted((shared / "data/wrappers" / kind).iterdir()):
        bodies = {path.name: path.read_bytes() for path in sorted((site / "pages").iterdir())}
        pages = {name: decode(body, encoding_of(body)) for name, body in bodies.items()}
        examples, truth = (
            scorer["rows"]((site / name).read_text("utf-8"))
            for name in ("examples.jsonl", "truth.jsonl")
        )
        found = extracted(learned(pages, examples, **options), pages)
        scores += scorer["score"](found, truth, kind == "lists").values()
    assert least <= 100 * mean(scores) <= most
