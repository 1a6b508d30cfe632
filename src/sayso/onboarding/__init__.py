"""From a business's files to a catalog, and from a catalog to a schema."""
