"""The graph and the records of logosdb, declared once."""
