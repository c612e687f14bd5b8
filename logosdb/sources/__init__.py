"""Folders, mirrors, crawls and archives. Each yields `Document`s."""
