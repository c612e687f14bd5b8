"""The graph's Cypher, by topic: each module reads and writes one kind of thing."""
