"""Which lines are headings, also where a page only makes them bold or large."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from logosdb.content.segments.lines import Line
from logosdb.content.segments.looks import PLAIN

# Ranks go on from those of h1 to h6. A section ends at a heading of its own rank or a lower one.
LARGE, BOLD, CAPITALS, RUN_IN, LEAD_IN = 3.5, 7, 7.5, 8, 9

_BULLETS = ("- ", "* ", "•", "·", "– ")
_LONGEST_TAGGED = 200
_LONGEST = 80
_LONGEST_LEAD_IN = 50
_SHORTEST_PARAGRAPH = 100


class Heading(NamedTuple):
    text: str
    rank: float


def headings_of(lines: Sequence[Line]) -> list[Heading | None]:
    """For each line, the heading that it is or begins with."""
    looked = [_heading(line) for line in lines]
    for number, line in enumerate(lines[:-1]):
        if looked[number] is None and _introduces(lines, number):
            looked[number] = Heading(line.text, LEAD_IN)
    found = looked.copy()
    for number, heading in enumerate(looked):
        if heading is None or _is_tagged(lines[number]):
            continue
        # A line that only looks like a heading must head something, and be no item of a series.
        ahead = range(number + 1, min(number + 4, len(lines)))
        following = [looked[place] for place in ahead if lines[place].block != "rule"][:2]
        before = looked[number - 1] if number else None
        same = [other is not None and other.rank == heading.rank for other in (before, *following)]
        if heading.rank != RUN_IN and (not following or (same[1] and sum(same) > 1)):
            found[number] = None
        elif heading.rank == LEAD_IN and before and before.rank < LEAD_IN:
            found[number] = None  # it only opens the text of the heading above
    return found


def _introduces(lines: Sequence[Line], number: int) -> bool:
    """A few plain words above a list, a table or a paragraph. A style sheet may make them bold."""
    line, after = lines[number : number + 2]
    text = line.text
    is_label = text[:1].isupper() and text[-1:].isalpha() and text.count(" ") < 5
    if line.block != "paragraph" or not is_label or "," in text or ":" in text:
        return False
    if any(looks.linked for _, looks in line.runs):
        return False
    if after.block in ("list", "table"):
        return True
    # Not the last line of an address, or of a list that was made with line breaks.
    is_alone = number == 0 or lines[number - 1].holder is not line.holder
    is_apart = is_alone or len(lines[number - 1].text) > _LONGEST
    is_styled = line.first.parent is not None and "class" in line.first.parent.attributes
    is_above_prose = after.block == "paragraph" and len(after.text) > _LONGEST * 0.75
    return is_above_prose and is_apart and (is_styled or text.istitle())


def _is_tagged(line: Line) -> bool:
    return any(looks.level for _, looks in line.runs)


def _heading(line: Line) -> Heading | None:
    text = line.text
    if len(text) > _LONGEST and all(looks == PLAIN for _, looks in line.runs):
        return None
    runs = [(text, looks) for text, looks in line.runs if any(map(str.isalnum, text))]
    if not runs or line.block in ("code", "form") or line.cells > 1:
        return None
    if all(looks.level for _, looks in runs):
        return Heading(text, runs[0][1].level) if len(text) <= _LONGEST_TAGGED else None
    if line.block == "list" or text.startswith(_BULLETS) or not any(map(str.isalpha, text)):
        return None
    is_short = len(text) <= _LONGEST and not (text.endswith((".", ",")) and text.count(" ") > 3)
    if is_short and not all(looks.linked for _, looks in runs):
        if all(looks.large for _, looks in runs):
            return Heading(text, LARGE)
        if all(looks.bold or looks.large for _, looks in runs):
            return Heading(text, BOLD)
    if line.block == "table":
        return None
    if len(text) <= _LONGEST_LEAD_IN and not any(looks.linked for _, looks in runs):
        if text.isupper() and sum(map(str.isalpha, text)) > max(4, len(text) * 0.8):
            return Heading(text, CAPITALS)
        if text.endswith(":") and text.count(" ") < 3:
            return Heading(text, LEAD_IN)
    return _run_in(line)


def _run_in(line: Line) -> Heading | None:
    """As in "**Parking:** there are forty places behind the house ..."."""
    opening = takewhile(lambda run: run[1].bold or not run[0].strip(), line.runs)
    label = " ".join("".join(text for text, _ in opening).split())
    is_closed = label.endswith((":", ".")) or line.text[len(label) :].lstrip().startswith(":")
    if label and is_closed and len(label) <= _LONGEST_LEAD_IN:
        return Heading(label, RUN_IN) if len(line.text) > _SHORTEST_PARAGRAPH else None
    return None
