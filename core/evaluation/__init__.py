"""Matching predictions to labels, and scores."""
