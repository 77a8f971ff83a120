"""Figures and widgets that the pages share."""
