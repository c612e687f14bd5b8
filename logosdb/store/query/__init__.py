"""Running users' queries."""
