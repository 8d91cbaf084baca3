"""The name of a solid, and its numbers of faces, edges and corners."""

import re
from functools import partial

from foldwise.agents.faces.outlines.common import Work, against_stated, loosest_names, shapes_of, sole_page
from foldwise.agents.faces.outlines.questions import SolidAsk, parts_in
from foldwise.agents.faces.outlines.solid_names import in_chinese, spell_solid
from foldwise.agents.values import Spelling
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason, together
from foldwise.schema.scene import CURVED, Reading, Scene
from foldwise.schema.value import Value
from foldwise.tools.geometry.catalogue import make_solid, solid_of
from foldwise.tools.geometry.naming import names_of, roughness, usual_name
from foldwise.tools.geometry.tolerances import TOLERANCES
from foldwise.tools.questions.choices import offered, values_in
from foldwise.tools.vision.fitting.sole import left_over, sole_net, sole_view, stands_alone

_CURVED_COUNTS = {"cylinder": (3, 2, 0), "cone": (2, 1, 1)}
"""Faces, edges and vertices, as primary schools count them."""
_VAGUE = ("pentahedron", "hexahedron", "heptahedron", "polyhedron")
_SEEN_AS = {"cuboid": ("cuboid", "cube")}
"""A view keeps no lengths, so it may be of any of these."""


def read(case: Case, ask: SolidAsk) -> Scene | Reason | None:
    if (page := sole_page(case)) is None:
        return None
    # "Which solid does this net make?" is folding's question, if there is anything on the page to choose from.
    texts = offered(case.question, case.choices).texts
    may_choose = not ask.parts and not texts
    # "None of these" by itself follows pictures, even if they are too small to be noticed.
    if set(texts) == {ask.goal.none_label} or (may_choose and not stands_alone(page)):
        return None
    if net := sole_net(page):
        if may_choose and net.beside:
            return None
        other = left_over(page, net.beside[0].box) if net.beside else None
        return Scene(task="solid_of_net", reference=net.figure, doubt=together(net.doubt, other))
    if ask.goal.doubt:
        return None
    if view := sole_view(page):
        return Scene(task="solid_in_view", reference=view.figure, doubt=view.doubt)
    return Reason("outline_no_solid") if ask.parts else None


def answer(case: Case, scene: Scene, ask: SolidAsk) -> tuple[Value | Reason, Work]:
    readings, is_view = scene.reference.readings if scene.reference else [], scene.task == "solid_in_view"
    ways = [names for reading in readings for names in (_seen_names if is_view else _names)(reading)]
    best, solid = readings[0], usual_name(ways[0])
    doubts = [against_stated(best.model_copy(update={"patches": []}) if is_view else best, ask.solids)]
    if ask.faces and ask.faces != sorted(map(len, solid_of(best).faces)):
        doubts.append(Reason("outline_other_count", stated=len(ask.faces)))
    working = [Reason("outline_seen", solid=solid) if is_view else _folds_into(best, solid)]
    if ask.parts:
        counts = [[_counts(reading)[part] for part in ask.parts] for reading in readings]
        possible = [[str(sum(each))] if ask.is_summed else list(map(str, each)) for each in counts]
        working.append(Reason("outline_counts", _counts(best)))
        doubts += [Reason("outline_curved_counts")] * (best.solid in CURVED)
        doubts += [Reason("outline_net_or_solid")] * (not is_view and not ask.is_of_solid)
    else:
        possible, doubt = _named(case, ask, ways, best if not is_view else None)
        working += [Reason("outline_narrowest")] * (len(_offered_names(case) & set(ways[0])) > 1)
        doubts.append(doubt)
    possible = [list(each) for each in dict.fromkeys(map(tuple, possible))]
    doubts += [Reason("outline_proportions")] * (len(possible) > 1)
    return Value(possible=possible, ordered=True, working=[*working]), Work(doubts=list(filter(None, doubts)))


def spelling(ask: SolidAsk) -> Spelling:
    return partial(_spell_counts, ask.parts) if ask.parts else spell_solid


def _offered_names(case: Case) -> set[str]:
    return {name for text in offered(case.question, case.choices).texts.values() for name in spell_solid(text) or ()}


def _named(
    case: Case, ask: SolidAsk, ways: list[list[str]], net: Reading | None
) -> tuple[list[list[str]], Reason | None]:
    if not offered(case.question, case.choices).texts:
        names = [usual_name(each) for each in ways]
        written = [[in_chinese(name) if ask.in_chinese else name.replace("_", " ")] for name in names]
        return written, Reason("outline_nameless") if names[0] in _VAGUE else None
    given = _offered_names(case)
    chosen = [[next((name for name in names if name in given), usual_name(names))] for names in ways]
    near = [name for name in (loosest_names(net) if net else ()) if name in given]
    if near and not ask.goal.none_label and given.isdisjoint(name for (name,) in chosen):
        return [near[:1]], Reason("outline_proportions")
    return chosen, None


def _names(net: Reading) -> list[list[str]]:
    """As a close look and a generous one would have it. The rougher the drawing, the more generous that must be."""
    if net.solid in CURVED:
        return [[net.solid]]
    faces, shapes = solid_of(net).faces, shapes_of(net)
    close, generous = TOLERANCES.meant_equal
    slacks = (close + generous) / 2, close, max(generous, close + roughness(faces, shapes))
    return [names_of(faces, shapes, slack) for slack in slacks]


def _seen_names(view: Reading) -> list[list[str]]:
    solids = [make_solid(kind) for kind in _SEEN_AS.get(view.solid, [view.solid])]
    ways = [names_of(solid.faces, solid.flat_faces, TOLERANCES.meant_equal[0]) for solid in solids]
    if view.solid == "cuboid":
        return ways
    return [ways[0], [name for name in ways[0] if not name.startswith(("regular_", "square_"))]]


def _counts(reading: Reading) -> dict[str, int]:
    solid = solid_of(reading)
    counts = len(solid.faces), sum(map(len, solid.faces)) // 2, len(solid.vertices)
    return dict(zip(("faces", "edges", "vertices"), _CURVED_COUNTS.get(reading.solid, counts), strict=True))


def _folds_into(net: Reading, solid: str) -> Reason:
    if net.solid in CURVED:
        return Reason(f"outline_{net.solid}")
    sizes = [len(face) for face in solid_of(net).faces]
    pieces = [Reason("outline_faces_with", count=sizes.count(size), sides=size) for size in sorted(set(sizes))]
    return Reason("outline_folds_into", pieces=pieces, solid=solid)


def _spell_counts(parts: list[str], text: str) -> list[str] | None:
    """A choice that says which number is which may give them in any order."""
    named, numbers = parts_in(text.casefold()), re.findall(r"\d+", text)
    if not named or (len(numbers) == 1 and named == parts):
        return values_in(re.sub(r"(?i)vertices|条", "", text))
    if sorted(named) != sorted(parts) or len(numbers) != len(named) or len(set(named)) < len(named):
        return None
    return [numbers[named.index(part)] for part in parts]
