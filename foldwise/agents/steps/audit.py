"""What stands between an exact comparison and `solved`: every earlier stage must be backed by geometry too."""

from foldwise.agents.steps.figures import redrawn, reference_of
from foldwise.agents.steps.parsing import parse_view
from foldwise.agents.steps.renderer import GeometryRenderer
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason


def doubts(case: Case, *, own_parser: bool, own_renderer: bool) -> list[str]:
    """A reason for each stage whose word cannot be checked. The shape is redrawn, whoever perceived it."""
    work = case.steps
    if work is None or work.request is None or work.percept is None or work.shape is None:
        return []
    fit = redrawn(reference_of(case), work.shape)
    found = [work.request.doubt, work.percept.doubt, fit.doubt if fit else Reason("reference_blank")]
    if not own_parser and not work.request.doubt and work.request != parse_view(case.question):
        found.append(Reason("parsers_word"))
    if not own_renderer and work.targets != GeometryRenderer().render(work.shape, work.request):
        found.append(Reason("renderers_word"))
    return [doubt for doubt in dict.fromkeys(found) if doubt]
