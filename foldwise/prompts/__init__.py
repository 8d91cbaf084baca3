"""Prompts, question templates, wording tables and the rule base."""
