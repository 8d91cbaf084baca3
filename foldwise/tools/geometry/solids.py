"""Where the fields of a `Reading` sent plug-ins in the first release."""

from foldwise.tools.geometry.catalogue import KINDS, make_solid
from foldwise.tools.geometry.mesh import Solid

__all__ = ["KINDS", "Solid", "make_solid"]
