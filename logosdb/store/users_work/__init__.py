"""What users have added to sites, read for an export and written again after a load."""
