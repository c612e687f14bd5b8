"""Copying a whole database, to either engine."""
