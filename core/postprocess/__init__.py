"""Pure functions from a detector's maps to word outlines."""
