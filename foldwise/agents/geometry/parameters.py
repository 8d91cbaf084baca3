"""The tuned numbers of judging options. Pixels are the picture's, and costs are on the scale of `REJECT`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mismatch:
    floor: float = 0.03  # distance: the least gap to a face's best match that makes a mismatch
    of_best: float = 0.6  # of that best match: added to the gap, since a poor match is an unsure one
    of_usual: float = 0.4  # of the puzzle's usual match: added to the gap, for a rough draughtsman
    foreign_floor: float = 0.07  # distance: the least that makes a face foreign
    foreign_of_usual: float = 4.0  # times the usual match: added to that
    usual_rank: float = 0.6  # of the patterned faces, best first: the usual match, even if a third are foreign
    usual_of_quartile: float = 8  # times the lower quartile: caps the usual match where more are foreign
    noisiest: float = 0.08  # distance: caps it always, or a puzzle in which nothing matches would pass
    sliver: float = 9  # pixels between the outlines: in less, one pattern smears into another
    blurred: float = 12  # pixels: a face this narrow may be twice as far off before it is foreign
    worse_reading: float = 0.35  # misfit beyond the best reading's that amounts to a mismatch
    stretch: float = 0.55  # log stretch beyond the best placement's that amounts to one
    exact: float = 0.005  # distance: only a program's drawing comes within it
    exact_share: float = 0.7  # of the faces: with this many exact, the others are not the draughtsman's slips
    exact_cost: float = 0.08  # cost: a sliver that matches worse proves nothing
    unlikely: float = 0.45  # cost beyond a face's best match, from which even an accepted one does not number it
    surely_foreign: float = 1.4  # cost: below it, a face's own pattern may have been missed by a corner set askew
    slight: float = 1.5  # cost: in a rough drawing, most refutations of an option that fits stay below it
    slight_turn: float = 1.17  # the same for a whole pose, where the right faces show and one is turned at a cost of 2
    loose: float = 0.45  # cost: in a rough drawing, a fit from here up needs every refutation to be firm
    firm: float = 2.5  # cost of a face: hardly any option that fits is refuted so clearly
    smudged: float = 0.015  # distance: from this usual match, wrong faces of other solids than cubes often pass
    better_turn: float = 0.33  # of a loose match's cost: with so little in another turn, the face may be turned
    cramped: float = 24  # pixels between the outlines: then a smaller face proves no fit
    close: float = 0.25  # cost: nor does one that matches worse
    narrow: float = 18  # pixels between the outlines: a smaller face alone does not prove that none of them fits
    narrow_hatched: float = 40  # the same, for fine hatching
    hatched: float = 0.25  # of a face: thin lines that cover more are hatching, even if they all join up
    marked: float = 1.15  # times a face's least cost: a match within it may be its own, under a pencil mark
    unequal: float = 1.1  # ratio of a face's sides, from which a turned pattern need not look like itself
    uneven_seam: float = 0.1  # of a side: a program draws the two sides of one edge more alike than this
    other_solid: float = 1.2  # cost, at least, of a view whose edges are not the solid's
    to_scale: float = 0.4  # misfit: a curved net with more has a rim that is too long or short, and counts as little
    surely_other: float = 3.0  # misfit: below it, such a view counts only where the number of fits checks it
    poor_reading: float = 0.9  # misfit: a figure read this badly neither proves nor disproves anything


@dataclass(frozen=True)
class Details:
    rough: float = 0.04  # distance: with a worse usual match, details are the draughtsman's
    narrowest: float = 15.6  # pixels: a narrower face shows no details
    floor: float = 0.012  # root mean square colour: the least gap to the best match that makes a mismatch
    of_best: float = 0.9  # of that best match: added to the gap
    roughness: float = 4.0  # times its square over the face's contrast: switches details off for inexact drawings
    same: float = 0.002  # distance: closer patterns in one ink are spared the closer look, for speed
    distinct_symbols: float = 0.008  # distance: two coloured symbols of the net that are closer are copies
    distinct_outlines: float = 0.25  # of their contrast: the same for hollow symbols; a ring and a hexagon have 0.35
    distinct_faces: float = 0.025  # distance: the same for any other two patterns
    fringed: float = (
        32  # pixels between the outlines: in less, a screen's coloured fringes set copies of a letter apart
    )
    near_square: float = 0.018  # distance: four sides leave a pattern more room, so another one is further off
    unlike: float = 0.17  # of the face's contrast: what is left unexplained of another pattern
    unlike_of_neatest: float = 10  # times the neatest view's distance: added to that
    strokes: float = 1.6  # times as much is allowed of hairlines, hatching and stipple, which no two drawings share
    grain: float = 1.2  # pixels of a rectified face: a finer difference is the printer's
    faint: float = 0.02  # root mean square colour: added to the contrast, so that noise on a pale face does not count


@dataclass(frozen=True)
class Pasting:
    clearly: float = 0.6  # of the best slanted match: a pasted one within it counts by itself
    rather: float = 0.85  # of the same: within it, a pasted one counts as one of many
    noise: float = 0.004  # distance: it must win by this much more
    many: float = 0.25  # of the faces: with this many pasted, all are
    directed: float = 0.03  # distance: a symbol whose turns differ by more points somewhere
    matched: float = 0.1  # distance: a symbol further from every net face says nothing of which way is up
    upright: float = 72  # degrees: the most that an upright symbol leans, on the top of an isometric view
    least_upright: int = 6  # symbols: fewer may all stand upright by chance
    hint: float = 0.012  # distance: the most that a turn then costs, enough to choose between options otherwise alike


@dataclass(frozen=True)
class Zones:
    edge: float = 0.25  # of the face's height: the depth of "rim" and "seam", and the width of "corner"
    corner: float = 0.35  # of the height: the depth of "corner"
    near: float = 0.45  # of the height: where "near" ends and "far" begins
    telling: float = 0.7  # of the plainest difference that any question sees: this much shows the mismatch in full
    shaded: float = 0.6  # of a half: with more inked, it is shaded; one that is half inked is not
    disputed: float = 1.3  # times as urgent: a question on a face that options turn differently
    touching: float = 1.05  # times the worth: a question on an edge that the pattern touches


@dataclass(frozen=True)
class Seams:
    inset: float = 0.15  # of the face: clear of the outline, and within the first cube of up to five
    ruling: float = 0.18  # of the face: narrower dark lines are the gaps between cubes
    colour: int = 60  # grey levels: a smaller difference is shading
    length: float = 0.2  # of an edge: a shorter stretch is a ruling that was drawn a little off
    same_cube: int = 30  # grey levels: squares of a net that differ by less are of one colour
    other_cube: int = 45  # grey levels: two colours of cubes differ by more
    plain: int = 60  # grey levels: the middle of a square that varies more has a line or a pattern
    white: int = 220  # grey levels, in every channel
    out_of_size: float = 0.12  # of an edge: a box that is further from whole cubes is not glued from them
    cost: float = 0.95  # cost: ranks a net with a broken seam behind those that fit, and refutes nothing


@dataclass(frozen=True)
class Proportions:
    moved: float = 0.07  # of the corners' spread: this far from a camera's, they are bent by 1
    distorted: float = 0.6  # log stretch that no camera explains, for the same
    absurd: float = 3.0  # bend: a placement that needs more is another shape altogether
    exact: float = 0.18  # bend: only a program's drawing comes within it
    neat: float = 0.3  # bend: a neat drawing of a few dozen pixels a face does
    free: float = 0.08  # bend beyond the puzzle's least that reading the corners adds
    floor: float = 0.18  # bend beyond that which makes a mismatch
    of_best: float = 0.7  # of the puzzle's least bend: added to that, for a rough draughtsman
    unproved: float = 0.4  # bend beyond a neat drawing's that costs 1, whatever the other options are like
    undecided: float = 0.8  # cost: the most that this alone comes to
    between_nets: float = 0.17  # of the mean edge: two folded nets differ if a length differs by this much


PROPORTIONS = Proportions()
MISMATCH, DETAILS, PASTING, ZONES, SEAMS = Mismatch(), Details(), Pasting(), Zones(), Seams()
