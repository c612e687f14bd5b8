"""Giving categories to segments and pages, and learning them from labels."""
