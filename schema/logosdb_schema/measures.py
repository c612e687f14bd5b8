"""Measures of a site's structure, and groups of similar pages."""

from typing import Literal, TypedDict

from logosdb_schema.base import Declared, computed

Aspect = Literal["text", "markup"]

_METRICS = "After [`metrics --store`](corpus.md#measures-of-a-page): "


class Measured(Declared):
    """The properties that `metrics --store` and `regions --store` give a page."""

    in_degree: int | None = computed(_METRICS + "how many other pages link to it.")
    out_degree: int | None = computed(_METRICS + "how many other pages it links to.")
    pagerank: float | None = computed(_METRICS + "its PageRank.")
    in_centrality: float | None = computed(_METRICS + "its relative in-centrality.")
    out_centrality: float | None = computed(_METRICS + "its relative out-centrality.")
    prestige: int | None = computed(_METRICS + "its status less its contrastatus.")
    is_index: bool | None = computed(_METRICS + "whether it links to unusually many pages.")
    is_reference: bool | None = computed(_METRICS + "whether unusually many pages link to it.")
    weak_component: int | None = computed(_METRICS + "the number of its weak component.")
    strong_component: int | None = computed(_METRICS + "the number of its strong component.")
    text_group: int | None = computed("After `regions --store`: its group by text.")
    markup_group: int | None = computed("After `regions --on markup --store`: its group by markup.")


class Compared(Declared):
    """The properties that `grammar --store` gives a site."""

    typicality: float | None = computed(
        "After [`grammar --store`](corpus.md#typical-sites): how typical the site is, in bits."
    )
    lacks: list[str] | None = computed(
        "After `grammar --store`: the categories that most other sites have, and it has not."
    )


class PageMeasures(TypedDict):
    in_degree: int
    out_degree: int
    pagerank: float
    in_centrality: float | None
    out_centrality: float | None
    prestige: int
    is_index: bool
    is_reference: bool
    weak_component: int
    strong_component: int


class SiteMeasures(TypedDict):
    pages: int
    edges: int
    """Ordered pairs of different pages that a link joins."""
    compactness: float | None
    stratum: float | None
    mean_distance: float | None
    diameter: int | None
    weak_components: int
    strong_components: int
    largest_strong_component: int
    index_pages: int
    reference_pages: int


class PageMetricsRow(PageMeasures):
    site: str
    url: str
    path: str


class MetricsRow(SiteMeasures):
    site: str


class RegionRow(TypedDict):
    site: str
    url: str
    path: str
    title: str | None
    group: int | None
    """Null for a page with no text of its own."""
    distance: float | None
    """From the most central page of its group."""
