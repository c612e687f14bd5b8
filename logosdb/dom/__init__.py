"""Bytes become text, and text becomes a tree, as in a browser."""
