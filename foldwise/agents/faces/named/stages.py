"""From a case's pictures to its scene, and from its faces to its answer."""

from foldwise.agents.faces.named.answers import Outcome, answer
from foldwise.agents.faces.named.asks import Ask
from foldwise.agents.faces.named.names import readings_in
from foldwise.agents.faces.named.options import judge_pictures, spelt
from foldwise.agents.pages import page_in
from foldwise.agents.steps.layout import is_regular
from foldwise.agents.values import judge_choices
from foldwise.schema.candidate import Finding
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason, code_of, together
from foldwise.schema.scene import Scene
from foldwise.tools.geometry.boxes import rows
from foldwise.tools.questions.choices import offered
from foldwise.tools.vision.fitting.named_net import is_view, named_net
from foldwise.tools.vision.fitting.part_parameters import PARTS
from foldwise.tools.vision.page.labels import lettered

_NAMING_ONE = ("opposite", "adjacent", "apart", "place")
"""The kinds of question whose options may be pictures of a face."""


def read_scene(case: Case, ask: Ask, task: str) -> Scene | str | None:
    pictures = case.pictures
    digest = pictures.image or pictures.reference
    takes_pictures = ask.kind in _NAMING_ONE and not (ask.operation or ask.rule) and len(ask.faces) == 1
    if digest is None or (pictures.options and not takes_pictures):
        return None
    if (found := named_net(page_in(case, digest), ask.is_open)) is None:
        return Reason("faces_no_net")
    options = {label: page_in(case, each).whole for label, each in pictures.options.items()}
    is_worded = bool(offered(case.question, case.choices).texts)
    # Fewer small figures are a sketch or a caption.
    if pictures.image and takes_pictures and len(found.small) >= PARTS.fewest_options:
        options = {} if is_worded else lettered(found.small)
    others = [each for each in found.large if each not in options.values()]
    if (len(others) >= PARTS.fewest_options and not is_worded) or any(
        is_view(page_in(case, each.picture), each.box, found.figure) for each in options.values()
    ):
        return None
    doubt = Reason("faces_other_figure") if others else None
    if pictures.image and options and not is_regular(rows((each.box for each in options.values()), tuple), ragged=True):
        doubt = doubt or Reason("uneven_options")
    return Scene(task=task, reference=found.figure, options=options, doubt=doubt)


def outcome_of(case: Case, ask: Ask) -> Outcome:
    net = case.scene and case.scene.reference
    if not (case.scene and net and (readings := readings_in(case.work))):
        return Outcome()
    outcome = answer(net.readings[0], readings, ask, by_picture=bool(case.scene.options))
    if case.work["needs_ocr"] and not case.scene.options and (outcome.cause or outcome.doubt):
        if code_of(outcome.cause) in ("faces_not_found", "faces_no_number", "faces_undetermined"):
            outcome.cause = together(outcome.cause, Reason("faces_need_ocr"))
        elif outcome.doubt:
            outcome.doubt = together(outcome.doubt, Reason("faces_need_ocr"))
    return outcome


def judge(case: Case, ask: Ask) -> list[Finding] | None:
    scene, outcome = case.scene, outcome_of(case, ask)
    if not (scene and scene.reference and outcome.value):
        return None
    scene.doubt, faces = together(scene.doubt, outcome.doubt), readings_in(case.work)[0]
    if not scene.options:
        return judge_choices(case, lambda text: spelt(text, faces, ask, outcome))
    if len(outcome.value.possible) > 1:
        scene.doubt = together(scene.doubt, Reason("choice_undecided"))
    return judge_pictures(scene, scene.reference, outcome, faces)
