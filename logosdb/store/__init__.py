"""The two engines, and reading and writing the graph."""
