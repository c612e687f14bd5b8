"""What speaks for each category in each segment: cues that mean the same for any category."""

import re
from collections.abc import Iterable
from functools import reduce
from math import sqrt

import numpy as np

from logosdb.content.categories.descriptions import Matcher, Vector
from logosdb.content.categories.page_words import PageWords
from logosdb.content.categories.words import stem, words
from logosdb.content.segments.cuts import Cut

# Log odds for each unit of a cue, before any training. A segment's section is the segment with
# those under its heading. Stored models name these cues, so a changed cue needs a new name.
CUE_WEIGHTS = {
    "always": -7.0,
    # The heading, a heading above it, or a line such as "Parking: ..." is a name of the category.
    "heading": 2.7,
    "heading_with_text": 2.5,
    "heading_terms": 2.8,
    "outline": 2.0,
    "label": 0.8,
    # So is the page's title, file name or anchor text, or an anchor text of its parent.
    # `page_twice` is the second best of those, and `page_share` grows with the section.
    "page": 1.8,
    "page_with_text": 1.3,
    "page_share": 0.8,
    "page_twice": 1.2,
    "parent": 0.8,
    "heading_and_page": -2.0,
    # The terms of the description in the section, in the segment, and in its best line.
    "section_terms": 0.8,
    "segment_terms": 1.0,
    "line_terms": 2.4,
    # Another category fits better.
    "rival_heading": -0.5,
    "rival_outline": -0.4,
    "rival_page": -0.2,
    "rival_terms": -2.5,
    # What the segment is like, whatever the category.
    "placeholder": -1.2,
    "empty": -1.0,
    "substance": 1.5,
    "size": -0.3,
    "linked": -0.4,
    **dict.fromkeys(("share", "level", "root", "pictures", "list", "table", "lines"), 0.0),
}

_LABEL = re.compile(r"^[^:\n]{3,50}(?=:|$)", re.MULTILINE)
_PLACEHOLDER = re.compile(
    r"\btb[acd]\b|coming soon|under construction|stay tuned|not yet (?:open|available)"
    r"|(?:to|will) be (?:announced|added|determined|available|posted|published|updated)",
    re.IGNORECASE,
)
_ENOUGH_WORDS = 40
_WORDS_OF_A_PICTURE = 4


def cues_of(page_words: PageWords, matcher: Matcher) -> Vector:
    """By segment, category and cue, the last in the order of `CUE_WEIGHTS`."""
    cuts = page_words.evidence.cuts
    pictures = _column(cut.pictures for cut in cuts)
    own_size = _column(sum(map(len, body)) for body in page_words.bodies)
    own_size += _WORDS_OF_A_PICTURE * pictures
    heading_size = _column(map(len, page_words.headings))
    size = _of_sections(cuts, own_size + heading_size) - heading_size
    level = page_words.evidence.page.level
    cues = {
        "always": np.array(1.0),
        "placeholder": (size < _ENOUGH_WORDS)
        * _column(bool(_PLACEHOLDER.search(cut.segment.text[:500])) for cut in cuts),
        "empty": size < 3,
        "substance": np.minimum(1, np.log1p(size) / np.log(_ENOUGH_WORDS)),
        "size": np.log1p(own_size) / 5,
        "linked": _column(cut.linked for cut in cuts),
        "share": size / max(1, size.max(), own_size.sum()),
        "level": np.array(min(3, level or 0) / 3),
        "root": np.array(level == 0),
        "pictures": np.log1p(_of_sections(cuts, pictures)) / 2,
        "list": _column("list" in cut.segment.blocks for cut in cuts),
        "table": _column("table" in cut.segment.blocks for cut in cuts),
        "lines": np.log(_column(map(len, page_words.bodies))) / 3,
    }
    cues |= _name_cues(page_words, matcher, cues["substance"], cues["share"])
    cues |= _term_cues(page_words, matcher, own_size, size)
    stacked = np.empty((len(cuts), matcher.size, len(CUE_WEIGHTS)))
    for place, name in enumerate(CUE_WEIGHTS):
        stacked[:, :, place] = cues[name]
    return stacked


def _name_cues(
    page_words: PageWords, matcher: Matcher, substance: Vector, share: Vector
) -> dict[str, Vector]:
    def best(names: Iterable[list[str]]) -> Vector:
        named = map(matcher.named, filter(matcher.may_name, names))
        return reduce(np.maximum, named, np.zeros(matcher.size)) ** 0.5

    cuts = page_words.evidence.cuts
    heading = np.array([best([name]) for name in page_words.headings])
    page = best(page_words.names)[None]
    outline = np.zeros_like(heading)
    for place, cut in enumerate(cuts):
        if cut.above is not None:
            outline[place] = np.maximum(heading[cut.above], outline[cut.above] * 0.8)
    return {
        "heading": heading,
        "heading_with_text": heading * substance,
        "heading_terms": np.array(
            [matcher.hits(map(stem, name)) / max(1, len(name)) for name in page_words.headings]
        ),
        "outline": outline,
        "label": np.array([best(map(words, _LABEL.findall(cut.body))) for cut in cuts]) ** 4,
        "page": page,
        "page_with_text": page * substance,
        "page_share": page * share * substance,
        "page_twice": np.sort([*map(matcher.named, page_words.names)], axis=0)[-2] ** 0.5
        * substance,
        "parent": best(page_words.parent_names),
        "heading_and_page": np.minimum(np.maximum(heading, outline), page),
        "rival_heading": _rival(heading),
        "rival_outline": _rival(outline),
        "rival_page": _rival(page),
    }


def _term_cues(
    page_words: PageWords, matcher: Matcher, own_size: Vector, size: Vector
) -> dict[str, Vector]:
    def distinct(terms: Iterable[str]) -> Vector:
        return matcher.hits(dict.fromkeys(terms)) * matcher.worth

    cuts = page_words.evidence.cuts
    in_lines = [list(map(matcher.known, body)) for body in page_words.bodies]
    own = [[term for line in lines for term in line] for lines in in_lines]
    whole = [terms.copy() for terms in own]
    for place in reversed(range(len(cuts))):
        if (above := cuts[place].above) is not None:
            heading = list(map(stem, page_words.headings[place]))
            whole[above] += whole[place] + matcher.known(heading)
    best_line = np.zeros((len(cuts), matcher.size))
    for best, lines, body in zip(best_line, in_lines, page_words.bodies, strict=True):
        for terms, line in zip(lines, body, strict=True):
            if terms:
                np.maximum(best, distinct(terms) / sqrt(len(line) + 10), out=best)
    total = np.array([matcher.hits(terms) * matcher.worth for terms in whole])
    return {
        "section_terms": np.log1p([distinct(terms) for terms in whole]),
        "segment_terms": np.array([distinct(terms) for terms in own]) / np.cbrt(own_size + 20),
        "line_terms": best_line,
        "rival_terms": _rival(np.sqrt(total / (size + 20))),
    }


def _column(values: Iterable[float]) -> Vector:
    return np.fromiter(values, dtype=float)[:, None]


def _of_sections(cuts: list[Cut], values: Vector) -> Vector:
    sums = values.copy()
    for place in reversed(range(len(cuts))):
        if (above := cuts[place].above) is not None:
            sums[above] += sums[place]
    return sums


def _rival(fit: Vector) -> Vector:
    """By how much the best category fits better."""
    return np.asarray(fit.max(axis=1, keepdims=True) - fit)
