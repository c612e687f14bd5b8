"""Cross-validation, and the figures of the paper's table 2."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from logosdb_schema.content import CategoryRow

FOLDS = 5
Marks = NDArray[np.bool_]
"""One for each page; or a row for each page, and a column for each category."""


def marks_of(labels: Sequence[frozenset[str]], categories: Sequence[str]) -> Marks:
    return np.array([[name in of_page for name in categories] for of_page in labels])


def groups_of(sites: Sequence[str]) -> NDArray[np.intp]:
    """Pages of a site are alike, so each site is one group, unless there are too few sites."""
    names, numbers = np.unique(sites, return_inverse=True)
    return numbers if len(names) >= FOLDS else np.arange(len(sites))


def held_out(sites: Sequence[str], truth: Marks, decide: Callable[[Marks], Marks]) -> Marks | None:
    """Each page's categories by a model that has not seen it; None for too few pages.

    `decide` learns from the marked pages, and gives the categories of the others.
    """
    if len(sites) < FOLDS:
        return None
    # Runs of names, which keep a site's yearly editions together.
    groups = groups_of(sites)
    is_by_site = len(set(sites)) >= FOLDS
    folds = groups * FOLDS // (groups.max() + 1) if is_by_site else groups % FOLDS
    found = np.zeros_like(truth)
    for fold in range(FOLDS):
        found[folds == fold] = decide(folds != fold)
    return found


def table(categories: Sequence[str], truth: Marks, found: Marks | None) -> list[CategoryRow]:
    """The uniqueness coefficient is the share of a category's matchings that have no other."""

    def share(part: float, whole: float) -> float | None:
        return round(float(part / whole), 4) if whole and found is not None else None

    given = np.zeros_like(truth) if found is None else found
    alone = given.sum(axis=1) == 1
    rows = []
    for name, wanted, got in zip(categories, truth.T, given.T, strict=True):
        right = (wanted & got).sum()
        rows.append(
            CategoryRow(
                category=name,
                pages=int(wanted.sum()),
                precision=share(right, got.sum()),
                recall=share(right, wanted.sum()),
                f1=share(2 * right, wanted.sum() + got.sum()),
                accuracy=share((wanted == got).sum(), len(wanted)),
                matchings=None if found is None else int(got.sum()),
                uniqueness=share((got & alone).sum(), got.sum()),
            )
        )
    return rows
