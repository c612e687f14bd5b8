"""A page's evidence as words."""

import re
from dataclasses import dataclass

from logosdb.content.categories.evidence import PageEvidence
from logosdb.content.categories.words import stem, stems, words

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True, slots=True)
class PageWords:
    evidence: PageEvidence
    headings: list[list[str]]
    """The words of each segment's heading."""
    bodies: list[list[list[str]]]
    """The stems of each line of each segment."""
    names: list[list[str]]
    """The words of the page's title, of its file's name and of each anchor text."""
    parent_names: list[list[str]]


def read(evidence: PageEvidence) -> PageWords:
    def telling(text: str | None) -> list[str]:
        return [word for word in words(text or "") if stem(word) not in evidence.site_words]

    page = evidence.page
    return PageWords(
        evidence,
        headings=[telling(cut.segment.heading) for cut in evidence.cuts],
        bodies=[list(map(stems, cut.body.split("\n"))) for cut in evidence.cuts],
        names=list(map(telling, (page.title, _file_name(page.path), *evidence.anchors))),
        parent_names=list(map(telling, evidence.parent_anchors)),
    )


def _file_name(path: str) -> str:
    """For an index file, its folder's."""
    folder, _, name = path.rstrip("/").rpartition("/")
    if "." in name and "?" not in name:
        name = name.rpartition(".")[0]
    if name.lower() in ("index", "default"):
        name = folder.rpartition("/")[2]
    return _CAMEL.sub(" ", name)
