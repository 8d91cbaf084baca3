"""The tuned numbers of the fitting, each with its unit and what it guards.

A px is a pixel of a tracing. Darkness runs from 0 to 1, and support is that of `Tracing.support`. Misfit is that of a
`Reading`. A pull is the support that a corner forfeits for each px² that it moves.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class TracingParameters:
    size: float = 120.0  # px: figures get the area of a square with this side, so that tolerances can be in px
    averaged_below: float = 0.7  # scale: averaging is slow, and above this no line is lost without it
    dark_pen: float = 0.5  # darkness: a paler outline may have folds that show only in colour
    lost_pen: float = 1.0  # px: the width given to an outline that cannot be told from a dark ground
    pen_contrast: float = 0.04  # darkness: an outline that stands out less from its face is noise
    pen_prominence: float = 0.12  # share of the outline's darkness: the same, beside a dark face
    line_blur: float = 0.55  # pens: joins the two flanks of a line
    faintest_slope: float = 0.0023  # darkness a px: keeps the paper's grain from passing for a line
    faint_line: float = 0.15  # share of the outline's slope that gets half support: faint figures have faint folds
    solid_ink: float = 0.9  # share of the pen's darkness from which ink can hide an edge
    palest_solid: float = 0.6  # darkness: grey faces hide nothing
    solid_support: float = 0.55  # support: an edge between black faces cannot be seen, and is no evidence against one
    inked: float = 0.6  # share of the pen's darkness from which a point lies on a line
    whole_line: float = 0.9  # share inked: such a line is just where a program drew it, and needs no search
    dash_reach: float = 2.5  # px beyond the pen, where the ground of a dash is measured
    dash_contrast: float = 0.06  # darkness: a fainter ridge is noise
    dash_strength: float = 0.55  # share of the strong ridges' darkness that parts dashes from gaps
    least_dashes: float = 0.25  # share of a line: with less ink it is only crossed by patterns
    least_gaps: float = 0.12  # share of a line: with less paper it is whole
    straight: float = 0.3  # radians: the outline cannot place a corner that bends less


@dataclass(frozen=True)
class DetectionParameters:
    readable: float = 1.3  # misfit: a worse reading is dropped
    unread: float = 1.5  # misfit of a figure with no reading, a little worse than any that is kept
    clear: float = 0.45  # misfit up to which no rarer model is worth trying
    maybe_box: float = 0.25  # misfit from which a cube may be a ruled box that is nearly one
    doubtful: float = 0.6  # misfit from which a sheet is searched for glue tabs, which is slow
    unusual: float = 0.2  # misfit charged for reading a sheet as anything but a plain net
    rival: float = 0.3  # misfit: readings this close to the best are kept for the match to choose from
    most_readings: int = 3  # readings: bounds the matching
    same_face: float = 0.12  # sides of a face: readings whose faces lie closer are one
    view_solidity: float = 0.6  # share of its hull: a figure that fills less shows no convex solid
    box_fill: tuple[float, float] = (0.95, 0.995)  # share of its box that a frame or a card fills; and nothing else
    block_fill: float = 0.92  # the same, of the box that is turned to fit it; eight squares of nine fill less
    rounded: int = 8  # corners of a rectangle that is a key or a button, and no net of a tetrahedron
    squares_fill: float = 0.75  # of that turned box: a convex figure that fills less is made of no squares
    lopsided: float = 0.035  # of an outline's size, that a half turn moves it: the flattest pyramid's net has 0.06
    # Of its hull, or times that, which a quadrilateral around it adds: a pyramid's bent strip adds only twice that.
    six_sided: tuple[float, float] = (0.05, 4)
    evident: float = 0.68  # misfit below which a figure is a sheet though nothing else says so: photographs have more
    evident_net: float = 1.0  # the same, for the notched outline of a net that folds, which seldom comes by chance
    upright: float = 0.1  # sine of the angle within which a side runs across or down
    corner_depth: float = 3.5  # px: a shallower bend in an outline is a wobble
    most_corners: int = 26  # corners: an outline with more is no neatly drawn sheet
    ragged_corners: int = 36  # corners: nets of many faces, or with glue tabs, have up to about 25
    bulge: float = 0.6  # px off the chord between its third neighbours: a point of an outline with less is on a side
    least_straight: float = 0.15  # of an outline: even a rough net has a quarter of its points on sides
    usual_straight: float = 0.5  # the same: with less, and no paper around it, it is a patch of a photograph
    curve_bend: float = 0.7  # radians: a gentler bend before a short side is part of a curve
    curve_side: float = 25.0  # px: such a short side
    flat_spread: float = 0.03  # darkness: an arrow or a badge varies less, having no line on it
    flat_lightness: float = 0.8  # of white: a lighter patch is a blank figure


@dataclass(frozen=True)
class NetParameters:
    widest_gap: float = 0.22  # sine between outlines' signatures: one that differs more is not fitted
    widest_convex_gap: float = 0.075  # the same, for convex outlines, which are much alike: a worn net has 0.06
    gap_lead: float = 0.05  # the same sine: a guess so far behind the best, or one that fitted, is not fitted
    guesses: int = 4  # nets of each kind: bounds the work
    fits: int = 6  # nets of each tier of kinds: bounds the work
    same_folds: float = 3.0  # px: a symmetric net matches in several turns that are all one reading
    outline_tolerance: float = 4.5  # px between outlines for a misfit of 1: about a tenth of a cube's edge
    exact: float = 0.15  # misfit up to which a net was drawn by a program, and needs no search
    rigid: float = 0.35  # weight of the gap to equal faces, beside the gap once each corner has moved by itself
    freedom: float = 0.15  # misfit for each free length, so that a roughly drawn cube stays a cube
    squash: float = 0.3  # misfit for each unit of squash, so that the true proportions win a tie
    most_squash: float = 0.35  # squash that a photograph or a resized picture can explain
    excess_squash: float = 5.0  # misfit for each unit beyond that
    close: float = 1.5  # px: with no point further off, a tighter slack would weigh them all the same
    rounds: tuple[tuple[float, float], ...] = ((8, 15), (4, 14), (3, 7), (2, 4.5))  # px: slack, and too far to mend
    astray: float = 0.1  # of an outline: with more that far off in a round, the fit is given up
    shape_stiffness: float = 30.0  # px² for each squared log of a length: steadies lengths that the outline hides
    longest_step: float = 0.4  # log of a length, in one round: keeps a poor guess from running away
    rough: float = 0.5  # misfit of an outline from which its corners are snapped from further off, which is slow
    corner_stiffness: float = 0.3  # points of outline: keeps a corner from sliding along a straight run
    full_fold: float = 0.5  # support from which a fold counts as drawn, as a dashed one is
    sure_fold: float = 0.8  # support from which a fold is not slid in search of its line
    dotted: int = 5  # dots along a fold, from which it counts as drawn and in place
    fold_pull: float = 0.003  # pull: keeps a fold from sliding onto a pattern
    notched_folds: float = 0.7  # misfit for missing every fold, where notches already tell of a net
    convex_folds: float = 2.5  # the same, for a plain triangle or parallelogram
    decisive_folds: float = 4.0  # the same, where a frame, a mottled patch or any sheet with tabs would fit as well


@dataclass(frozen=True)
class GridParameters:
    aligned: float = 0.8  # cosine of four times an angle: sides within 9° vote for the same axes
    oblong: float = 1.43  # ratio of a cell's sides, beyond which it is no square
    ragged: float = 0.3  # share of a cell that is wrongly bare or covered, for a misfit of 1
    square_folds: float = 1.2  # misfit for missing every line between squares
    ruling_width: float = 0.04  # cells: an outline this close to a ruling runs along it
    least_flap: float = 0.04  # share of a cell: less is the pen of its neighbour
    least_hinge: float = 0.2  # share of a border: with less paper across it, two cells are cut apart
    whole_face: float = 0.88  # share of a cell that a face covers at least
    widest_tab: float = 0.62  # share of a cell that tabs cover at most, so that a seventh square is none
    slab: float = 0.35  # share of a cell: paper that runs its full width for longer is no tab
    ruled_oblong: float = 1.12  # ratio of a cell's sides, beyond which it is no unit square of a box
    off_ruling: float = 0.05  # cells: an outline further from a grid, on average, does not keep to it
    ruled_astray: float = 5.0  # misfit for each cell of that distance
    unruled: float = 0.2  # share of the lines between squares: with more missing, the sheet is not ruled
    tabbed: float = 0.1  # misfit charged for leaving part of the sheet unexplained
    stub: float = 8  # pixels of a line that are looked for beyond the squares: the tracing's margin holds no more
    stub_inked: float = 0.7  # share of those pixels: a line that overshoots its corner has fewer


@dataclass(frozen=True)
class PaneParameters:
    bare: float = 0.8  # of the sheet's usual brightness: anything darker is a line or a pattern
    dash_gap: int = 2  # pixels by which lines are thickened on each side
    speck: float = 40  # square pixels: a smaller pane is a gap between strokes
    crooked: float = 3.0  # pixels that a pane's side may stray from a straight line
    filled: float = 0.9  # of its polygon: a pane with less is two faces, or has a pattern on its edge
    uncovered: float = 0.12  # share by which the panes' area may differ from the figure's
    joined: float = 0.4  # of a side's length: how far apart the ends of two sides of one fold may be, together
    shapes: int = 25  # values tried for each of the solid's proportions


@dataclass(frozen=True)
class ViewParameters:
    outline_tolerance: float = 4.0  # px between outlines for a misfit of 1
    widest_silhouette: float = 1.1  # of the hull: a polygon around it that is larger ends 18 px or more from it
    shortest_side: float = 6.0  # px: a shorter side of a silhouette is a blunt corner
    hidden_slack: float = 1.0  # px: a silhouette that fits so much worse without a corner hides none
    hidden_corner: float = 0.3  # px of gap charged for corners that hide in straight sides
    camera_tolerance: float = 14.0  # px from where a camera puts a corner, for a misfit of 1: draughtsmen are loose
    loosest: float = 28.0  # px from a camera's silhouette, beyond which no crease is sought
    loosest_hidden: float = 8.4  # the same, with two corners hidden, since then much fits by chance
    flatness: float = 0.002  # price of perspective beside squared sizes: keeps it from explaining a rough drawing
    exact: float = 0.6  # px: a silhouette this close to a camera's was drawn by a program
    bare_line: float = 0.25  # share inked: an exact box with no such edge at the back could face either way
    telling_corners: int = 6  # corners: some camera fits any silhouette with fewer
    plain: float = 0.25  # misfit below which a telling silhouette is not tried with just two faces
    reach: float = 11.0  # px from the camera's place, within which an inner corner is sought
    exact_reach: float = 4.4  # the same, for an exact silhouette
    loose_reach: float = 26.0  # the same, where the silhouette is not telling and so hides the perspective
    apex_reach: float = 42.0  # px from the middle of a flat silhouette, within which its apex is sought
    upright: float = 0.15  # log stretch: forgiven a pyramid whose apex is up, and charged to one whose apex is down
    hidden_reach: float = 6.0  # px, for the corner at the back, whose dashes are easily lost among patterns
    pull: float = 1.2e-3  # pull: keeps a corner off nearby patterns
    loose_pull: float = 4e-4  # the same, where the silhouette is not telling
    exact_pull: float = 6e-3  # added for an exact silhouette, whose inner corners are where they belong
    full_crease: float = 0.6  # support from which a crease counts as drawn
    no_crease: float = 0.12  # support below which there is no inner corner
    worst_crease: float = 0.6  # misfit for missing any one crease, beside 1 for missing them all
    few_creases: float = 0.1  # misfit over their number: fewer faces have less to get wrong, so more win a tie
    narrowest: float = 3.0  # px beyond the pen: a narrower face only borrows the outline for its crease
    narrowest_plain: float = 7.0  # the same, with no inner corner to vouch for it
    rounded_fill: float = 0.92  # of its hexagon, that a die with rounded corners fills; a disc fills 0.91
    pane_line: float = 0.15  # darkness beyond what is near it, from which a pixel is on a line between such panes
    least_turn: float = 0.2  # sine of the least angle between two of such a die's sides
    rounded: float = 0.15  # misfit charged for reading it so
    undented: float = 0.985  # share of its hull: a figure that fills more is not searched for dents
    dent: float = 2.0  # px from the hull, from which the outline may have leaked through a gap
    dented: float = 0.15  # share of the outline that must lie so deep before the hull is tried
    bridge: float = 0.15  # misfit charged for taking the hull
    undrawn_bridge: float = 1.5  # misfit for a side of the hull that is not drawn, as across a net's notch
    dashed_edge: float = 0.2  # support that each hidden edge has, if they are drawn
    fewest_dashes: int = 4  # dashes: fewer are patterns that cross the edge


@dataclass(frozen=True)
class StepParameters:
    on_line: float = 0.22  # cells from the middle of a line, within which a probe is inked
    off_line: float = 0.38  # cells, from which it is bare: the middle of a lattice edge is 0.43 from any other
    slip: float = 0.32  # cells to look aside: a small drawing has its lines rounded to whole pixels
    slip_price: float = 0.25  # cells of gap for each cell aside, so that the nearer line wins
    zoom: float = 0.015  # share by which the outline may misjudge the size of a cell
    jitter: float = 0.14  # cells that resampling moves a line; rounding in the picture adds one of its pixels
    tightest: float = 0.3  # cells: a line this close always matches
    loosest: float = 0.43  # cells: half way to the lattice's nearest parallel, which must never match
    near_miss: float = 2.0  # times `REJECT`: a worse match is not worth nudging
    warped_near_miss: float = 5.0  # the same, in perspective
    nudge_reach: float = 0.7  # cells: a nudge stops short of the neighbouring line
    speck: int = 6  # pixels: so much stray ink is noise
    unrelated: float = 0.3  # share of lines unexplained, from which no one difference is worth naming
    blemish: float = 0.06  # share of lines unexplained, up to which the closest solid is worth a guess
    most_stretch: float = 2.0  # ratio: keeps a flat view from being stretched into another
    smallest_cell: float = 1.5  # pixels of the picture, below which an error of one cell need not show
    broadest_pen: float = 1.3  # cells: a broader pen can hide a line under its neighbour


TRACING = TracingParameters()
DETECTIONS = DetectionParameters()
NETS = NetParameters()
GRIDS = GridParameters()
PANES = PaneParameters()
VIEWS = ViewParameters()
STEPS = StepParameters()
