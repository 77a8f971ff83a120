"""Model cards, loading and running."""
