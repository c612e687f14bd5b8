"""The score on public labelled sites, by the scorer that comes with them."""

import runpy
from statistics import mean

import pytest

from tests.wrappers.scenario import extracted


@pytest.mark.parametrize(
    ("kind", "options", "least", "most"),
    [("detail", {}, 98, 100), ("lists", {}, 95, 100), ("detail", {"method": "paper"}, 78, 81)],
    ids=["detail", "lists", "paper"],
)
@pytest.mark.long
def test_the_mean_f1(shared, kind, options, least, most):
    scorer = runpy.run_path(str(shared / "tools/score_wrappers.py"))
    scores = []
    for site in sorted((shared / "data/wrappers" / kind).iterdir()):
        pages = {path.name: path.read_bytes() for path in sorted((site / "pages").iterdir())}
        examples, truth = (
            scorer["rows"]((site / name).read_text("utf-8"))
            for name in ("examples.jsonl", "truth.jsonl")
        )
        found = extracted(pages, examples, **options)
        scores += scorer["score"](found, truth, kind == "lists").values()
    assert least <= 100 * mean(scores) <= most
