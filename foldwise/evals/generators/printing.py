"""From a plan to an item: its pictures, its key and the record of what was drawn."""

from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

import numpy as np

from foldwise.evals.generators.habits import Manner
from foldwise.evals.generators.item import PAGE, Item
from foldwise.evals.generators.plans import NEGATIVE, NET_TO_NET, Figure, Net, Plan, level
from foldwise.evals.generators.proof import View, sources
from foldwise.evals.generators.reasoning.folding import solution
from foldwise.evals.generators.reasons import reason
from foldwise.evals.generators.settings import LABELS
from foldwise.schema.reason import Reason
from foldwise.schema.scene import REFERENCE, Reading
from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.geometry.points import rounded
from foldwise.tools.render.figures import FACE_IN_VIEW, Drawing, draw_sheet, draw_view, encode
from foldwise.tools.render.marks import area
from foldwise.tools.render.pages import compose, draw_words, framed
from foldwise.tools.render.sheets import Piece, is_clear, sheet, slit_sheet, split_face
from foldwise.tools.render.wear import wear_out

NONE_OF_THE_ABOVE = "None of the above"
QUESTIONS = ("can", "cannot", "solid_to_net", "is_a_net", "not_a_net")


def _wording(plan: Plan, inside: bool) -> str:
    named = plan.body.kind == "cube" or plan.question in ("is_a_net", "not_a_net")
    solid = plan.body.kind if named else "solid"
    question = NET_TO_NET.get(plan.question) or Reason(f"ask_{plan.question}", solid=solid)
    return Reason("all", parts=[question, Reason("folds_upward")]) if inside else question


def _solid(plan: Plan, figure: Figure) -> Solid:
    if isinstance(figure, list):
        return plan.body.solid
    return figure.sight.solid if isinstance(figure, View) else figure.unfolding.body.solid


def _pieces(plan: Plan, net: Net, flaps: str | None, rng: Random) -> list[Piece]:
    solid, hinges = net.unfolding.body.solid, net.unfolding.hinges
    if plan.body.form:
        return slit_sheet(solid, hinges)
    whole = sheet(solid, hinges)
    if flaps and plan.body.is_box:
        ends = [face for face in range(len(whole)) if sum(face in pair for pair in hinges) == 1]
        ways = [(face, turn) for face in ends for turn in (0, 1)]
        # A face ruled into cells is the one that a puzzle setter would split.
        ways = sorted(rng.sample(ways, len(ways)), key=lambda way: -net.marks[way[0]].pattern.count(","))
        split = (split_face(solid, whole, face, flaps, turn) for face, turn in ways)
        return next(filter(is_clear, split), whole)
    return whole


def _squared(pieces: list[Piece], rng: Random) -> list[Piece]:
    """Turned so that a side of a large face is level, with the figure lying rather than standing."""
    counts = [len(piece.corners) for piece in pieces]
    wanted = 4 if 4 in counts else max(counts)
    corners = rng.choice([piece.corners for piece in pieces if len(piece.corners) == wanted])
    points = np.concatenate([piece.paper for piece in pieces])
    sides = np.roll(corners, -1) - corners
    turns = [sign * abs(side) / side for side in sides for sign in (1, -1)]
    lying = [turn for turn in turns if np.ptp((points * turn).real) > np.ptp((points * turn).imag) - 0.01]
    turn = rng.choice(lying if lying and rng.random() < 0.75 else turns)
    return [replace(piece, corners=piece.corners * turn, paper=piece.paper * turn) for piece in pieces]


def _draw(plan: Plan, figure: Figure, manner: Manner, rng: Random) -> Drawing:
    if isinstance(figure, View):
        style = replace(manner.view, seed=rng.getrandbits(32))
        if plan.body.form:
            face = float(np.sqrt(np.mean(list(figure.sight.areas.values()))))
            style = replace(style, wobble=style.wobble * face / FACE_IN_VIEW)
        return draw_view(figure.sight, figure.marks, style)
    pieces = _squared(_pieces(plan, figure, manner.flaps, rng) if isinstance(figure, Net) else figure, rng)
    faces = plan.body.solid.flat_faces
    # Triangles need longer sides than squares to give a pattern the same room.
    scale = manner.net_face / np.sqrt(np.mean([area(face) for face in faces]))
    if figure is not plan.reference:
        scale = max(0.75 * scale, min(scale, 30))
    points = np.concatenate([piece.paper for piece in pieces]) * np.exp(1j * np.radians(manner.net.tilt))
    size = round(scale * max(np.ptp(points.real), np.ptp(points.imag)))
    style = replace(manner.net, size=size, seed=rng.getrandbits(32))
    return draw_sheet(pieces, figure.marks if isinstance(figure, Net) else (), style, manner.inside)


