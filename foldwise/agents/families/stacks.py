"""One drawn stack of unit cubes: its views, how many cubes it has, and how many a block of them lacks."""

from foldwise.agents.families.family import Family, Roles, Topic
from foldwise.agents.stacks.asking import amount_in, asked_in, views_in
from foldwise.agents.values import judge_choices
from foldwise.schema.candidate import Finding
from foldwise.schema.case import Case
from foldwise.schema.goal import Goal
from foldwise.schema.reason import Reason, together
from foldwise.schema.scene import Scene
from foldwise.tools.questions.choices import offered

_VIEWS = ("stack_front", "stack_left", "stack_right", "stack_back", "stack_top")


class Stacks(Family):
    tasks = ("stack_view", "stack_missing", "stack_value")
    of_cubes = True
    generator = "foldwise.evals.generators.stacks"
    report = "foldwise.report.stacks"
    topics = {
        "stack_views": Topic("Views of a stack", {"questions": _VIEWS}),
        "stack_counts": Topic("Counting cubes", {"questions": ("stack_count", "stack_missing")}),
    }

    def claim(self, case: Case) -> float:
        """A view is asked of stepped solids too. They come first unless the question speaks of cubes."""
        if (asked := asked_in(case.question, case.choices)) is None:
            return 0
        return 0.85 if asked.names_cubes else 0.7

    def read(self, case: Case) -> Scene | str | None:
        from foldwise.agents.stacks.drawn import read_scene

        asked = asked_in(case.question, case.choices)
        return read_scene(case, asked) if asked else None

    def goal(self, case: Case, scene: Scene) -> Goal | None:
        asked = asked_in(case.question, case.choices)
        return asked.goal.model_copy(deep=True) if asked else None

    def perceive(self, case: Case, roles: Roles) -> None:
        from foldwise.agents.stacks.drawn import study_of

        if study := study_of(case):
            case.work = {"stacks": [sorted(map(list, whole.cubes)) for whole in study.allowed.wholes]}
        else:
            case.cause = Reason("stack_no_block" if case.scene and case.scene.givens else "stack_unread")

    def derive(self, case: Case, roles: Roles) -> None:
        from foldwise.agents.stacks.amounts import value_of
        from foldwise.agents.stacks.drawn import study_of

        if (study := study_of(case)) and study.asked.kind != "view":
            case.value = value_of(study)

    def compare(self, case: Case, roles: Roles) -> list[Finding] | None:
        from foldwise.agents.stacks.amounts import doubt_about
        from foldwise.agents.stacks.drawn import study_of
        from foldwise.agents.stacks.views import judge_views

        if not (case.scene and (study := study_of(case))):
            return None
        if study.asked.kind == "view":
            findings, doubt = judge_views(study, case.scene.options, case.goal)
        else:
            findings = judge_choices(
                case, views_in if study.asked.kind in ("alike", "largest", "smallest") else amount_in
            )
            doubt = doubt_about(study, "undecided" in offered(case.question, case.choices).meanings.values())
        case.scene.doubt = together(case.scene.doubt, study.allowed.doubt, study.front.doubt, doubt)
        return findings

    def describe(self, case: Case) -> str | None:
        from foldwise.agents.stacks.drawn import study_of

        study = None if case.value else study_of(case)
        return together(*study.working) if study else None

    def tally(self, scene: Scene) -> str:
        return Reason("stack_read_options", count=len(scene.options)) if scene.options else Reason("stack_read")
