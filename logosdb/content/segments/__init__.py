"""Cutting a page's own content into segments."""
