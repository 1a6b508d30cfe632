"""Tables, however they are laid out, as things and links."""
