"""From figures to pixels."""
