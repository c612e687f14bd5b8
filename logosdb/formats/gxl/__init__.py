"""GXL, the paper's format: `writer` exports sites, and `reader` loads them."""
