"""Stepped solids: their shapes, their drawings, and reading one back from pixels."""
