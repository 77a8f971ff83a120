"""The pages that explain a detector one step at a time."""
