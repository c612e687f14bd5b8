"""Which encoding a page has, by the HTML standard, and its text."""

import codecs
import re
from collections.abc import Iterator, Mapping

import webencodings

from logosdb.dom.charsets import decode_as, python_codec

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16le"),
    (codecs.BOM_UTF16_BE, "utf-16be"),
)
_PRESCAN_BYTES = 1024
_DETECTED_BYTES = 200_000
_DETECTABLE = (
    *("big5", "euc-kr", "gbk", "shift_jis", "ibm866", "koi8-r", "koi8-u", "windows-874"),
    *(f"iso-8859-{part}" for part in (2, 5, 6, 7, 8)),
    *(f"windows-{page}" for page in range(1250, 1259)),
)
_ODDS = {"windows-1252": 1.2}
"""A few bytes fit many encodings, and this one is by far the commonest."""

_ATTRIBUTE = r"""([^\s/>][^\s/>=]*+)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|([^\s>]*+)))?"""
_ATTRIBUTES = re.compile(_ATTRIBUTE, re.ASCII)
_MARKUP = re.compile(
    rf"<!(?=--).*?(?:-->|\Z)"
    rf"|<(?P<name>meta(?=[\s/])|/?[a-z][^\s>]*+)(?P<attributes>(?:[\s/]++|{_ATTRIBUTE})*+)(?P<end>>)?"
    rf"|<[!/?][^>]*+",
    re.ASCII | re.DOTALL,
)
_RAW_TEXT = frozenset({"script", "style", "textarea", "title", "xmp", "iframe", "noframes"})
_CHARSET = re.compile(r"""charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"'][^\s;]*))""", re.I)
_XML_DECLARATION = re.compile(rb"""<\?xml[^>]{0,200}?encoding\s*=\s*["']([\w.:-]+)["']""")
_META_STAND_INS = {"utf-16le": "utf-8", "utf-16be": "utf-8", "x-user-defined": "windows-1252"}


def encoding_of(body: bytes, content_type: str | None = None) -> str:
    """The WHATWG name of the page's encoding: declared, else UTF-8 if valid, else detected."""
    return declared_encoding(body, content_type) or _detected(body)


def declared_encoding(body: bytes, content_type: str | None = None) -> str | None:
    """What the byte order mark, the HTTP header or a `<meta>` says, in that order."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if body.startswith(mark):
            return encoding
    return _named_in(content_type or "") or _unmarked_utf16(body) or _declared_in_markup(body)


def decode_plain(data: bytes) -> str:
    """A text file as an editor saved it. No markup in it is taken to declare an encoding."""
    return decode(data, encoding_of(data.replace(b"<", b" ")))


def decode(body: bytes, encoding: str) -> str:
    """The text; bytes that the encoding does not allow become U+FFFD."""
    for mark, marked in _BYTE_ORDER_MARKS:
        if encoding == marked:
            body = body.removeprefix(mark)
    return decode_as(body, encoding)


def _known(label: str) -> str | None:
    encoding = webencodings.lookup(label) if label.isascii() else None
    return encoding.name if encoding else None


def _named_in(content_type: str) -> str | None:
    found = _CHARSET.search(content_type)
    return _known(found[1] or found[2] or found[3] or "") if found else None


def _unmarked_utf16(body: bytes) -> str | None:
    if re.match(rb"(?:\s\0)*<\0[!?a-zA-Z]\0", body):
        return "utf-16le"
    return "utf-16be" if re.match(rb"(?:\0\s)*\0<\0[!?a-zA-Z]", body) else None


def _declared_in_markup(body: bytes) -> str | None:
    encoding = _in_metas(body[:_PRESCAN_BYTES].lower())
    if not encoding:
        # Past the prescan, a browser still obeys a <meta> that its parser meets.
        lowered = body.lower()
        if (last := lowered.rfind(b"charset")) >= 0:
            encoding = _in_metas(lowered[: last + _PRESCAN_BYTES], skip_raw_text=True)
    if not encoding and (declaration := _XML_DECLARATION.match(body)):
        encoding = _known(declaration[1].decode())
    return _META_STAND_INS.get(encoding, encoding) if encoding else None


def _in_metas(markup: bytes, *, skip_raw_text: bool = False) -> str | None:
    return next(filter(None, map(_in_meta, _metas(markup.decode("latin-1"), skip_raw_text))), None)


def _metas(markup: str, skip_raw_text: bool) -> Iterator[dict[str, str]]:
    position = 0
    while tag := _MARKUP.search(markup, position):
        position = tag.end()
        if tag["name"] == "meta" and tag["end"]:
            # Reversed, so that the first of two attributes with one name wins.
            pairs = reversed(_ATTRIBUTES.findall(tag["attributes"]))
            yield {name: "".join(value) for name, *value in pairs}
        elif skip_raw_text and tag["name"] in _RAW_TEXT:
            position = markup.find(f"</{tag['name']}", position)
            if position < 0:
                return


def _in_meta(attributes: Mapping[str, str]) -> str | None:
    if "charset" in attributes:
        return _known(attributes["charset"])
    if attributes.get("http-equiv") == "content-type":
        return _named_in(attributes.get("content", ""))
    return None


def _detected(body: bytes) -> str:
    try:
        body.decode()
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data" and not body[: error.start].isascii():
            return "utf-8"  # cut off in the middle of a character
        start = max(0, error.start - _DETECTED_BYTES // 2)
        return _likeliest(body[body.rfind(b"<", 0, start) + 1 : start + _DETECTED_BYTES])
    return "utf-8"


def _likeliest(sample: bytes) -> str:
    import chardet  # slow to import, and seldom needed

    names = {codecs.lookup(python_codec(name)).name: name for name in _DETECTABLE}
    names["euc_jis_2004"] = "euc-jp"
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=names, compat_names=False
    )
    scores = {
        name: guess["confidence"] * _ODDS.get(name, 1)
        for guess in guesses
        if (name := names.get(codecs.lookup(guess["encoding"] or "ascii").name))
    }
    return max(scores, key=scores.__getitem__, default="windows-1252")
