"""How alike two names, or two people, are."""
