"""Solids, nets, folding and placements. No pixels here."""
