"""The kernels, the link types, and measures of a site's structure."""
