"""Exemplar and rule retrieval (SpatialQA 2.1). Needs the `models` extra."""
