"""Score the groups of `regions` against labels of pages, beside tf-idf with k-means.

    python benchmarks/subjects.py FOLDER

FOLDER has `sites/` and `labels.csv`. All pages are grouped, and those with one label are scored.
"""

import argparse
import csv
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import logosdb

SEEDS = 10


def scores(groups, labels):
    found = [groups.get(page) or 0 for page in labels]
    sizes = Counter(filter(None, groups.values()))
    measures = (adjusted_rand_score, normalized_mutual_info_score)
    return [len(sizes), max(sizes.values()), *(it([*labels.values()], found) for it in measures)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with (folder / "labels.csv").open() as file:
        labels = {(row["site"], row["path"]): row["labels"] for row in csv.DictReader(file)}
    count = len({name for label in labels.values() for name in label.split("|") if name})
    labels = {page: label for page, label in labels.items() if label and "|" not in label}
    results, texts = {}, defaultdict(str)
    with tempfile.TemporaryDirectory() as name, logosdb.open(Path(name, "sites.db")) as db:
        db.ingest(*sorted((folder / "sites").iterdir()), dom="none")
        for title, groups in ((f"regions --groups {count}", count), ("regions", None)):
            rows = db.regions(groups=groups)
            results[title] = scores({(r["site"], r["path"]): r["group"] for r in rows}, labels)
        for row in db.segments():
            texts[row["site"], row["path"]] += f" {row['text']}"
    tuned = {"stop_words": "english", "sublinear_tf": True, "min_df": 2}
    for title, settings in (("tf-idf, k-means", {}), ("the same, tuned", tuned)):
        vectors = TfidfVectorizer(**settings).fit_transform(texts.values())
        runs = (KMeans(count, n_init=10, random_state=n).fit_predict(vectors) for n in range(SEEDS))
        results[title] = np.mean(
            [scores(dict(zip(texts, run + 1, strict=True)), labels) for run in runs], axis=0
        )
    print(f"{len(labels)} pages scored      groups  largest   ARI   NMI")
    for title, row in results.items():
        print("{:22} {:5.0f} {:8.0f} {:5.2f} {:5.2f}".format(title, *row))


if __name__ == "__main__":
    main()
