"""Composes handwritten lines and pages from real characters."""
