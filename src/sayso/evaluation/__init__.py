"""Scripted conversations, graded from their traces."""
