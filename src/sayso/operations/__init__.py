"""The registry that builds and permits typed requests, and the one result type."""
