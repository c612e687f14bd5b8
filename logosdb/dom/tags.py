"""What the HTML standard says of elements by their tag."""

_VOID = "area base basefont bgsound br col embed frame hr img input keygen link meta param source"
VOID_TAGS = frozenset([*_VOID.split(), "track", "wbr"])
"""Those that have no content and no end tag."""
FOREIGN_TAGS = ("svg", "math")
