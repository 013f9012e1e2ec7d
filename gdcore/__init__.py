"""Gradient descent for linear regression, with every number on record."""

from gdcore.errors import InputError

__all__ = ["InputError"]
