"""A business's own system, behind one small port."""
