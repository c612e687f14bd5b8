"""Documents become pages and links, checked against the stored site."""
