"""A statement's tokens. Any text has them, so what no grammar here knows still reaches Neo4j."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

# What is never closed is taken in one step, or each later opening would be tried to the end.
_TOKEN = re.compile(
    r"""(?P<blank>\s+|//[^\r\n]*|/\*.*?\*/)
      | (?P<string>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")
      | (?P<quoted>(?:`[^`]*+`)++)
      | (?P<unclosed>(?:['"`]|/\*).*)
      | (?P<number>0x[\da-fA-F]+|0o[0-7]+|(?:\d[\d_]*(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)
      | (?P<word>\w+)
      | (?P<parameter>\$(?:\w+|`[^`]*+`))
      | (?P<symbol><>|!=|<=|>=|=~|\+=|\.\.|::|\|\||.)""",
    re.DOTALL | re.VERBOSE,
)
OPENING, CLOSING = ("(", "[", "{"), (")", "]", "}")


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int
    key: str
    """A symbol, or a word in capitals. It is empty for all that cannot be a keyword."""

    @property
    def name(self) -> str:
        """The name that it spells, if any."""
        if self.kind == "quoted":
            return self.text[1:-1].replace("``", "`")
        return self.text if self.kind == "word" else ""


NOTHING = Token("end", "", 0, 0, "")


def tokens_of(cypher: str) -> list[Token]:
    return [
        Token(kind, found[0], *found.span(), found[0].upper() if kind in ("word", "symbol") else "")
        for found in _TOKEN.finditer(cypher)
        if (kind := found.lastgroup or "") != "blank"
    ]


def at(tokens: Sequence[Token], place: int) -> Token:
    return tokens[place] if 0 <= place < len(tokens) else NOTHING


def closers(tokens: Sequence[Token]) -> dict[int, int]:
    """For the place of each bracket that is closed, the place where that happens."""
    pairs, unclosed = {}, []
    for place, token in enumerate(tokens):
        if token.key in OPENING:
            unclosed.append(place)
        elif token.key in CLOSING and unclosed:
            pairs[unclosed.pop()] = place
    return pairs


def dotted_name(tokens: Sequence[Token], place: int) -> tuple[str, int]:
    """The name that begins at `place`, such as `db.labels`, and the place after it."""
    names = [at(tokens, place).name]
    while at(tokens, place + 1).key == "." and at(tokens, place + 2).name:
        place += 2
        names.append(tokens[place].name)
    return ".".join(names), place + 1


def edited(cypher: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """The text with each span replaced. The spans do not overlap."""
    pieces, done = [], 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [cypher[done:start], text]
        done = end
    return "".join(pieces) + cypher[done:]


def with_plain_spaces(cypher: str) -> str:
    """Code that was pasted from a page or saved by an old editor has other spaces and line ends."""

    def plain(found: re.Match[str]) -> str:
        if not found[0].isspace():
            return found[0]
        return re.sub(r"[^ \t\r\n]", " ", re.sub(r"\r(?!\n)", "\n", found[0]))

    return _TOKEN.sub(plain, cypher)
