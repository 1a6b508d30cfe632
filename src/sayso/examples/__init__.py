"""Packaged businesses. Trades live here and nowhere else."""
