"""Header fields, URLs and file names, as archives and mirrors record them."""

import os
import re
from pathlib import Path

from logosdb.urls import is_web, resolve, without_credentials, without_fragment

Fields = dict[str, str]
"""By lower-case name."""


_MAX_FIELDS = 500
_LISTS = {
    **dict.fromkeys(("warc-concurrent-to", "content-encoding", "transfer-encoding"), ","),
    "x-robots-tag": "\n",  # each line may be for another robot
}
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


def text_of(data: bytes) -> str:
    """Bytes that are not UTF-8 are percent-encoded, which keeps a URL the same."""
    text = data.decode("utf-8", "surrogateescape")
    if text.isascii():
        return text
    return _NOT_UTF8.sub(lambda found: f"%{ord(found[0]) - 0xDC00:02X}", text)


def parse_fields(data: bytes) -> Fields:
    fields: Fields = {}
    name = ""
    for line in text_of(data).split("\n", _MAX_FIELDS)[:_MAX_FIELDS]:
        if line.startswith((" ", "\t")) and name in fields:
            fields[name] = f"{fields[name]} {line.strip()}".strip()
            continue
        name, colon, value = line.partition(":")
        name = name.lower().rstrip()
        if colon:
            earlier = fields[name] + _LISTS[name] if name in fields and name in _LISTS else ""
            fields[name] = earlier + value.strip()
    return fields


def target_url(text: str | None) -> str | None:
    """A record's URL, if it is one of the web, without a fragment or a password."""
    text = (text or "").strip()
    url = resolve(text[1:-1] if text.startswith("<") and text.endswith(">") else text)
    if url is None or not is_web(url):
        return None
    return without_fragment(without_credentials(url))


def name_of(path: Path) -> str:
    """A path as text that can be printed and stored, whatever its bytes."""
    return text_of(os.fsencode(path))
