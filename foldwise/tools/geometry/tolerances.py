"""Tolerances of exact geometry. Solids have edges of about unit length."""

EXACT = 1e-6
"""Far above the rounding of a dozen chained rotations, and far below any difference that a drawing could show."""
