"""The paper's learned perceiver, as a role."""

from pathlib import Path

from foldwise.agents.steps.figures import redrawn, reference_of, strokes_of
from foldwise.agents.steps.sequence import framed
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason
from foldwise.schema.steps import Percept


class LearnedPerceiver:
    """Reads with a network that `python -m foldwise.training.perceiver` saved. Needs the `train` extra."""

    def __init__(self, folder: str | Path) -> None:
        from foldwise.agents.steps.network import PerceiverNetwork

        self._network = PerceiverNetwork.load(Path(folder).expanduser())

    def perceive(self, case: Case) -> Percept:
        figure = reference_of(case)
        strokes = strokes_of(figure)
        if strokes is None:
            return Percept(doubt=Reason("reference_blank"))
        (decoding,) = self._network.read(framed(strokes, self._network.architecture.image_size)[None])
        shape = decoding.shape()
        fit = redrawn(figure, shape)
        return Percept(shape=shape, doubt=fit.doubt if fit else None)
