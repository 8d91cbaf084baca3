"""The roles, done by image processing and exact folding."""
