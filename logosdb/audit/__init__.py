"""The faults of a site: finding them, accepting known ones, and the report."""
