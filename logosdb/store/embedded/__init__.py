"""The embedded engine's adapter, over kglite."""
