"""The default method's model: a score for each category in each segment, and what follows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from logosdb.content.categories.cues import CUE_WEIGHTS, cues_of
from logosdb.content.categories.descriptions import Matcher, Vector
from logosdb.content.categories.evidence import PageEvidence
from logosdb.content.categories.page_words import read

if TYPE_CHECKING:
    from logosdb.content.categories.vocabulary import Vocabulary

SOFTNESS = 0.5
"""A page scores a little more than its best segment, if others come within about this of it."""
_FURTHER_SEGMENT = -1.5
"""Once a page has a category, this score is enough for a segment that fits it best."""
_SECOND_FUNCTION = 2.5
"""How far a segment's other categories may be behind its best."""


@dataclass(frozen=True)
class SegmentModel:
    descriptions: dict[str, str]
    cue_weights: Vector
    """A row for each category, and a column for each of `CUE_WEIGHTS`."""
    vocabulary: Vocabulary | None = None
    word_weights: Vector | None = None
    """A row for each term of the vocabulary, and a column for each category."""

    @classmethod
    def untrained(cls, descriptions: Mapping[str, str]) -> SegmentModel:
        return cls(dict(descriptions), np.tile([*CUE_WEIGHTS.values()], (len(descriptions), 1)))

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.descriptions)

    def judge(self, evidence: PageEvidence) -> tuple[dict[str, float], list[list[str]]]:
        """The page's score for each category, and from those each segment's categories."""
        if not evidence.cuts:
            return {}, []
        page_words = read(evidence)
        cues = cues_of(page_words, self._matcher)
        scores = np.einsum("scq,cq->sc", cues, self.cue_weights)  # by segment and category
        if self.vocabulary:
            for words in self.vocabulary.matrices([page_words]):
                scores += words @ self.word_weights
        page_scores = SOFTNESS * np.logaddexp.reduce(scores / SOFTNESS)
        of_page = page_scores > 0
        scores[:, ~of_page] = -np.inf
        best = scores.max(axis=1, keepdims=True)
        marks = (scores > 0) & (scores > best - _SECOND_FUNCTION)
        marks |= (scores == best) & (scores > _FURTHER_SEGMENT)
        marks |= of_page & (scores == scores.max(axis=0))
        # A segment with no function of its own carries on that of the heading above it.
        is_under_name = cues[:, :, list(CUE_WEIGHTS).index("outline")] > 0
        for place, cut in enumerate(evidence.cuts):
            if cut.above is not None and not marks[place].any():
                is_carried = is_under_name[place] | (cut.segment.heading is None)
                marks[place] = marks[cut.above] & is_carried
        names = list(self.descriptions)
        of_segments = [sorted(names[column] for column in np.flatnonzero(row)) for row in marks]
        return dict(zip(names, page_scores.tolist(), strict=True)), of_segments

    def to_data(self) -> dict[str, Any]:
        assert self.vocabulary is not None
        assert self.word_weights is not None
        return {
            "descriptions": self.descriptions,
            "cues": dict(zip(CUE_WEIGHTS, self.cue_weights.T.round(4).tolist(), strict=True)),
            "vocabulary": self.vocabulary.rarities,
            "words": self.word_weights.round(4).tolist(),
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> SegmentModel:
        from logosdb.content.categories.vocabulary import Vocabulary

        size = len(data["descriptions"])
        return cls(
            data["descriptions"],
            np.array([data["cues"].get(name, [0.0] * size) for name in CUE_WEIGHTS]).T,
            Vocabulary(data["vocabulary"]),
            np.array(data["words"]).reshape(-1, size),
        )
