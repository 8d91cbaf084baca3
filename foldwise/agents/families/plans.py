"""Stacks that are given flat, as a plan with heights or as views; and solids of cubes that are turned or joined."""

from abc import abstractmethod
from typing import TYPE_CHECKING

from foldwise.agents.families.family import Family, Roles, Topic
from foldwise.agents.values import judge_choices
from foldwise.schema.candidate import Finding
from foldwise.schema.case import Case
from foldwise.schema.goal import Goal
from foldwise.schema.reason import Reason, together
from foldwise.schema.scene import Scene
from foldwise.tools.questions.requests import Request

if TYPE_CHECKING:
    from foldwise.agents.stacks.plan_questions import Asked
    from foldwise.agents.stacks.verdicts import Work


def _work(case: Case) -> "Work":
    from foldwise.agents.stacks.verdicts import Work

    return Work.model_validate(case.work)


class _Cubes(Family):
    """All the work is done in `derive`, and kept for the comparison and the report."""

    of_cubes = True
    report = "foldwise.report.plans"

    @abstractmethod
    def answer(self, case: Case, scene: Scene, work: "Work") -> None: ...

    def derive(self, case: Case, roles: Roles) -> None:
        from foldwise.agents.stacks.verdicts import UnansweredError, Work

        work = Work()
        try:
            if case.scene:
                self.answer(case, case.scene, work)
        except UnansweredError as error:
            case.cause, work.findings = error.args[0], []
        if case.value:
            case.value.working = work.working
        case.work = work.model_dump(mode="json")

    def compare(self, case: Case, roles: Roles) -> list[Finding] | None:
        work = _work(case)
        if case.scene and work.doubts:
            case.scene.doubt = together(case.scene.doubt, *work.doubts)
        return judge_choices(case) if case.value else work.findings

    def describe(self, case: Case) -> str | None:
        return None if case.value else together(*_work(case).working)


class Plans(_Cubes):
    tasks = ("plan_heights", "given_views")
    generator = "foldwise.evals.generators.stack_plans"
    topics = {
        "plans": Topic("Plans with heights", {"questions": ("plan_view", "plan_count", "plan_stack")}),
        "three_views": Topic(
            "From views to the stack",
            {"questions": ("views_count", "views_least", "views_most", "views_view", "views_stack")},
        ),
    }

    def claim(self, case: Case) -> float:
        """Any question on views may be its own, so it looks after the families of drawn solids have."""
        request = Request("plans", case.question, case.choices)
        if request.has("folding"):
            return 0
        if request.has("heights") or request.has("several") or (named := len(request.take("views"))) > 1:
            return 0.9
        return 0.55 if named or request.has("how_many") else 0

    def read(self, case: Case) -> Scene | str | None:
        from foldwise.agents.stacks.layout import squares_of
        from foldwise.agents.stacks.plan_pages import flat_scene

        if (scene := flat_scene(case)) is None:
            return Reason("plan_unread") if Request("plans", case.question, case.choices).has("heights") else None
        flat = scene.reference and squares_of(scene.reference)
        scene.task = "plan_heights" if flat and flat.marked and not scene.givens else "given_views"
        return scene if self._asked(case, scene).wants else None

    def _asked(self, case: Case, scene: Scene) -> "Asked":
        from foldwise.agents.stacks.plan_pages import options_in
        from foldwise.agents.stacks.plan_questions import ask

        return ask(case.question, case.choices, has_heights=scene.task == "plan_heights", options=options_in(scene))

    def goal(self, case: Case, scene: Scene) -> Goal:
        return self._asked(case, scene).goal

    def answer(self, case: Case, scene: Scene, work: "Work") -> None:
        from foldwise.agents.stacks.given_views import from_views
        from foldwise.agents.stacks.plans import from_plan

        (from_plan if scene.task == "plan_heights" else from_views)(case, scene, self._asked(case, scene), work)

    def tally(self, scene: Scene) -> str:
        code = "read_plan" if scene.task == "plan_heights" else "read_given_views"
        return Reason(code, count=1 + len(scene.givens))


class Pieces(_Cubes):
    tasks = ("cube_pieces",)
    generator = "foldwise.evals.generators.stack_pieces"
    topics = {
        "turned_stacks": Topic("The same solid, turned", {"questions": ("same_stack", "other_stack")}),
        "pieces": Topic(
            "Pieces that fit together", {"questions": ("missing_piece", "coloured_piece", "two_pieces", "most_cubes")}
        ),
    }

    def claim(self, case: Case) -> float:
        """Stepped solids are asked the same things, and look first unless the question speaks of small cubes."""
        request = Request("pieces", case.question, case.choices)
        if request.has("folding") or not any(map(request.has, ("same", "odd", "complete", "join", "part", "extreme"))):
            return 0
        return 0.85 if request.has("of_cubes") else 0.7

    def read(self, case: Case) -> Scene | str | None:
        from foldwise.agents.stacks.piece_pages import piece_scene

        scene = piece_scene(case, self.tasks[0])
        if scene is None and Request("pieces", case.question, case.choices).has("of_cubes"):
            return Reason("pieces_unread")
        return scene

    def goal(self, case: Case, scene: Scene) -> Goal:
        from foldwise.agents.stacks.piece_pages import asked_of

        return asked_of(case, scene).goal

    def answer(self, case: Case, scene: Scene, work: "Work") -> None:
        from foldwise.agents.stacks.piece_pages import asked_of
        from foldwise.agents.stacks.pieces import ANSWERS

        asked = asked_of(case, scene)
        ANSWERS[asked.wants](case, scene, asked, work)
