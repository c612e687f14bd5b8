"""What a node and a relationship of the graph declare about themselves."""

from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field

PRIVATE_PREFIX = "Logos"


def described(description: str) -> Any:
    return Field(description=description)


def computed(description: str) -> Any:
    """A property that a later command sets."""
    return Field(default=None, description=description)


def private(description: str, *, set_later: bool = False) -> Any:
    """A property for our own use: not printed, not documented, and free to change."""
    return Field(None if set_later else ..., description=description, exclude=True)


class Declared(BaseModel):
    # The models describe the graph. They do not validate its rows, so they are built late.
    model_config = ConfigDict(defer_build=True)

    @classmethod
    def private_properties(cls) -> set[str]:
        return {name for name, field in cls.model_fields.items() if field.exclude}

    @classmethod
    def computed_properties(cls) -> list[str]:
        fields = cls.model_fields.items()
        return [name for name, field in fields if not (field.is_required() or field.exclude)]


class Node(Declared):
    """A kind of node. Its class's name is its public label."""

    public: ClassVar[bool] = True
    """False where the node has its private label alone."""
    hangs_by: ClassVar[str | None] = None
    """The relationship from what the node belongs to, and is deleted with."""
    hangs_on_site: ClassVar[bool] = False
    """Whether that is a site, and not a page."""

    id: int = private("Unique among the nodes of its label.")

    @classmethod
    def private_label(cls) -> str:
        return PRIVATE_PREFIX + cls.__name__


class Relationship(Declared):
    name: ClassVar[str]
    starts: ClassVar[tuple[type[Node], ...]]
    ends: ClassVar[tuple[type[Node], ...]]
