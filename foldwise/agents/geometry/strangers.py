"""Drawings that pass for the solid and bear nothing of its net. On a page with no labels they shift the letters."""

import numpy as np

from foldwise.agents.geometry.poses import Poses
from foldwise.agents.pages import is_labelled, page_in
from foldwise.schema.candidate import REJECT, Finding
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure
from foldwise.tools.geometry.boxes import place_on
from foldwise.tools.vision.fitting.part_parameters import PARTS

_NO_FACE, _BARE_FACE, _MARKED_FACE = range(3)


def without_strangers(case: Case, findings: list[Finding], poses: dict[str, Poses]) -> list[Finding]:
    """A wrong option has the net's faces or another option's pose. One with neither loses the cost that backs it."""
    scene, image = case.scene, case.pictures.image
    if not image or scene is None or scene.task != "net_to_solid":
        return findings
    shared = {option: _shared_with_net(own) for option, own in poses.items() if own}
    kin = [option for option in shared if shared[option] == max(shared.values())]
    last_fit = max((each.option for each in findings if each.status != "refuted"), default="")
    strangers = [
        each.option
        for each in findings
        if each.status == "refuted" and each.option in shared.keys() - kin
        if each.option < last_fit or case.goal.polarity != "can"
        if not any(_is_posed_like(scene.options[each.option], scene.options[other]) for other in kin)
    ]
    if not strangers or is_labelled(case, scene):
        return findings
    place = place_on(page_in(case, image).box, scene.options[strangers[0]].box)
    case.notes.append(Reason("unlike_options", place=place))
    return [each.model_copy(update={"cost": None}) if each.option in strangers else each for each in findings]


def _shared_with_net(poses: Poses) -> int:
    """The most telling kind of face that the net has too. Any line drawing has bare ones."""
    matches = next(iter(poses.values())).pairing.matches
    faces = [match.seen for match in matches if min(match.identity.values()) < REJECT]
    return max((_BARE_FACE if face.marks.plain and not face.hued else _MARKED_FACE for face in faces), default=_NO_FACE)


def _is_posed_like(figure: Figure, other: Figure) -> bool:
    own, theirs = (np.subtract(each.box[2:], each.box[:2]) for each in (figure, other))
    return bool(abs(np.log(own / theirs)).max() <= PARTS.same_pose)
