"""The roles that answer puzzles about stepped solids: parse the view, perceive, render, compare."""
