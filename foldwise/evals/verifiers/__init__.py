"""Measuring verifiers by themselves: the same questions go to each, and the generator knows the answers."""
