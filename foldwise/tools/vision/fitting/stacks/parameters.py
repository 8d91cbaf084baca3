"""The tuned numbers of the stack reader. Lengths are in cube edges unless they are said to be pixels."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LineParameters:
    side: int = 330  # pixels that a figure is resampled to, so that small and large prints are read alike
    most_zoom: float = 5  # beyond this a picture has no detail left to enlarge
    border: int = 8  # pixels of paper put round it, for lines that lie on the picture's edge
    glow: float = 60  # grey levels added before the logarithm, which makes a seam between dark faces count
    hue: float = 0.45  # of a colour's distance from grey that is kept; JPEG smears colour far more than light
    blur: tuple[float, float] = (0.7, 0.28)  # the least, in pixels after resampling and before it
    least_black: int = 400  # pixels; less of solid ink is an arrow's head or a blot, and no black face
    bars: tuple[float, ...] = (0.2, 0.5, 0.08)  # of the strong edges, tried in turn: usual, over a grid, for pale seams
    retraced: float = 0.005  # of the edges; a bar that gains or loses fewer has found the same lines again
    faint: float = 1.2  # times the bold edges; a figure with more of the usual ones has faint lines too
    speck: int = 9  # pixels; an edge that is no larger is a dot of the paper, or noise
    widest_pen: int = 14  # pixels; a dark band that is wider is a face
    outlined: float = 0.3  # of the edges; if fewer have a twin across a stroke, the faces have no outline
    aligned: float = 0.4  # radians that a line may turn from an axis


@dataclass(frozen=True)
class SeedParameters:
    least_area: float = 30  # pixels; smaller rooms are specks or the insides of letters
    full: float = 0.86  # of its four-sided hull that a face fills, leaving room for blunt corners
    parallel: float = 0.3  # of a side, by which the opposite side may differ, in perspective or by hand
    alike: float = 0.16  # of a side, by which the same edge of two faces may differ
    shortest: float = 0.2  # of the longest axis; the shallowest oblique drawings have a depth of a third
    third: float = 0.08  # of the ink; a figure with less that runs a third way is flat
    guess_drawn: float = 0.77  # of its edges, that a cube must have whose depth is guessed; true ones have 0.84
    guess_faces: float = 0.07  # of the ink's hull, that its like faces must fill; in a stack they fill 0.12 or more
    board: tuple[int, float, float] = (25, 0.06, 0.15)  # faces; with under this share askew by so many radians, a grid
    tries: int = 3  # first cubes of different shape that are grown


@dataclass(frozen=True)
class FitParameters:
    slack: float = 0.075  # how far ink may lie from its line
    thin: float = 0.36  # of the narrowest face's width; the slack stays below this, or its two sides would be confused
    spacing: float = 0.08  # between the points that stand for the ink
    least_gain: float = 0.16  # of line that a cube must explain to be believed
    strict: float = 3.0  # cost of a missing line against the worth of an explained one, while sure cubes are added
    lenient: float = 0.8  # the same at the end, when a line may have been lost in print
    most_cubes: int = 130  # in view; bounds the work
    patience: int = 5000  # squared cubes, in fits that were far off; then no other is tried
    rounds: int = 40  # of adding cubes and fitting the camera again
    creep_rounds: int = 22  # after which a rough fit, or one of oblong boxes, that still leaves much is given up
    guess_rounds: int = 12  # the same for any fit from a cube whose depth was guessed
    creep_loose: float = 0.4  # of the ink; that much
    idle: tuple[int, float] = (7, 0.96)  # rounds, after which any fit that leaves so much of the ink is given up
    endless: tuple[int, int] = (16, 120)  # with the first count of cubes, it ends if all the ink would take the second
    mesh_loose: float = 0.7  # of the ink; any fit that leaves so much is then given up
    oblong: float = 0.6  # second longest axis over the longest; a cube has 0.7 or more
    bend: float = 6.0  # stiffness, in points of ink, against perspective
    drift: float = 7.0  # the same against a corner's own stray
    rough: float = 2.2  # times the slack, for a second try at a drawing that is out of true
    supple: float = 0.7  # the stiffness against strays in that try
    tie: float = 0.2  # of line; readings that differ by less are both possible
    faint: float = 0.45  # of line; a cube that shows less, and keeps the rest from standing, may be a blot
    half_seen: float = 2.2  # of line; a cube that shows less of its own could be another cube
    gap: float = 0.4  # of a face; so much of a gap between cubes, if a cube fits it line for line, is that cube
    chink: float = 0.06  # the side of a square; a blank gap that is larger may as well be a blank face
    paper: int = 14  # levels within which a gap has the colour of the paper
    shade: int = 18  # levels within which the faces of one direction agree, and from which two directions differ
    slide: float = 3  # times the slack; a step in depth that shows as less may have been missed
    most_pieces: int = 6  # whose pairs are slid together
    most_slides: int = 40  # tried at a time, to make a stack stand; bounds the work
    most_readings: int = 12


@dataclass(frozen=True)
class ProofParameters:
    missing: float = 0.3  # of line that one cube may lack, at a misfit of 1
    stray: float = 0.3  # length of a stroke that joins two lines and is no edge, at a misfit of 1
    promising: float = 0.6  # of all lines; with fewer missing or stray, the drawing may only be out of true
    nearly: float = 0.08  # of all lines; with fewer missing or stray, no other first cube would do better
    partial: float = 0.9  # misfit of a reading that leaves faint lines out, as a watermark's
    hopeless: float = 0.3  # of all lines; a drawing with more missing or stray is no stack
    unnoticed: float = 0.13  # of a face; a cube that shows less is lost under the pen
    arrow: float = 0.38  # the shortest, with its head
    reach: float = 2.5  # the furthest that its tip lies from the stack
    swell: float = 1.5  # times the ink across its shaft, that lies across its head
    head: tuple[float, float] = (0.6, 0.26)  # the greatest length and half width of an arrow's head
    square: float = 0.09  # radians from level within which a face is drawn head on
    ruled: float = 2.5  # of line on the floor's lattice, outside the stack, that makes a floor grid
    ruling: tuple[float, int] = (0.5, 3)  # the length of a line of such a grid, and how many of them it has
    most_arrows: int = 3  # one for each of the usual views
    aimed: float = 0.3  # radians within which an arrow runs along an axis


@dataclass(frozen=True)
class SliverParameters:
    largest: float = 0.8  # of a face; a cube that shows more is told by its lines
    least: float = 0.03  # the side of a square of pixels; fewer that differ are noise
    odds: float = 1.15  # pixels that a change must mend for each that it spoils
    levels: int = 24  # by which a pixel may differ, for JPEG and a scan's grain
    pale: float = 0.15  # of the lines' length, that is paler than the colour that they are painted in
    reaches: tuple[int, ...] = (1, 2, 3, 5)  # pixels that the drawing may be out of true, tried in turn
    astray: float = 0.15  # pixels for each pixel of line; a wider reach that excuses fewer is not needed
    rounds: int = 3  # of changing one cube
    most_tries: int = 6  # cells in a round; bounds the work
    most_spots: int = 1500  # pixels at fault that choose those cells; likewise
    most_sights: int = 3  # that are looked at closely; likewise


@dataclass(frozen=True)
class CaptionParameters:
    window: tuple[float, float] = (6, 2.5)  # to the side of an arrow's tail, and above and below it, that is searched
    reach: float = 1.3  # from the tail; a caption may be set clear of the stack's lowest corner
    lowest: float = 0.13  # the height of a small letter; a dot of the paper is lower
    tallest: float = 0.95  # of a character; an option's squares are taller
    clear: float = 0.12  # the width that is erased along the lines of the cubes and the arrow
    head: float = 0.75  # of the largest head, that is erased
    faintest: int = 50  # levels from the paper; less is a watermark or noise
    stroke: float = 0.4  # of the strongest ink; a floor grid is paler
    space: float = 0.3  # the widest between its words
    word: float = 1.3  # width over height; a single character is narrower
    spelling: float = 0.74  # share of letters that must agree with a side's name; three of four do
    most_lines: int = 3  # that are read; bounds the work


LINES, SEEDS, FIT, PROOF = LineParameters(), SeedParameters(), FitParameters(), ProofParameters()
SLIVERS, CAPTION = SliverParameters(), CaptionParameters()
