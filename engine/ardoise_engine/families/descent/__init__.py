"""Gradients and gradient descent."""
