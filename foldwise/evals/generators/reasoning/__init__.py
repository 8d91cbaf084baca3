"""Worked solutions for a model to learn from. Each sentence is about something that the pictures show."""
