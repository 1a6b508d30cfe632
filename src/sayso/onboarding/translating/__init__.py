"""From a catalog to a schema."""
