"""Where `Target.lines` sent plug-ins in the first release."""

from foldwise.tools.render.lines import picture

__all__ = ["picture"]
