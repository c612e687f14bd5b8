"""One name for a renamed page in both versions, so that what only follows the rename is equal."""

import re
from collections import Counter
from dataclasses import dataclass

from logosdb.diff.edits import Edit
from logosdb.diff.passages import Passage

TITLE_SEPARATOR = re.compile(r"(\s+[-|·•»/\u2013\u2014]\s+|\s*::\s*)")

_SUFFIX = re.compile(r"(?:\.(?:[sx]?html?|php|aspx?|jsp)|/)$", re.IGNORECASE)


def stem(name: str) -> str:
    """The same for `/faq.html`, `/faq/` and `/faq`, which hosts take for one another."""
    return _SUFFIX.sub("", name)


@dataclass(frozen=True, slots=True)
class Aliases:
    addresses: dict[str, str]
    """By the stem of either name, the new name."""
    folders: dict[str, str]
    """Where the pages of a folder went, and with them perhaps its images and other files."""
    labels: dict[str, str]

    def address(self, name: str) -> str:
        address, mark, fragment = name.partition("#")
        if address and (whole := self.addresses.get(stem(name))):  # also a route
            return whole
        return (address and self.addresses.get(stem(address), address)) + mark + fragment

    def title(self, text: str) -> str:
        return "".join(self.labels.get(part, part) for part in TITLE_SEPARATOR.split(text))

    def remaining(self, edits: list[Edit]) -> list[Edit]:
        """Without the pairs of edits that only put a new name for an old one."""
        edits = [edit._replace(passage=self._passage(edit.passage)) for edit in edits]
        came = {edit.passage for edit in edits if edit.is_added}
        edits = [edit if edit.is_added else self._in_new_folder(edit, came) for edit in edits]
        for length in (2, 1):  # within one zone first
            sides: tuple[Counter[object], Counter[object]] = Counter(), Counter()
            for edit in edits:
                sides[edit.is_added][edit[:length]] += edit.times
            left = []
            for edit in edits:
                other, key = sides[not edit.is_added], edit[:length]
                undone = min(other[key], edit.times)
                other[key] -= undone
                if undone < edit.times:
                    left.append(edit._replace(times=edit.times - undone))
            edits = left
        return edits

    def _in_new_folder(self, edit: Edit, came: set[Passage]) -> Edit:
        kind, text = edit.passage
        if kind == "address" and edit.passage not in came:
            for slash in re.finditer("/", text):
                folder = self.folders.get(text[: slash.start()])
                moved = Passage(kind, f"{folder}{text[slash.start() :]}")
                if folder is not None and moved in came and stem(text) not in self.addresses:
                    return edit._replace(passage=moved)
        return edit

    def _passage(self, passage: Passage) -> Passage:
        kind, text = passage
        if kind == "title word":
            return passage
        return Passage(
            kind, self.address(text) if kind == "address" else self.labels.get(text, text)
        )
