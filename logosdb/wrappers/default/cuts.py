"""Learning how to cut values out of longer texts."""

import re
from collections.abc import Iterator, Sequence

from logosdb.dom.xhtml import xml_text
from logosdb.wrappers.occurrences import spans
from logosdb.wrappers.values import cut
from logosdb_schema.wrapper_rules import Reading

Pair = tuple[str, Sequence[str]]
"""A text, and the values to be cut from it."""

_TOKEN = re.compile(r"\s*(?:[^\W\d]+|\d+|\S)\s*|\s+")
_MOST_SKIPS = 8
_CLOSING = frozenset(')]）”»".,;|')


def learn_cut(
    reading: Reading, pairs: Sequence[Pair], others: Sequence[str] = ()
) -> Reading | None:
    """The reading with the cuts that give these values, or None if there are none.

    `others` are the same node's texts on unlabelled pages. Markers that they have too are the
    template's, and are preferred.
    """
    plain = uncut(reading)
    if all([text] == list(values) for text, values in pairs):
        return plain
    parts = [_around(text, values) for text, values in pairs]
    heads, tails = [head for head, _, _ in parts], [tail for _, _, tail in parts]
    gaps = [gap for _, between, _ in parts for gap in between]
    split = (gaps[0].strip() or gaps[0] or None) if gaps else None
    wordy = any(" " in v or not re.search(r"\d", v) for _, values in pairs for v in values)
    texts = [text for text, _ in pairs]
    fitting: list[tuple[int, int, int, Reading]] = []
    for after, after_last in _starts(heads, wordy):
        for before, before_last in _ends(tails, wordy, others):
            steps = {"after_last": after_last, "before_last": before_last, "before": before}
            trial = plain.model_copy(update={**steps, "after": after, "split": split})
            markers = [m for m in (*after, *steps.values(), split) if m]
            if all(xml_text(m) == m for m in markers) and all(
                cut(text, trial) == list(values) for text, values in pairs
            ):
                doubts = _doubts(before, texts, others) if wordy else 0
                # Only a longer marker may overtake the likeliest way.
                doubts += len(others) * bool(wordy and fitting and not before)
                fitting.append((_rarity(markers, others), doubts, len(fitting), trial))
    return min(fitting)[-1] if fitting else None


def uncut(reading: Reading) -> Reading:
    markers = dict.fromkeys(("after_last", "before_last", "before", "split"))
    return reading.model_copy(update={"after": (), **markers})


def shared_start(texts: Sequence[str]) -> str:
    first, last = min(texts), max(texts)
    return first[
        : next((n for n, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))
    ]


def _rarity(markers: list[str], others: Sequence[str]) -> int:
    """How many markers most of the other texts lack."""
    return sum(sum(marker in text for text in others) < 0.6 * len(others) for marker in markers)


def _doubts(marker: str | None, given: Sequence[str], others: Sequence[str]) -> int:
    """How many other texts lack the marker, or have it in their value too, as "A - B - Shop"."""
    if not marker:
        return 0
    most = max(text.count(marker) for text in given)
    return sum(not 0 < text.count(marker) <= most for text in others)


def _ends_every_number(marker: str, texts: Sequence[str]) -> bool:
    heads = [text.partition(marker)[0] if marker in text else "" for text in texts]
    return bool(heads) and all(head[-1:].isdigit() for head in heads)


def _around(text: str, values: Sequence[str]) -> tuple[str, list[str], str]:
    """What stands before the values, between them and after them."""
    pieces, place = [], 0
    for value in values:
        start, end = next((s for s in spans(value, text) if s[0] >= place), (place, place))
        pieces.append(text[place:start])
        place = end
    return pieces[0], pieces[1:], text[place:]


def _starts(heads: list[str], wordy: bool) -> Iterator[tuple[tuple[str, ...], str | None]]:
    """Ways to pass over the text before the value, the likeliest first."""
    heads = [head for head in heads if head]
    if not heads:
        yield (), None
        return
    shared = shared_start([head[::-1] for head in heads])[::-1]
    tokens = _TOKEN.findall(shared)[-4:]
    endings = ["".join(tokens[-count:]).lstrip() or " " for count in range(1, len(tokens) + 1)]
    # A word names the value, as in "no. 4711"; a sign or a space merely parts it from another.
    named = [ending for ending in endings if re.search(r"[^\W\d]", ending)]
    signs = [ending for ending in endings if not re.search(r"\w", ending)]
    signs += [" "] if shared.endswith(" ") else []
    is_label = re.search(r"[\w:：.#=$€£¥]\s*$", shared)
    for marker in [*named, *signs] if is_label else [*signs, *named]:
        yield (marker,), None
    for marker in signs:
        # How many words stand before words is an accident of the examples.
        if 1 < (count := heads[0].count(marker)) <= _MOST_SKIPS and (marker.strip() or not wordy):
            yield (marker,) * count, None
    for marker in [*signs, *named]:
        yield (), marker
    if shared:
        yield (shared,), None


def _ends(
    tails: list[str], wordy: bool, others: Sequence[str]
) -> Iterator[tuple[str | None, str | None]]:
    """Ways to leave off the text after the value: at a marker's first place, or at its last."""
    tails = [tail for tail in tails if tail]
    if not tails:
        yield None, None
        return
    shared = shared_start(tails)
    space = [" "] if shared.startswith(" ") else []
    tokens = _TOKEN.findall(shared)[:4]
    openings = ["".join(tokens[:count]).rstrip() for count in range(1, len(tokens) + 1)]
    if tokens and tokens[0].strip() and not tokens[0].strip().isalnum():
        openings.insert(0, tokens[0])
    openings = [opening for opening in openings if opening and not re.search(r"\d", opening)]
    if set(tails) == {shared} and shared in _CLOSING:
        yield None, shared  # the value may hold such signs of its own
    # A space will do after a number, but a unit that every page has also spares "1 218 EUR".
    units = [m for m in openings[:1] if m.strip().isalpha() and _ends_every_number(m, others)]
    for marker in filter(None, [*(openings if wordy else units), *space, *openings, shared]):
        yield marker, None
    for marker in openings:
        yield None, marker
