"""The five ways to spoil a solid so that the change shows in a given view."""

from foldwise.evals.generators.palettes import Palette, is_writing
from foldwise.evals.generators.proof import Comparison, View
from foldwise.tools.render.marks import Mark


def _edited(view: View, fault: str, face: int, palette: Palette) -> tuple[Mark, ...] | None:
    solid, rng, marks = view.sight.solid, palette.rng, list(view.marks)
    n, mark, others = len(solid.faces[face]), marks[face], [f for f in view.sight.areas if f != face]
    if fault == "foreign":
        for _ in range(8):
            marks[face] = palette.mark(n, view.marks)
            if palette.admits(marks):
                return tuple(marks)
        return None
    if fault == "turned":
        marks[face] = mark._replace(turn=(mark.turn + rng.randrange(1, n)) % n)
    elif fault == "mirrored":
        # Mirror writing could be ruled out without the net.
        if is_writing(mark.pattern):
            return None
        marks[face] = mark._replace(mirrored=not mark.mirrored)
    else:
        facing = [f + g - other for f, g in solid.opposite for other in others if other in (f, g)]
        hidden = [f for f in range(len(marks)) if f not in view.sight.areas]
        pool = facing if fault == "opposite" else others * 3 + [f for f in hidden if f not in facing]
        partners = [f for f in pool if len(solid.faces[f]) == n]
        if not partners:
            return None
        partner = rng.choice(partners)
        marks[face], marks[partner] = marks[partner], mark
    return tuple(marks)


def spoil(view: View, fault: str, palette: Palette, faces: list[int] | None = None) -> View | None:
    """The view, made visibly wrong by an edit to one of `faces` (by default any visible one), if we find a way."""
    candidates = list(view.sight.areas) if faces is None else faces
    for face in palette.rng.sample(candidates, len(candidates)):
        marks = _edited(view, fault, face, palette)
        if marks and Comparison(spoilt := View(view.sight, marks), view.marks).is_wrong():
            return spoilt
    return None
