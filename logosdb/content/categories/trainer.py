"""Training a model on labelled pages, by either method."""

from collections.abc import Mapping, Sequence
from typing import Any

from logosdb.content.categories.evidence import gather
from logosdb.content.categories.files import read_descriptions
from logosdb.content.categories.labelled_pages import LabelledSite
from logosdb.content.categories.page_words import read
from logosdb.content.categories.validation import marks_of, table
from logosdb.content.categories.weights import train_default
from logosdb.content.categories.words import stems
from logosdb.errors import LogosError, warn
from logosdb.progress import Progress
from logosdb.store.engine import Run
from logosdb.store.graph.pages import read_sources
from logosdb_schema.content import CategoryRow, TrainingMethod

_FEW_EXAMPLES = 5


def train(
    run: Run,
    labelled: Sequence[LabelledSite],
    method: TrainingMethod,
    described: Mapping[str, str] | None,
    progress: Progress,
) -> tuple[dict[str, Any], list[CategoryRow]]:
    """The model as plain data, and its figures under cross-validation."""
    labels = [names for site in labelled for names in site.labels.values()]
    sites = [site.name for site in labelled for _ in site.labels]
    categories = sorted(frozenset().union(*labels))
    truth = marks_of(labels, categories)
    if method == "paper":
        from logosdb.content.categories import paper  # scikit-learn's SVMs are slow to import

        if len(labels) > paper.MAX_PAGES:
            raise LogosError(
                f"The paper's method takes up to {paper.MAX_PAGES:,} pages, and there are"
                f" {len(labels):,}. Use the default method, or choose sites with --site."
            )
        sources = (source for site in labelled for _, source in read_sources(run, site.labels))
        counts = list(map(paper.tokens_and_tags, sources))
        machines, found = paper.train_paper(counts, sites, categories, truth, progress)
        data = machines.to_data()
    else:
        readings = [
            read(evidence)
            for site in labelled
            for evidence in gather(run, site.pages, list(site.labels), progress)
        ]
        if not any(reading.bodies for reading in readings):
            raise LogosError("The labelled pages have no content of their own. Label others.")
        descriptions = descriptions_for(categories, described)
        model, found = train_default(readings, sites, descriptions, truth, progress)
        data = model.to_data()
    rows = table(categories, truth, found)
    if few := [row["category"] for row in rows if row["pages"] < _FEW_EXAMPLES]:
        warn(
            f"Fewer than {_FEW_EXAMPLES} pages have {', '.join(map(repr, few))}, so those figures"
            " say little. Label more such pages."
        )
    return data, rows


def descriptions_for(categories: Sequence[str], given: Mapping[str, str] | None) -> dict[str, str]:
    """The built-in descriptions serve only where most labels are theirs. Else a name must do."""
    known = {
        tuple(stems(name)) or name: text
        for name, text in (given or read_descriptions(None)).items()
    }
    found = {name: known.get(tuple(stems(name)) or name, "") for name in categories}
    if given is None and sum(map(bool, found.values())) * 2 <= len(found):
        return dict.fromkeys(categories, "")
    return found | {name: text for name, text in (given or {}).items() if name in found}
