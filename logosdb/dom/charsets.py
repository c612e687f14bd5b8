"""Python's codecs, mended where browsers read more characters or recover otherwise."""

import codecs
from collections.abc import Callable
from functools import cache

import webencodings

_CODECS = {
    "gbk": "gb18030",
    "iso-2022-jp": "iso2022_jp_ext",
    "replacement": "utf-8",
    "x-user-defined": "utf-8",
}
# Browsers read all Japanese encodings by Microsoft's table.
_AS_MICROSOFT = str.maketrans("〜‖−¢£¬", "～∥－￠￡￢")


@cache
def python_codec(encoding: str) -> str:
    """The codec nearest to an encoding's WHATWG name."""
    return _CODECS.get(encoding) or str(webencodings.lookup(encoding).codec_info.name)


def decode_as(body: bytes, encoding: str) -> str:
    if encoding.startswith("windows-") or encoding == "koi8-u":
        return codecs.charmap_decode(body, "replace", _single_byte_table(encoding))[0]
    if encoding in ("replacement", "x-user-defined"):
        return str(webencodings.lookup(encoding).codec_info.decode(body, "replace")[0])
    errors = f"logosdb-{encoding}" if encoding in _PAIR_READERS else "replace"
    text = body.decode(python_codec(encoding), errors)
    return text.translate(_AS_MICROSOFT) if encoding in ("euc-jp", "iso-2022-jp") else text


@cache
def _single_byte_table(encoding: str) -> str:
    # Browsers read the gaps in 0x80-0x9F as control characters, where Python has errors.
    table = "".join(
        bytes([byte]).decode(python_codec(encoding), "ignore")
        or (chr(byte) if byte < 0xA0 else "\ufffd")
        for byte in range(256)
    )
    return table.replace("╝", "ў").replace("╬", "Ў") if encoding == "koi8-u" else table


def _strictly(pair: bytes, codec: str) -> str:
    try:
        return pair.decode(codec)
    except UnicodeDecodeError:
        return "\ufffd"


def _jis(pair: bytes, first: int) -> str | None:
    """A character of the vendors' rows of JIS X 0208, by way of its place in Shift_JIS."""
    if not all(first <= byte < first + 94 for byte in pair):
        return None
    lead, trail = divmod((pair[0] - first) * 94 + pair[1] - first, 188)
    shifted = [lead + (0x81 if lead < 0x1F else 0xC1), trail + (0x40 if trail < 0x3F else 0x41)]
    return _strictly(bytes(shifted), "cp932")


def _unknown(pair: bytes) -> str | None:
    return "\ufffd" if 0x81 <= pair[0] < 0xFF and pair[1] >= 0x80 else None


_PAIR_READERS: dict[str, Callable[[bytes], str | None]] = {
    "euc-jp": lambda pair: _jis(pair, 0xA1),
    "iso-2022-jp": lambda pair: _jis(pair, 0x21),
    "big5": lambda pair: _unknown(pair) and _strictly(pair, "cp950"),
    "euc-kr": _unknown,
    "shift_jis": _unknown,
    "gbk": _unknown,
    "gb18030": _unknown,
}


def _register(encoding: str) -> None:
    def recover(error: UnicodeError) -> tuple[str, int]:
        """Python steps one byte on, and so reads all that follows out of step."""
        assert isinstance(error, UnicodeDecodeError)
        pair = bytes(error.object[error.start : error.start + 2])
        if pair[0] == 0x80 and encoding.startswith("gb"):
            return "€", error.start + 1
        if len(pair) == 2 and (character := _PAIR_READERS[encoding](pair)):
            return character, error.start + 2
        return "\ufffd", error.start + 1

    codecs.register_error(f"logosdb-{encoding}", recover)


for _encoding in _PAIR_READERS:
    _register(_encoding)
