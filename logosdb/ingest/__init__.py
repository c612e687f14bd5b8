"""Sources become documents, and documents become pages and links."""
