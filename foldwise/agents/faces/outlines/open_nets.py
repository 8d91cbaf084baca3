"""Which of several figures folds into a box with no lid."""

from collections.abc import Callable
from functools import cache

import numpy as np

from foldwise.agents.faces.outlines.squares import as_net
from foldwise.agents.geometry.filters import is_sure
from foldwise.agents.pages import page_in
from foldwise.agents.stacks.scenes import lay_out, most
from foldwise.schema.candidate import ACCEPT, REJECT, Finding
from foldwise.schema.case import Case
from foldwise.schema.goal import Goal
from foldwise.schema.page import Box
from foldwise.schema.reason import Reason, together
from foldwise.schema.scene import Figure, Reading, Scene
from foldwise.tools.geometry.boxes import shorter_side
from foldwise.tools.geometry.polyominoes import is_joined
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.grounds import is_oblong, is_of_squares
from foldwise.tools.vision.fitting.parts import read_page
from foldwise.tools.vision.fitting.squared import read_squared
from foldwise.tools.vision.page.reading import page_of

_FACES = 5
_MOST_SQUARES = 9
_STUB = 0.08
"""Of a figure's shorter side."""
_LEANING = {"confirmed": 0.25, "refuted": 0.75}
"""Where a rough figure's cost lies between the two thresholds."""
_WithNet = Callable[[str, Box], Figure]


def read(case: Case, goal: Goal) -> Scene | Reason | None:
    with_net = cache(_with_net)
    if (scene := _by_lines(case, goal, with_net)) is None:
        found = _by_outlines(case, goal)
        return found if isinstance(found, Scene) else _miscounted(case, goal, with_net) or found
    if len(scene.options) > 1 or not case.pictures.image or judge(scene)[0].status != "confirmed":
        return scene
    # No count checks a lone figure, and only the other reader looks for a sixth square that is pale, broken or cut.
    again = _by_outlines(case, goal)
    is_borne_out = isinstance(again, Scene) and not again.doubt and [e.status for e in judge(again)] == ["confirmed"]
    return scene if is_borne_out else scene.model_copy(update={"doubt": together(scene.doubt, Reason("figure_rough"))})


def _by_lines(case: Case, goal: Goal, with_net: _WithNet) -> Scene | None:
    def size(figure: Figure) -> int:
        return sum(len(net.patches) for net in with_net(figure.picture, figure.box).readings)

    def are_sheets(scene: Scene) -> bool:
        # Some books call any net an "open cube".
        return most(scene.options.values(), size) and _FACES in map(size, scene.options.values())

    scene = lay_out(case, "open_nets", givens=(0,), options=True, suits=are_sheets)
    if scene is None and goal.yes_no and (lone := lay_out(case, "open_nets", options=False)) and lone.reference:
        scene = Scene(task="open_nets", options={"A": lone.reference}) if size(lone.reference) == _FACES else None
    if scene is None:
        return None
    scene.options = {label: with_net(figure.picture, figure.box) for label, figure in scene.options.items()}
    return scene


def _miscounted(case: Case, goal: Goal, with_net: _WithNet) -> Scene | None:
    """A lone figure of another number of squares. One may have been missed, and some books call any net open."""
    lone = lay_out(case, "open_nets", options=False) if goal.yes_no and not goal.doubt else None
    figure = lone and lone.reference and with_net(lone.reference.picture, lone.reference.box)
    if not figure or not figure.readings or abs(len(figure.readings[0].patches) - _FACES) != 1:
        return None
    if goal.solid == "cube" and len({patch.face for patch in figure.readings[0].patches}) > _FACES:
        return None
    return Scene(task="open_nets", options={"A": figure}, doubt=Reason("outline_lone_count"))


def _by_outlines(case: Case, goal: Goal) -> Scene | Reason | None:
    """Folding's reader is slower, and finds sheets on ruled paper, in photographs and among print."""
    if not case.pictures.image or goal.doubt:
        return None
    found = read_page(page := page_in(case, case.pictures.image), goal)
    if not isinstance(found, Scene):
        return found
    options = {label: _as_squares(figure) for label, figure in found.options.items()}
    sizes = [len(net.patches) for figure in options.values() for net in figure.readings]
    if found.task != "valid_net" or _FACES not in sizes:
        return None
    is_cut = any(_is_near_an_edge(figure, page.box) for figure in options.values())
    return Scene(task="open_nets", options=options, doubt=found.doubt or (Reason("cut_off") if is_cut else None))


def _is_near_an_edge(figure: Figure, picture: Box) -> bool:
    """The stubs of a square that was cut off may be too short to show. A tight crop is near on most sides."""
    near = abs(np.subtract(figure.box, picture)) < _STUB * shorter_side(figure.box)
    return 0 < int(near.sum()) < 3


def _as_squares(figure: Figure) -> Figure:
    return figure.model_copy(update={"readings": list(filter(is_of_squares, figure.readings[:1]))})


def _with_net(picture: str, box: Box) -> Figure:
    figure, grid = Figure(picture=picture, box=box), read_squared(page_of(store.get(picture)), box)
    cells = sorted(grid.outlined or grid.shaded) if grid else []
    if not grid or not grid.drawn.issuperset(cells) or len(cells) > _MOST_SQUARES or not is_joined(cells):
        return figure
    # Shading may only be a colour, or it may pick a figure out of a ruled sheet.
    if grid.drawn != set(cells) != grid.shaded or (len(grid.shaded) == _FACES and grid.shaded != set(cells)):
        return figure
    return figure.model_copy(update={"box": grid.box, "readings": [as_net(grid, cells)]})


def judge(scene: Scene) -> list[Finding]:
    return [_finding(label, figure) for label, figure in scene.options.items()]


def _finding(label: str, figure: Figure) -> Finding:
    if not figure.readings:
        return Finding(option=label, status="open", cost=(ACCEPT + REJECT) / 2, evidence=Reason("figure_unread"))
    finding = _folded(label, net := figure.readings[0])
    if is_sure(net) and net.misfit <= ACCEPT and not (finding.status == "confirmed" and is_oblong(net)):
        return finding
    share = _LEANING[finding.status]
    return Finding(
        option=label, status="open", cost=ACCEPT + share * (REJECT - ACCEPT), evidence=Reason("figure_rough")
    )


def _folded(label: str, net: Reading) -> Finding:
    faces = [patch.face for patch in net.patches]
    twice = next(([faces.index(face) + 1, k + 1] for k, face in enumerate(faces) if face in faces[:k]), [])
    if len(faces) != _FACES:
        evidence, twice = Reason("outline_not_five", count=len(faces)), []
    elif twice:
        evidence = Reason("outline_same_face", a=twice[0], b=twice[1])
    else:
        return Finding(option=label, status="confirmed", cost=0, evidence=Reason("outline_open_box"))
    return Finding(option=label, status="refuted", cost=2 * REJECT, evidence=evidence, faces=twice)
