"""Bytes and values as the store holds them. Workers import this, so it stays light."""

import base64
import io
import marshal
import pickle
import threading
from hashlib import sha256
from typing import Any, NoReturn

import zstandard

# Level 6 is a tenth smaller, and takes twice as long.
_LEVEL = 4
_own = threading.local()


def pack(body: bytes) -> str:
    return base64.b64encode(zstandard.compress(body, _LEVEL)).decode()


def unpack(data: str) -> bytes:
    if not hasattr(_own, "decompressor"):  # making one takes as long as a small page does
        _own.decompressor = zstandard.ZstdDecompressor()
    body: bytes = _own.decompressor.decompress(zstandard_frame(data))
    return body


def zstandard_frame(data: str) -> bytes:
    return base64.b64decode(data)


def digest_of(*values: Any) -> str:
    """Of plain values. Later formats of `marshal` tell equal ones apart by their identity."""
    return sha256(marshal.dumps(values, 2)).hexdigest()[:32]


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"{module}.{name} is no plain value")


def plain_values(pickled: bytes) -> Any:
    """Lists, tuples, texts and numbers. It runs no code, so they may be from a stranger's file."""
    return _Unpickler(io.BytesIO(pickled)).load()
