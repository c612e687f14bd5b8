"""The kernel hierarchy and the link types."""
