"""A business folder, read and checked."""
