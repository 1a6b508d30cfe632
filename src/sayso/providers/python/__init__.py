"""Python functions as a business's system: Sayso's library API."""
