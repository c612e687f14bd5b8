"""Sites in other formats."""
