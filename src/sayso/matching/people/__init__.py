"""Whether two records are of one person."""
