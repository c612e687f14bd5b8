"""A comparison as one HTML file, with no script and nothing to fetch."""

import base64
import io
from collections.abc import Sequence
from importlib.resources import files
from itertools import groupby

import jinja2
import numpy as np
import png
from scipy.cluster.hierarchy import leaves_list

from logosdb.compare.clusters import merges_of
from logosdb.compare.profiles import Floats
from logosdb_schema.comparison import Basis, ClusterRow

_ROW = 14
_TREE_WIDTH = 220
_MOST_TIPS = 120
"""Of more sites, a tooltip for each cell would stall the browser."""
_NEAR, _FAR = np.array([16, 52, 110]), np.array([247, 250, 255])
_COLOURS = ("#1f5bb5", "#bf4a1f", "#1d7a4a", "#8a3fb0", "#8a6500", "#0f7c8a", "#b02a6b")


def html_report(
    names: Sequence[str], matrix: Floats, clusters: Sequence[ClusterRow], on: Basis
) -> str:
    merges = merges_of(matrix)
    order = leaves_list(merges).tolist()
    numbers = {row["site"]: row["cluster"] for row in clusters}
    ordered = matrix[np.ix_(order, order)]
    shades = np.rint(_NEAR + ordered[..., None] * (_FAR - _NEAR)).astype(np.uint8)
    bitmap = io.BytesIO()
    png.from_array(shades.reshape(len(names), -1), "RGB").write(bitmap)
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["colour"] = lambda number: _COLOURS[(number - 1) % len(_COLOURS)]
    return environment.from_string(
        (files(__package__) / "report.html.jinja").read_text("utf-8")
    ).render(
        on="structure and function" if on == "both" else on,
        groups=[list(rows) for _, rows in groupby(clusters, lambda row: row["cluster"])],
        sites=[(names[place], numbers[names[place]]) for place in order],
        branches=_branches(merges, order),
        distances=ordered.tolist() if len(names) <= _MOST_TIPS else None,
        bitmap=base64.b64encode(bitmap.getvalue()).decode(),
        row=_ROW,
        tree_width=_TREE_WIDTH,
    )


def _branches(merges: Floats, order: list[int]) -> str:
    """The dendrogram as an SVG path, with its root on the left."""
    ends = {leaf: (float(_TREE_WIDTH), (row + 0.5) * _ROW) for row, leaf in enumerate(order)}
    path = ""
    for number, (one, other, height, _) in enumerate(merges, len(order)):
        x = 1 + (_TREE_WIDTH - 8) * (1 - height / (merges[:, 2].max() or 1))
        (x1, y1), (x2, y2) = ends[int(one)], ends[int(other)]
        path += f"M{x1:.1f} {y1:.1f}H{x:.1f}V{y2:.1f}H{x2:.1f}"
        ends[number] = x, (y1 + y2) / 2
    return path
