"""Bădică, Bădică and Popescu: A New Path Generalization Algorithm for HTML Wrapper Induction."""
