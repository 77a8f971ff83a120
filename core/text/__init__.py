"""Character sets, text order and line grouping."""
