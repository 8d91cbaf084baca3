"""An evaluation's figures for people: tables for the terminal, and HTML pages."""
