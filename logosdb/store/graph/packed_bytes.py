"""A page's bytes as the store holds them. Worker processes import this, so it stays light."""

import base64

import zstandard

# Level 6 is a tenth smaller, and takes twice as long.
_LEVEL = 4


def pack(body: bytes) -> str:
    return base64.b64encode(zstandard.compress(body, _LEVEL)).decode()


def unpack(data: str) -> bytes:
    return zstandard.decompress(zstandard_frame(data))


def zstandard_frame(data: str) -> bytes:
    return base64.b64decode(data)
