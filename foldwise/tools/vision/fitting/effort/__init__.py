"""How much work a page is worth while nothing on it has been read. Work is counted, and never timed."""

from foldwise.tools.vision.fitting.effort.limits import Effort

__all__ = ["Effort"]