def finish(
    figures: dict[str, Drawing], manner: Manner, caption: str, rng: Random
) -> tuple[dict[str, bytes], dict[str, Drawing]]:
    """The files of a puzzle of any family, and where its figures are in them."""
    if manner.page:
        figures = compose(figures, replace(manner.layout, caption=caption * manner.caption))
    elif manner.layout.frames != "none":
        figures = {name: framed(figure, manner.layout.frame_pen) for name, figure in figures.items()}
    files, moved = dict[str, bytes](), dict[str, Drawing]()
    for file, names in ({PAGE: list(figures)} if manner.page else {name: [name] for name in figures}).items():
        pixels, matrix = wear_out(figures[names[0]].pixels, manner.wear, rng.getrandbits(32))
        files[file] = encode(pixels, manner.wear.jpeg_quality)
        moved |= {name: figures[name].moved(matrix, pixels) for name in names}
    return files, moved


def _record(plan: Plan, labels: str, drawn: dict[str, Drawing]) -> dict[str, Any]:
    """What each figure shows. Faces go by their number on the net, in reading order from 1."""

    order = {name: list(dict.fromkeys(face for face, _ in drawing.faces)) for name, drawing in drawn.items()}

    def patterns(name: str, figure: Figure) -> list[str]:
        return [] if isinstance(figure, list) else [figure.marks[face].pattern for face in order[name]]

    def shown(label: str, option: Figure) -> list[int]:
        view, net, name = (
            (option, plan.reference, REFERENCE) if isinstance(option, View) else (plan.reference, option, label)
        )
        assert isinstance(view, View) and isinstance(net, Net)
        source = dict(zip(view.sight.areas, sources(view, net.marks), strict=True))
        return [order[name].index(source[face]) + 1 for face in order[label if view is option else REFERENCE]]

    options = dict(zip(labels, plan.options, strict=True))
    record: dict[str, Any] = {
        "faults": {label: fault and fault.kind for label, fault in zip(labels, plan.faults, strict=True)}
    }
    figures = ({REFERENCE: plan.reference} if plan.reference else {}) | options
    if view := next((figure for figure in figures.values() if isinstance(figure, View)), None):
        record["camera"] = view.sight.camera.projection
    shows = {"patterns": {name: patterns(name, figure) for name, figure in figures.items()}}
    if plan.body.form:
        return record | shows | {"form": plan.body.form}
    if view:
        record["difficult"] = [label for label, hard in zip(labels, plan.difficult, strict=True) if hard]
        record |= shows | {"faces": {label: shown(label, option) for label, option in options.items()}}
    return record | ({"net": plan.reference.unfolding.net} if isinstance(plan.reference, Net) else {})


def print_plan(plan: Plan, manner: Manner, rng: Random) -> Item:
    labels = LABELS[: len(plan.options)]
    named = {REFERENCE: plan.reference} if plan.reference else {}
    figures: dict[str, Figure] = {**named, **dict(zip(labels, plan.options, strict=True))}
    drawings = {name: _draw(plan, figure, manner, rng) for name, figure in figures.items()}
    question, after = _wording(plan, manner.inside), chr(ord(labels[-1]) + 1)
    choices = {after: NONE_OF_THE_ABOVE} if manner.none_choice else {}
    if choices and manner.page:
        drawings[after] = draw_words(NONE_OF_THE_ABOVE, manner.layout.text_size, drawings[labels[0]].pixels.shape[1])
    pictures, drawn = finish(drawings, manner, f"{rng.randint(1, 40)}. {question}", rng)

    keys = [
        label for label, fault in zip(labels, plan.faults, strict=True) if bool(fault) == (plan.question in NEGATIVE)
    ]
    solids = {name: _solid(plan, figure) for name, figure in figures.items()}
    split = any(len(drawn[name].faces) > len(solids[name].faces) for name in figures if plan.reference)
    metadata = {
        "solid": plan.body.kind,
        "shape": list(plan.body.shape),
        "question": plan.question,
        "difficulty": level(plan.difficult),
        "layout": "page" if manner.page else "separate",
        "habits": [habit for habit in manner.habits if habit != "flaps" or split],
        "labels": [*labels, *choices],
    }
    item = Item(question, ",".join(keys or choices) or None, pictures, metadata | _record(plan, labels, drawn), choices)
    for name, figure in figures.items():
        outline, pen = drawn[name].outline, (manner.view if isinstance(figure, View) else manner.net).pen
        whole = len(drawn[name].faces) <= len(solids[name].faces)
        item.readings[name] = Reading(
            solid=plan.body.kind,
            shape=list(plan.body.shape),
            mesh=solids[name].mesh if plan.body.form else None,
            patches=drawn[name].patches,
            pen=pen,
            sheet=[] if whole else rounded(outline, 2),
        )
        left, top = int(outline.real.min() - pen / 2), int(outline.imag.min() - pen / 2)
        item.boxes[name] = left, top, int(outline.real.max() + pen / 2) + 2, int(outline.imag.max() + pen / 2) + 2
    reference = item.readings.get(REFERENCE)
    item.reasons = {label: reason(plan, k, item.readings[label], reference) for k, label in enumerate(labels)}
    item.solution = None if plan.body.form else partial(solution, plan)
    return item
