"""The roles of the graph and their implementations."""
