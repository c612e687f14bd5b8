"""A statement's tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Tree:
    """Two trees are equal if they say the same, however they are spaced."""

    kind: str
    value: str = ""
    parts: tuple["Tree", ...] = ()
    text: str = field(default="", compare=False)
    """As it was written. Only a projection's items have it, since it names their columns."""

    def __bool__(self) -> bool:
        return self.kind != "absent"

    def __getitem__(self, place: int) -> "Tree":
        return self.parts[place]

    def walk(self) -> Iterator["Tree"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def names(self) -> set[str]:
        """The variables that it mentions."""
        kinds = ("variable", "node", "relationship")
        return {tree.value for tree in self.walk() if tree.kind in kinds and tree.value}


ABSENT = Tree("absent")


def tree(kind: str, value: str = "", *parts: Tree) -> Tree:
    return Tree(kind, value, parts)
