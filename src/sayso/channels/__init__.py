"""A medium's messages in, and replies out."""
