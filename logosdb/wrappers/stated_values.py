"""An example's value, with what the user said of it besides its text."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple, Self

from logosdb.wrappers.nodes import Node

Meaning = Decimal | date | bool


class Pin(NamedTuple):
    """Where a value stands. `node` and `attribute` are known once the page is."""

    xpath: str
    node: Node | None = None
    attribute: str | None = None


class Stated(str):
    """A text, so that the learner compares it like any other value."""

    meaning: Meaning | None
    pin: Pin | None

    def __new__(cls, text: str, meaning: Meaning | None = None, pin: Pin | None = None) -> Self:
        value = super().__new__(cls, text)
        value.meaning, value.pin = meaning, pin
        return value


def pin_of(value: str) -> Pin | None:
    return value.pin if isinstance(value, Stated) else None


def meaning_of(value: str) -> Meaning | None:
    return value.meaning if isinstance(value, Stated) else None


def respelled(value: str, text: str) -> str:
    return Stated(text, value.meaning, value.pin) if isinstance(value, Stated) else text
