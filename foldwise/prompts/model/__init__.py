"""Prompts for models, one text file each, with `$slots`."""

from functools import cache
from importlib.resources import files
from string import Template


@cache
def _template(name: str) -> Template:
    return Template(files(__name__).joinpath(f"{name}.txt").read_text("utf-8-sig").strip())


def prompt(name: str, /, **slots: object) -> str:
    """Slots are filled in one pass, so a `$` in a user's text stays as it is."""
    return _template(name).substitute(slots)
