"""The tuned numbers of reading any solid. A px is a pixel of a tracing, and a size is the root of a figure's area."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CellParameters:
    net_size: float = 240.0  # px: the narrowest tread of a staircase is still several pens wide
    view_size: float = 170.0  # px: the same for a view, which shows fewer faces
    ridge: float = 0.14  # share by which a line is darker than its ground, at least
    ridge_of_pen: float = 0.22  # of the outline's darkness: a paler pen draws paler folds
    dim_ground: float = 0.12  # brightness added to the ground, so that noise in black is no line
    step: float = 0.075  # colour between neighbours a pixel of the picture apart: a gentler change is shading or noise
    dim_step: float = 0.35  # brightness added to the ground's, of which that is a share: dark colours differ less
    crest: float = 0.5  # of the steepest change nearby: a gentler one is its flank
    dark_face: float = 0.42  # brightness: on a darker face, the pen's line may not show
    leak: float = 0.07  # brightness: stretches that differ more are two cells, even with a gap in the line between
    haze: float = 0.4  # of the pen's darkness: what is paler, outside the outline, is the haze of JPEG
    haze_width: float = 4.0  # pixels of the picture that such haze may reach
    lost_tip: int = 14  # px of a sharp corner that may lie beyond the silhouette
    least_area: float = 14.0  # px²: a smaller cell is a gap between strokes
    speck: float = 3.5  # pixels of the picture: so is a cell whose area is less than the square of this
    sliver: float = 0.55  # pixels of the picture: a cell that reaches no further from its lines is noise
    black: float = 0.14  # brightness above the darkest ink's, up to which a cell can hide a line
    palest_black: float = 0.15  # brightness: a figure with no darker ink hides no line
    crooked: float = 2.2  # px that a side may stray from a straight line, beside two fifths of the pen
    blunt: float = 7.0  # px beyond the pen: a shorter side is a blunt corner
    overlap: float = 4.0  # px beyond the pen: cells and lines that share less only touch at a corner
    wobble: float = 0.7  # radians: a sharper bend is a corner, however short its sides
    scatter: float = 0.33  # of what a side may stray: two runs that scatter less about one line are one side
    straight: float = 0.2  # radians: at a gentler bend they may scatter twice as much
    tip: float = 3.0  # blunt corners: how much of a sharp tip the ink may have swallowed
    most_corners: int = 14  # corners: a cell with more is curved, or has a pattern on its edge
    most_cells: int = 90  # cells: a figure with more is a picture, or is all pattern


@dataclass(frozen=True)
class ChordParameters:
    most: int = 120  # rough segments that are followed, the longest first: bounds the work
    longest: float = 90.0  # px: a longer stroke is no dash. Blur runs several together
    fringe: float = 3.5  # px beyond the pen: nor is a broader one
    dashed: float = 0.25  # share of a dashed line that such strokes cover, at least
    most_dashes: int = 600  # strokes: more are stipple
    gap: float = 9.0  # px between dashes, beside two pens
    votes: int = 10  # pixels of ink in line, from which a line is looked for
    shortest: float = 14.0  # px over which they must be spread
    junction: int = 12  # px to one side, for which the line must run on which a fold ends
    inked: tuple[float, float] = (0.35, 0.8)  # share that is ink, at least, of a dashed line and of a whole one
    beside: tuple[float, float] = (0.3, 0.5)  # of that: with more ink on both sides, the line only crosses a pattern


@dataclass(frozen=True)
class SheetParameters:
    slack: float = 3.0  # px by which two sides of one edge may differ, beside half the pen
    stretch: float = 0.14  # share of their length by which they may differ too: draughtsmen are loose
    strain: float = 5.0  # px, root mean square: a folding that needs more does not close. It is also a misfit of 1
    mark: float = -0.25  # price of taking a small cell of another tone for a mark that completes its neighbour
    pattern: float = -0.2  # price of taking cells for one plain polygon, where their borders are unlike folds
    penned: float = 0.6  # of a border: with less on a line, it is only a change of colour
    unseen: float = 0.1  # price of a line that black would hide; four times that if it leaves no fewer corners
    completing: float = 0.35  # price of any other merger that leaves fewer corners than the larger cell had
    level: float = 0.55  # price of one that leaves as many
    spoiling: float = 1.8  # price of one that leaves more
    hole: float = 0.4  # price of taking a cell for paper that the net surrounds
    hole_mouth: float = 0.15  # of its outline: a cell with more on the net's own is no hole
    tabs: float = 0.9  # price of taking low, tapering flaps for glue tabs, over their number
    joined: float = 0.9  # price of taking two flaps for parts of one face
    paper: float = 0.9  # brightness: a darker cell is no hole
    other_tone: float = 0.08  # brightness by which a mark differs from its face
    small: float = 0.45  # of its neighbour's area: a larger cell is seldom a mark
    undrawn: float = 0.5  # price of a fold that is not drawn, where a line runs into a face's side
    plainer: float = 0.15  # price of taking a short side for a blunt corner, or a slight bend for a kink
    kink: float = 0.5  # radians: a sharper corner is not taken for a kink in one side
    short_side: float = 0.25  # of its face's longest: a longer side is no blunt corner
    like_tab: float = 1.7  # times the usual tab's height: on a short side, a tab is a triangle as high as this
    tab_angles: float = 2.8  # radians: the corners at the base of a tab come to less
    tab_height: float = 0.42  # of its base: a taller flap is a face
    flat: float = 0.97  # cosine: a fold that bends less is a line of the pattern
    loose_piece: float = 0.45  # price expected for each piece of a sheet that hangs apart
    unpaired: float = 0.2  # the same, for each side that has no partner of its length
    crowded: float = 0.03  # the same, for each corner beyond three to a vertex, as lines across faces give
    steps: int = 5000  # round the rim of one sheet: bounds the work
    moves: int = 10  # cheapest changes that are tried on each sheet
    hopeless: float = 0.5  # price still expected, at best, above which a search that makes no progress ends
    patience: int = 5  # sheets that are changed with no progress before that
    sheets: int = 45  # sheets that are changed: bounds the work
    rival: float = 0.3  # price above the first sheet that closes, within which others are kept
    guessed: float = 0.25  # misfit for each unit of price
    open_misfit: tuple[float, float] = (0.6, 1.1)  # of a sheet that does not close: if that is plain, and if it is not
    most_readings: int = 3  # bounds the matching
    most_cells: int = 32  # cells: more are ruling or pattern, which this search cannot clear away
    largest_cell: float = 0.55  # of the figure: no face is over half of a solid
    polygonal: float = 0.7  # of the figure, in cells with straight sides: a usual net has 0.84 or more
    most_amiss: float = 4.5  # price expected as it is drawn: no usual net that closed began above 3.7
    most_faces: int = 24  # faces: bounds the work
    most_rings: int = 3  # rings of faces that touch, each with a cut in it: more are a grid or a pattern
    other_cut: float = 1.0  # price expected of cutting a figure along other lines, once one way has failed


@dataclass(frozen=True)
class WorkParameters:
    """What the parts of a search for a closing sheet count for. Tracing one new cell is 1."""

    cut: float = 20  # cutting a figure into cells
    own_cell: float = 1.2  # each of those, which is also grouped with its neighbours
    tracing: float = 180_000  # px²: in a larger one, as of a thin and sprawling figure, those two cost more
    sheet: float = 0.25  # finding what is amiss with one sheet
    gluing: float = 0.007  # times the cube of its faces: folding a sheet whose sides pair
    most_glued: float = 200  # of that, in one search: four sheets of twenty faces


@dataclass(frozen=True)
class SightParameters:
    directions: int = 240  # from which a solid is tried: no view is more than 9° from one
    turns: int = 48  # in the picture's plane, for each
    outlines: int = 500  # poses with the closest outlines, whose lines are then compared
    refined: int = 24  # poses with the closest lines, whose cameras are then aimed
    snapped: int = 8  # the best of those, whose corners are then moved one by one
    same_guess: float = 22.0  # px: first guesses whose corners lie closer would end in the same pose
    crooked: float = 1.8  # px by which a traced line may stray from a straight one
    slant: float = 0.28  # sine: a line this far from a direction still runs that way
    far: float = 14.0  # px: a line that is further off counts as this far
    in_black: float = 2.0  # px at which a first guess has its line, where black would hide it
    fuller: float = 2.0  # px added to a first guess's distance, before that is divided by its length of edges
    reaches: tuple[float, ...] = (12, 10, 6, 4)  # px within which each round of aiming looks for a line
    corner_reaches: tuple[float, ...] = (8, 3)  # the same, for moving corners
    nearer: float = 0.25  # px of distance that each px aside costs, so that the nearer of two lines wins
    found: float = 2.6  # px: a search that ends further from a line has found none
    damping: float = 0.03  # samples: holds what the visible edges leave free of a camera
    flatness: float = 600.0  # px² for the square of a camera's nearness: keeps perspective from explaining a rough hand
    spring: float = 0.12  # samples: holds a corner that no line places
    on_line: float = 2.5  # px from a line, beside half the pen, within which an edge is drawn
    near_line: float = 2.0  # px more, before the corners have moved
    unseen: float = 0.05  # of a missing edge: what one counts that black would hide
    missing: float = 0.1  # share of the edges that is not drawn, for a misfit of 1
    stray: float = 0.12  # share of the lines that no edge explains, for a misfit of 1, if the net has no pattern
    stray_on_patterns: float = 1.5  # the same, if it has one
    off_outline: float = 0.12  # share of the outline that no edge explains, for a misfit of 1
    moved: float = 8.0  # px, root mean square, between drawn corners and a camera's, for a misfit of 1
    distorted: float = 0.6  # log stretch that no camera explains, for a misfit of 1
    speck: float = 150.0  # px²: a smaller face does not make two pictures differ
    same_view: float = 5.0  # px: sights whose faces lie closer are one
    rival: float = 0.3  # misfit: sights this close to the best are kept
    most_readings: int = 3  # bounds the matching
    sliver: float = 2.5  # px beyond the pen: a narrower face is hidden by its own outline
    most_patches: int = 9  # faces of a view that are compared, the largest first: there are no more names for places
    unlike: float = 1.1  # misfit from which a view is of another solid
    unlike_of_best: float = 1.5  # times the puzzle's best misfit: added to that, for a rough draughtsman
    hopeless: float = 4.0  # misfit from which it is of another solid, whoever drew it
    mirror_image: float = 0.7  # misfit, of lines and proportions, up to which a view is of the mirror image
    bold_side: float = 14.0  # px: a cell with a shorter side may have been given a corner too many
    bold_bend: float = 0.35  # radians: so may one with a gentler bend


@dataclass(frozen=True)
class RollParameters:
    sliver: float = 0.015  # of the largest cell: a smaller one is no part of the net
    off_circle: float = 0.03  # of its radius: by which a circle may be out of round
    ragged: float = 0.8  # px more, for the tracing
    sided: float = 0.6  # of its distance from a circle: a cell that is so much nearer a polygon has corners
    least_arc: float = 0.15  # of a sector's outline
    unequal: float = 0.2  # log of a ratio: circles that differ more are meant to
    misfit: float = 0.2  # of such a net that is drawn to scale
    slack: float = 0.5  # log of the ratio between a rim and its side, at which a net is wholly out of scale
    out_of_scale: float = 0.6  # misfit that it then gains
    bent: float = 0.25  # of a view's misfit in proportions: what counts, since these too are seldom to scale


CHORDS, WORK = ChordParameters(), WorkParameters()
CELLS, SHEETS, SIGHTS, ROLLS = CellParameters(), SheetParameters(), SightParameters(), RollParameters()
