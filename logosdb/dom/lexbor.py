"""Lexbor's incremental parser, which selectolax contains and does not expose.

A parse in one call cannot be stopped, and a few kilobytes can make it take gigabytes. This one is
fed piece by piece, and tells between two pieces what it holds. It fills a document that selectolax
owns. The structures are those of the pinned version; each is declared as far as it is read.
"""

from __future__ import annotations

import ctypes
from ctypes import c_size_t, c_uint, c_void_p
from typing import Any, Self

from selectolax import lexbor
from selectolax.lexbor import LexborHTMLParser, LexborNode

_LIBRARY = ctypes.PyDLL(lexbor.__file__)


def _function(name: str, result: Any, arguments: int = 1) -> Any:
    function = getattr(_LIBRARY, name)
    function.restype, function.argtypes = result, [c_void_p] * arguments
    return function


def _structure(fields: str) -> Any:
    """Each field is a pointer or a size."""
    declared = [(name, c_size_t) for name in fields.split()]
    structure: Any = type("Structure", (ctypes.Structure,), {"_fields_": declared})
    return structure.from_address


_create = _function("lxb_html_parser_create", c_void_p, 0)
_init = _function("lxb_html_parser_init", c_uint)
_destroy = _function("lxb_html_parser_destroy", c_void_p)
_clean = _function("lxb_html_document_clean", None)
_prepare = _function("lxb_html_parse_chunk_prepare", c_uint, 2)
_process = _function("lxb_html_parse_chunk_process", c_uint, 3)
_end = _function("lxb_html_parse_chunk_end", c_uint)
_tokenizer_of = _function("lxb_html_parser_tokenizer_noi", c_void_p)
_tree_of = _function("lxb_html_parser_tree_noi", c_void_p)
_pool_of_nodes = _function("lxb_html_document_mraw_noi", c_void_p)
_pool_of_texts = _function("lxb_html_document_mraw_text_noi", c_void_p)

_tokenizer = _structure(
    "state state_return callback context tags attrs attrs_mraw mraw token dobj_token dobj_attr"
)
_token = _structure("begin end text_start text_end attr_first")
_attribute = _structure("name_begin name_end value_begin value_end name value value_size next")
_tree = _structure("tokenizer document fragment form open_elements active_formatting")
_array = _structure("list size length")
_pool = _structure("mem")
_memory = _structure("chunk chunk_first")
_chunk = _structure("data length size next")


class IncrementalParser:
    def __init__(self) -> None:
        self._owner = LexborHTMLParser("<!doctype html>")  # quirks mode would outlast cleaning
        self._document = self._owner.root and self._owner.root.parent
        assert self._document is not None
        document = self._document.mem_id
        self._parser = _create()
        _check(_init(self._parser))
        _clean(document)
        _check(_prepare(self._parser, document))
        self._tokenizer = _tokenizer(_tokenizer_of(self._parser))
        tree = _tree(_tree_of(self._parser))
        self._open, self._formatting = _array(tree.open_elements), _array(tree.active_formatting)
        pools = _pool_of_nodes(document), _pool_of_texts(document), self._tokenizer.dobj_attr
        self._chunks = [_chunk(_memory(_pool(pool).mem).chunk_first) for pool in pools]
        self._bytes = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        _destroy(self._parser)

    def feed(self, piece: bytes) -> None:
        _check(_process(self._parser, piece, len(piece)))

    def finish(self) -> LexborNode:
        """The `html` element."""
        _check(_end(self._parser))
        assert self._document is not None
        return next(node for node in self._document.iter() if node.is_element_node)

    def memory(self) -> int:
        """The bytes that nodes, attributes and texts have taken."""
        growing = 0  # a pool's last chunk may yet be replaced by a larger one
        for place, chunk in enumerate(self._chunks):
            while chunk.next:
                self._bytes += chunk.size
                self._chunks[place] = chunk = _chunk(chunk.next)
            growing += chunk.size
        return self._bytes + growing

    def open_elements(self) -> int:
        return int(self._open.length)

    def formatting_elements(self) -> int:
        """How many elements the next text may open again, at most."""
        return int(self._formatting.length)

    def pending_attributes(self) -> int:
        """Of a tag whose end has not been fed."""
        count, address = 0, _token(self._tokenizer.token).attr_first
        while address:
            count, address = count + 1, _attribute(address).next
        return count


def _check(status: int) -> None:
    if status:  # no text is an error in HTML
        raise MemoryError
