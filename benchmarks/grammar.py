"""Does the grammar of some sites find unseen ones likelier than the same with categories shuffled?

    python benchmarks/grammar.py FOLDER

FOLDER has `sites/`, `SOURCES.tsv` with the `series` of each `slug`, and `labels.csv`. Each series
is held out in turn. The categories are those of `classify`, and then those of the labels.
"""

import argparse
import csv
import random
import statistics
import tempfile
from dataclasses import replace
from pathlib import Path

import logosdb
from logosdb.content.grammar.outlines import Kind, outline_of, realizations
from logosdb.content.grammar.rules import Rules
from logosdb.store.graph.measures import read_home
from logosdb.store.graph.pages import read_pages
from logosdb.store.graph.segments import SiteContent, read_content

SHUFFLES = 100
_SWAPS_FOR_EACH = 20


def shuffle_categories(outline, chance):
    """Swap categories between units.

    The tree stays, as do the number of categories on each unit and the number of units with each
    category. No unit gets one twice. So the shuffled site takes the same number of rules, and
    nothing is gained by knowing which categories are common.
    """
    functions = [list(unit.functions) for unit in outline]
    slots = [(names, place) for names in functions for place in range(len(names))]
    for _ in range(_SWAPS_FOR_EACH * len(slots)):
        (one, here), (other, there) = chance.choices(slots, k=2)
        if one is other or (one[here] not in other and other[there] not in one):
            one[here], other[there] = other[there], one[here]
    return [replace(u, functions=tuple(names)) for u, names in zip(outline, functions, strict=True)]


def shuffle_pages(outline, chance):
    """Harder to tell: what shares a page stays together, and only its place in the tree changes.

    Compound documents stay where they are, as a home page cannot be one.
    """
    places = [n for n, u in enumerate(outline) if u.functions and u.kind is not Kind.COMPOUND]
    shuffled = list(outline)
    for here, there in zip(places, chance.sample(places, len(places)), strict=True):
        moved = outline[there]
        shuffled[here] = replace(outline[here], functions=moved.functions, kind=moved.kind)
    return shuffled


def advantages(outlines, series, shuffle, chance, shuffles=SHUFFLES):
    """For each site, the bits by which it is likelier than the mean of its shuffles."""
    derivations = {site: realizations(outline) for site, outline in outlines.items()}
    functions = {name for found in derivations.values() for name in found}
    gains = []
    for site, outline in outlines.items():
        rules = Rules(functions, (d for s, d in derivations.items() if series[s] != series[site]))
        others = (realizations(shuffle(outline, chance)) for _ in range(shuffles))
        shuffled = statistics.mean(map(rules.log_likelihood, others))
        gains.append(round(rules.log_likelihood(derivations[site]) - shuffled, 9))
    return gains


def control(outlines, series, corpora=10):
    """The advantages in corpora that were shuffled first, where a fair test must find none."""
    chance = random.Random(1)
    gains = []
    for _ in range(corpora):
        corpus = {site: shuffle_categories(outline, chance) for site, outline in outlines.items()}
        gains += advantages(corpus, series, shuffle_categories, chance, shuffles=5)
    return gains


def read_outlines(db, labels=None):
    """By the stored categories, or by `labels` of pages, which no classifier has touched."""
    run, outlines = db._context.store.run, {}
    for row in db.sites():
        site = db._context.site(row["site"])
        pages = read_pages(run, site.id)
        content = read_content(run, site.id, pages)
        if labels is not None:
            keys = {page.id: (site.name, page.path) for page in pages}
            content = SiteContent(categories={n: labels[k] for n, k in keys.items() if k in labels})
        if content.categories:
            outlines[site.name] = outline_of(pages, content, read_home(run, pages))
    return outlines


def read_series_and_labels(folder):
    sources = (folder / "SOURCES.tsv").read_text("utf-8").splitlines()
    series = {row["slug"]: row["series"] for row in csv.DictReader(sources, delimiter="\t")}
    labels = {
        (row["site"], row["path"]): list(filter(None, row["labels"].split("|")))
        for row in csv.DictReader((folder / "labels.csv").read_text("utf-8").splitlines())
    }
    return series, labels


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    series, labels = read_series_and_labels(folder)
    with tempfile.TemporaryDirectory() as name, logosdb.open(Path(name, "corpus.db")) as db:
        db.ingest(*sorted((folder / "sites").iterdir()), dom="none")
        db.classify()
        corpora = {"classify": read_outlines(db), "labels": read_outlines(db, labels)}
    for source, outlines in corpora.items():
        for title, gains in [
            ("categories", advantages(outlines, series, shuffle_categories, random.Random(0))),
            ("pages", advantages(outlines, series, shuffle_pages, random.Random(0))),
            ("control", control(outlines, series)),
        ]:
            print(
                f"{source:9} {title:11} likelier {sum(gain > 0 for gain in gains)},"
                f" less likely {sum(gain < 0 for gain in gains)}, of {len(gains)} sites;"
                f" mean {statistics.mean(gains):+.1f} bits"
            )


if __name__ == "__main__":
    main()
