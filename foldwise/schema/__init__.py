"""The types that every layer shares."""
