"""Finds the scale of handwritten Chinese characters, and puts their boxes into lines."""
