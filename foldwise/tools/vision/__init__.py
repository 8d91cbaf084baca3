"""From pixels to figures."""
