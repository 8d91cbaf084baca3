"""The default perceiver."""

from foldwise.agents.steps.figures import fit_of, reference_of
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason
from foldwise.schema.steps import Percept
from foldwise.tools.vision.fitting.parameters import STEPS


class GeometryPerceiver:
    """Fits the isometric lattice to the reference, reads the heights from its lines, and redraws them as a check."""

    def perceive(self, case: Case) -> Percept:
        fit = fit_of(reference_of(case))
        if fit is None:
            return Percept(doubt=Reason("not_stepped"))
        if fit.match.unexplained > STEPS.blemish:
            return Percept(doubt=Reason("nearly_stepped", fault=fit.match.fault))
        return Percept(shape=fit.shape, doubt=fit.doubt)
