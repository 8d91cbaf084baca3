"""Why each option fits or does not, in the terms that teachers use."""

import numpy as np

from foldwise.evals.generators.plans import Plan
from foldwise.evals.generators.proof import Fault, View, sources
from foldwise.tools.render.cameras import Sight

_COMPASS = ("right", "upper right", "top", "upper left", "left", "lower left", "bottom", "lower right")
_NOT_A_NET = {
    "overlap": "is not a net: two faces land on the same place and leave a hole",
    "missing": "is not a net: it has a face too few",
    "extra": "is not a net: it has a face too many",
}


def _places(sight: Sight, is_box: bool) -> dict[int, str]:
    """Where each visible face is in the picture."""
    centres = {face: complex(sight.corners(face).mean()) for face in sight.areas}
    middle = sum(centres.values()) / len(centres)
    places = {
        face: _COMPASS[round(np.angle(centre - middle) / (np.pi / 4)) % 8] if abs(centre - middle) > 0.08 else "middle"
        for face, centre in centres.items()
    }
    if is_box:
        from_above = sight.camera.recede.imag > 0
        level = (max if from_above else min)(centres, key=lambda face: centres[face].imag)
        walls = ("left", "right")
        if sight.camera.projection == "oblique":
            walls = ("front", "right") if sight.camera.recede.real > 0 else ("left", "front")
        places = dict(zip([face for face in centres if face != level], walls, strict=True))
        places[level] = "top" if from_above else "bottom"
    return places


def _listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def _sentence(fault: Fault | None, faces: str, many: bool, corner: bool) -> str:
    verb = "are" if many else "is"
    if fault is None:
        return f"fits: {faces} meet just as shown"
    if fault.kind == "swapped" and corner:
        return f"does not fit: {faces} are in the wrong clockwise order at their shared corner"
    return (
        "does not fit: "
        + {
            "foreign": f"the pattern on {faces} is not on the net",
            "opposite": f"{faces} are opposite faces, which are never seen together",
            "swapped": f"{faces} do not lie beside each other in this order when the net is folded",
            "turned": f"{faces} {verb} turned the wrong way against a shared edge",
            "mirrored": f"{faces} {verb} drawn in mirror image, which no turning can undo",
        }[fault.kind]
    )


def reason(plan: Plan, option: int, numbers: dict[int, int]) -> str:
    """A sentence to follow the option's label. `numbers` are those of the reference net's faces, if there is one."""
    fault, figure = plan.faults[option], plan.options[option]
    view = figure if isinstance(figure, View) else plan.reference
    if not isinstance(view, View):
        return _NOT_A_NET[fault.kind] if fault else "is a net: each face lands on a place of its own"
    on_net = fault.on_net if fault else tuple(sources(view, view.marks))
    if view is figure and on_net and len(set(on_net)) == len(on_net):
        faces = f"face{'s' * (len(on_net) > 1)} {_listed([str(n) for n in sorted(numbers[face] for face in on_net)])}"
    else:
        places = _places(view.sight, plan.body.is_box)
        names = [places[face] for face in (fault.faces if fault else view.sight.areas)]
        faces = f"the {_listed(names)} face{'s' * (len(names) > 1)}"
    corner = len(on_net) == 3 and any(set(ring) == set(on_net) for ring in plan.body.solid.corners)
    return _sentence(fault, faces, many=not fault or len(fault.faces) > 1, corner=corner)
