"""Synthetic data, targets, losses and the training loop. Inference never imports it."""
