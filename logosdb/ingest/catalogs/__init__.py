"""Which documents are a site's pages and where each URL leads, for each kind of source."""
