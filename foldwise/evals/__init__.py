"""Puzzle generators, data set formats, and the evaluation of any method on them."""
