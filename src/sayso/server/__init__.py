"""The web application: where settings become objects."""
