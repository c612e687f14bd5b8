"""Cypher as tokens and as a tree, for both engines."""
