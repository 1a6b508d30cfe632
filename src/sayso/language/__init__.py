"""A message to a reading."""
