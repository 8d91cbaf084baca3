"""What stands between an exact comparison and `solved`: every earlier stage must be backed by geometry too."""

from foldwise.agents.steps.figures import redrawn, reference_of
from foldwise.agents.steps.parsing import parse_view
from foldwise.agents.steps.renderer import GeometryRenderer
from foldwise.schema.case import Case


def doubts(case: Case, *, own_parser: bool, own_renderer: bool) -> list[str]:
    """One sentence for each stage whose word cannot be checked. The shape is redrawn, whoever perceived it."""
    work = case.steps
    if work is None or work.request is None or work.percept is None or work.shape is None:
        return []
    fit = redrawn(reference_of(case), work.shape)
    found = [work.request.doubt, work.percept.doubt, fit.doubt if fit else "No drawing was found in the reference."]
    if not own_parser and not work.request.doubt and work.request != parse_view(case.question):
        found.append("The view is the parser's word; the rules do not read the question that way.")
    if not own_renderer and work.targets != GeometryRenderer().render(work.shape, work.request):
        found.append("The target views are the renderer's word.")
    return [doubt for doubt in dict.fromkeys(found) if doubt]
