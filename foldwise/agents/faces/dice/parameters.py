"""The tuned numbers of reading dice. Costs of names are in nats, and other costs on the scale of `REJECT`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Names:
    side: tuple[int, int] = (56, 150)  # least and most pixels across a face that is straightened for reading
    askew: float = 0.12  # share of a side by which a face must differ from an upright square to be straightened too
    unlisted: float = 5.0  # cost of a name that is not among the labels that the question states
    stray: float = 3.0  # cost of a name that is none of 1 to 6 or A to F, where most faces have one of those
    other_way: float = 6.0  # most cost of reading a face as it stands where the others slant, or the reverse
    ground: int = 60  # of 255: a pixel this near the face's colour is bare
    pane: float = 0.08  # of a face: a smaller bare patch lies beyond a rounded corner
    lean: float = 1.25  # radians from the page's upright, within which slanted print counts as standing
    hue: float = 0.25  # of the strongest channel: colours that differ more are two, however they are shaded
    good: float = 0.5  # cost up to which a face need not be read the other way too
    poor: float = 4.5  # cost from which a name is only a guess, however few its rivals
    shears: tuple[float, ...] = (
        -0.3,
        -0.2,
        -0.1,
        0,
        0.1,
        0.2,
        0.3,
    )  # tried on print that was slanted by eye
    narrowest: float = 0.8  # width over height to which such print is widened
    evened: float = 1.0  # cost of a name that is read only then
    struck: tuple[float, float] = (1.0, 1.25)  # cost, and times the usual size: beyond both, a stroke joins the print
    blotted: int = 2  # faces that one blot reaches; with more that are no names, the die bears patterns
    loose_views: int = 2  # with under two names read; more leave thousands of dice, and a guess among them is idle
    dot: float = 0.36  # of a question mark's height: its dot is lower


@dataclass(frozen=True)
class Likeness:
    matched: float = 0.1  # distance: a face with no closer match is a new one, and says nothing about the drawing
    usual_rank: float = 0.7  # of the other faces, best first: the usual match
    noisiest: float = 0.04  # distance: caps it, or a puzzle in which nothing matches would pass
    floor: float = 0.035  # distance: the least gap to a face's best match that makes a mismatch
    of_best: float = 0.8  # of that best match: added to the gap
    foreign: float = 0.028  # distance: the least that makes two faces unlike
    foreign_of_usual: float = 3.0  # times the usual match: added to that
    blurred: float = 14.0  # pixels: a face this narrow may be twice as far off
    pasted: float = 0.5  # of the distance when slanted: a symbol that is closer as it stands was pasted on
    many_pasted: float = 0.2  # of the faces: fewer that look pasted do so by chance
    redrawn: float = 2.2  # times as far off, a bare symbol may be from its face
    off_centre: float = 0.1  # of a face: pips lie round its middle, and other dots are a pattern
    rivalled: float = 0.6  # of that gap: two faces so far behind the better one's best match are not surely alike
    exact: float = 0.005  # distance: closer faces are spared the closer look
    unlike: float = 0.17  # of their contrast, plus the usual match: what that leaves of a drop against a circle
    blank: float = 0.9  # of its light: a plain face with this much of every colour is white
    shade: float = 0.04  # colour: a view whose faces differ more in light is shaded
    per_new_face: float = 0.1  # cost: of two views that fit, the one that shows more of what is known is likelier
    kept: int = 96  # ways to join the views so far; bounds the work


NAMES, LIKENESS = Names(), Likeness()
