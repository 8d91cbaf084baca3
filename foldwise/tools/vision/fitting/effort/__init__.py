"""How much work a page is worth while nothing on it has been read. Work is counted, and never timed.

The fitting of stacks and the reading of dice are not counted, since a puzzle in a cluttered screenshot can take as long
to show itself. A cap on all work, near eight cube pages, lost 21 of 142 right answers on generated pages.
"""

from foldwise.tools.vision.fitting.effort.limits import Effort

__all__ = ["Effort"]
