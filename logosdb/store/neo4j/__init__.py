"""Neo4j's adapter."""
