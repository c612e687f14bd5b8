"""Wrappers: learning them from examples, running them, and compiling them for other tools."""
