"""A GXL file as a stream of the elements of its graphs.

Expat reads it without namespaces, since many files leave `xlink` for the DTD to declare. It never
opens another file or URL, and a file that declares an entity is refused.
"""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedIOBase
from math import ceil
from pathlib import Path
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from logosdb.dom.charsets import python_codec
from logosdb.dom.encodings import declared_encoding
from logosdb.progress import Progress

MIB = 2**20
MAX_DEPTH = 100
MAX_PART_BYTES = 512 * MIB
MAX_TAG_BYTES = 64 * MIB
MAX_RATIO = 200
_RATIO_ALLOWANCE = 8 * MIB
_CHUNK = MIB // 4

_GZIP = b"\x1f\x8b"
_ROOT = re.compile(
    r"(?:\s++|<\?.*?\?>|<!--.*?-->)*+<(?:!DOCTYPE\s+)?(?:[\w.-]+:)?gxl(?:[\s\[/>]|\Z)", re.DOTALL
)
_DECLARATION = re.compile(r"(?:<\?xml\s[^>]*\?>)?")
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)([^\s#&;<>]+);")
_UNDEFINED_ENTITY = expat.errors.codes[expat.errors.XML_ERROR_UNDEFINED_ENTITY]


class GxlError(Exception):
    """The message ends "Cannot load FILE: ..."."""


def is_gxl(path: Path) -> bool:
    with suppress(EOFError, zlib.error, gzip.BadGzipFile), _opened(path) as (_, stream):
        head = b""
        with suppress(EOFError, zlib.error, gzip.BadGzipFile):
            while len(head) < _CHUNK and (more := stream.read1(_CHUNK)):
                head += more
        return bool(_ROOT.match(head.decode(_codec(head), "replace").lstrip("\ufeff")))
    return False


@contextmanager
def _opened(path: Path) -> Iterator[tuple[BufferedIOBase, BufferedIOBase]]:
    """The file, and its content."""
    with path.open("rb") as file:
        yield file, gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file


def _codec(head: bytes) -> str:
    start = head[:1024].lstrip(b" \t\r\n")
    declaration = start.partition(b"?>")[0] if start.startswith(b"<?xml") else start[:16]
    encoding = declared_encoding(declaration) or "utf-8"
    return "utf-8" if encoding in ("replacement", "x-user-defined") else python_codec(encoding)


def _texts(path: Path, progress: Progress) -> Iterator[str]:
    size, unpacked, lines = path.stat().st_size, 0, 1
    with _opened(path) as (file, stream):
        try:
            chunk = stream.read(_CHUNK)
            decoder = codecs.getincrementaldecoder(codec := _codec(chunk))()
            while chunk:
                text = decoder.decode(chunk)
                yield text if unpacked else _standalone(text.lstrip("\ufeff \t\r\n"))
                unpacked += len(chunk)
                lines += text.count("\n")
                if unpacked > _RATIO_ALLOWANCE + MAX_RATIO * file.tell():
                    raise GxlError(
                        f"it expands to more than {MAX_RATIO} times its size, and is refused as a"
                        " decompression bomb. If you trust it, unpack it first"
                    )
                progress("Reading GXL, in MiB", ceil(file.tell() / MIB), ceil(size / MIB))
                chunk = stream.read(_CHUNK)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise GxlError("its compression is cut off or damaged. Get a whole copy") from error
        except UnicodeDecodeError as error:
            lines += error.object[: error.start].count(b"\n")
            raise GxlError(
                f"line {lines:,} is not in {codec}. Save it as UTF-8, or name its encoding in the"
                " XML declaration"
            ) from error


def _standalone(start: str) -> str:
    """Or expat takes an unknown entity for one of the DTD's, and drops it from an attribute."""
    return _DECLARATION.sub(
        lambda old: '<?xml version="1.0" standalone="yes"?>' + "\n" * old[0].count("\n"), start, 1
    )


def _refuse_entity(name: str, *_: object) -> NoReturn:
    raise GxlError(
        f"it has the entity {name[:40]!r}, and entities are never expanded. Write out its text"
    )


class _Parser:
    """Builds the tree in C, which is several times as fast as a call for each element."""

    def __init__(self) -> None:
        self.root = Element("")
        self._builder = TreeBuilder()
        self._fed = 0
        self._expat = parser = expat.ParserCreate()
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler = self._start_root
        parser.EndElementHandler = self._builder.end
        parser.CharacterDataHandler = self._builder.data
        parser.EntityDeclHandler = parser.SkippedEntityHandler = _refuse_entity

    def _start_root(self, name: str, attributes: dict[str, str]) -> None:
        self.root = self._builder.start(name, attributes)
        start = self._builder.start
        if ":" in name:
            self._expat.StartElementHandler = lambda tag, its: start(tag.rpartition(":")[2], its)
        else:
            self._expat.StartElementHandler = start

    def feed(self, text: str, *, is_last: bool = False) -> None:
        try:
            self._expat.Parse(text, is_last)
        except expat.ExpatError as error:
            if error.code == _UNDEFINED_ENTITY and (entity := _ENTITY.search(text)):
                _refuse_entity(entity[1])
            if is_last:
                raise GxlError(
                    f"it is cut off at line {error.lineno:,}. Get a whole copy"
                ) from error
            raise GxlError(
                f"line {error.lineno:,}, column {error.offset + 1:,} is not well-formed XML"
                f" ({expat.ErrorString(error.code)}). Mend it there"
            ) from error
        self._fed += len(text)
        if self._fed - self._expat.CurrentByteIndex > MAX_TAG_BYTES:
            raise GxlError(f"a tag or comment is longer than {MAX_TAG_BYTES // MIB} MiB")
        element = self.root
        for _ in range(MAX_DEPTH):
            if not len(element):
                return
            element = element[-1]
        raise GxlError(f"its elements nest more than {MAX_DEPTH} deep, as no hypertext graph does")


def read_parts(path: Path, progress: Progress) -> Iterator[tuple[Element, Element | None]]:
    """Each top-level graph with each of its children in turn, and then with None."""
    parser = _Parser()
    held = 0
    for text in _texts(path, progress):
        parser.feed(text)
        held += len(text)
        for part in _take(parser.root, keep=1):
            held = 0
            yield part
        if held > MAX_PART_BYTES:
            raise GxlError(
                f"one node is larger than {MAX_PART_BYTES // MIB} MiB. Export it without --dom"
            )
    parser.feed("", is_last=True)
    yield from _take(parser.root, keep=0)


def _take(root: Element, keep: int) -> Iterator[tuple[Element, Element | None]]:
    """Remove what is whole from the tree. The last child of the last graph may still be open."""
    graphs = list(root)
    del root[: len(graphs) - keep]
    for graph in graphs:
        is_open = keep and graph is graphs[-1]
        parts = graph[:-1] if is_open else graph[:]
        del graph[: len(parts)]
        if graph.tag == "graph":
            yield from ((graph, part) for part in parts)
            if not is_open:
                yield graph, None
