"""Measurements of speed, memory and accuracy. They are run by hand or by CI, not by pytest."""
