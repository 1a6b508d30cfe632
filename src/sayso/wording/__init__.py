"""Acts to text, from templates."""
