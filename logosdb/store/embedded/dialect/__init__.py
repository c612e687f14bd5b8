"""Users' Cypher, translated so that kglite answers as Neo4j does."""
