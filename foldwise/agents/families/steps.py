"""PureSpace's stepped solids. Each stage is a role, and passes if it has nothing to work on."""

from foldwise.agents.families.family import Family, Roles, Topic
from foldwise.agents.steps.figures import redrawn, reference_of
from foldwise.agents.steps.parsing import asks_other_task, parse_view
from foldwise.agents.steps.reader import asks_steps, read_steps, shows_steps
from foldwise.agents.steps.renderer import GeometryRenderer
from foldwise.schema.candidate import Finding
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason, together
from foldwise.schema.scene import Scene
from foldwise.schema.steps import Percept, StepsWork


class Steps(Family):
    tasks = ("steps",)
    has_roles = True
    workings = "steps"
    generator = "foldwise.evals.generators.steps"
    report = "foldwise.report.steps"
    topics = {"steps": Topic("Stepped solids", difficulties=("easy", "hard"))}

    def claim(self, case: Case) -> float:
        """Either sign outweighs folding's. With the question alone nothing is read, but this family says why not."""
        if asks_other_task(case.question):
            return 0.2  # A question about nets spares the look at the page, unless folding finds none.
        return max(0.8 * shows_steps(case), 0.6 * asks_steps(case))

    def read(self, case: Case) -> Scene | str | None:
        if (scene := read_steps(case)) or not asks_steps(case):
            return scene
        return Reason("not_stepped" if case.pictures.reference else "no_stepped_puzzle")

    def parse(self, case: Case, roles: Roles) -> None:
        request = roles.call("view_parser")
        case.steps = StepsWork(request=request)
        if request is None or not request.views:
            case.cause = (request and request.doubt) or Reason("no_view_found")

    def perceive(self, case: Case, roles: Roles) -> None:
        work = case.steps = case.steps or StepsWork()
        seen = roles.call("perceiver")
        work.percept = seen if isinstance(seen, Percept) else Percept(shape=seen)
        if work.shape is None:
            case.cause = work.percept.doubt or Reason("nothing_perceived")

    def derive(self, case: Case, roles: Roles) -> None:
        work = case.steps
        if work and work.shape and work.request and work.request.views:
            work.targets = roles.call("renderer", work.shape.model_copy(deep=True), work.request.model_copy()) or []
            if not work.targets:
                case.cause = Reason("empty_view")

    def compare(self, case: Case, roles: Roles) -> list[Finding] | None:
        if not (case.scene and case.steps and case.steps.targets):
            return None
        doubts = _unproved(case, case.steps, roles)
        findings = roles.call("comparer", case.steps.targets)
        case.scene.doubt = together(case.scene.doubt, *doubts)
        return findings

    def describe(self, case: Case) -> str | None:
        if not (shape := case.steps and case.steps.shape):
            return None
        levels = [
            Reason("level", height=height, corners=list(map(str, corners)))
            for height, corners in zip(shape.heights, shape.corners, strict=True)
        ]
        return Reason("stepped_solid", count=len(levels), levels=levels)

    def tally(self, scene: Scene) -> str:
        return Reason("read_steps", count=len(scene.options))


def _unproved(case: Case, work: StepsWork, roles: Roles) -> list[str | None]:
    """`solved` needs every earlier stage to be backed by geometry too. The shape is redrawn, whoever perceived it."""
    if work.request is None or work.percept is None or work.shape is None:
        return []
    fit = redrawn(reference_of(case), work.shape)
    doubts = [work.request.doubt, work.percept.doubt, fit.doubt if fit else Reason("reference_blank")]
    if roles.names("view_parser") and not work.request.doubt and work.request != parse_view(case.question):
        doubts.append(Reason("parsers_word"))
    if roles.names("renderer") and work.targets != GeometryRenderer().render(work.shape, work.request):
        doubts.append(Reason("renderers_word"))
    return doubts
