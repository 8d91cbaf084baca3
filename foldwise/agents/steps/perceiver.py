"""The default perceiver."""

from foldwise.agents.steps.figures import fit_of, reference_of
from foldwise.schema.case import Case
from foldwise.schema.steps import Percept

__all__ = ["GeometryPerceiver"]

NO_SOLID = "The reference is not the isometric drawing of a stepped solid"
BLEMISH = 0.06
"""Up to this share of unexplained lines, the closest solid is still worth a guess."""


class GeometryPerceiver:
    """Fits the isometric lattice to the reference, reads the heights from its lines, and redraws them as a check."""

    def perceive(self, case: Case) -> Percept:
        fit = fit_of(reference_of(case))
        if fit is None:
            return Percept(doubt=f"{NO_SOLID}.")
        if fit.match.unexplained > BLEMISH:
            return Percept(doubt=f"{NO_SOLID}: against the closest one, it {fit.match.fault}.")
        return Percept(shape=fit.shape, doubt=fit.doubt)
