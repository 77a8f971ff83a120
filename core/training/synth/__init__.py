"""Renders labelled words and scenes."""
