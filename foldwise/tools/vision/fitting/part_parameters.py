"""The tuned numbers by which figures are chosen and given their parts. Areas are shares of the area named."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class PartParameters:
    good: float = 0.55  # misfit at which no other search is tried
    barely: float = 0.85  # misfit: the cells of a chart may come as near to a net
    sure_view: float = 0.825  # misfit below which a view shows that the options are views
    strip: float = 0.25  # misfit charged to a view that is a good net too, as a strip of triangles is
    other_solid: float = 0.4  # misfit above the best net's, within which another solid is considered
    no_outline: float = 0.6  # misfit of a polygon that is no net
    clear: float = 1.1  # misfit below which a figure adds to its scene's merit
    doubt: float = 0.5  # merit that a doubt costs
    wholeness: float = 1.2  # misfit forgiven per unit of log area; a whole figure should beat its part
    most_figures: int = 24  # fitted from one search; bounds the work
    text: float = 0.02  # of the largest figure; text is smaller
    peer: float = 0.3  # of the largest of its kind; labels and logos are smaller
    view: float = 0.1  # of a net; anything smaller is not its solid
    unread: float = 0.2  # of its area, that an unread figure counts for against a read one
    hiding: float = 1.5  # times a search's largest figure; an earlier find so large may be the paper's ruling
    alone: float = 0.25  # of its picture; a convex figure so large is not searched for a net again
    same_box: int = 2  # pixels by which another threshold moves a figure's box
    same_outline: tuple[float, float] = (1.5, 0.012)  # the same for its outline, in pixels or in sizes
    same_length: float = 0.03  # the same for its outline's length, as a share
    overlap: tuple[float, float] = (0.8, 0.3)  # a figure shrunk to this, with this share inside another, is on it
    small_solid: float = 0.06  # of the largest net; a solid of many faces is drawn far smaller than its net
    sprawling: float = 0.75  # of its hull; a figure that fills less is a sheet rather than a solid
    like_sheet: float = 0.03  # of its hull; so is one that fills no more than this beyond a net that closes
    compact: float = 0.87  # of its hull; a figure that fills more is a solid, even if it is as large as a net
    like_area: float = 0.55  # of a net; that large
    unclosed: int = 3  # figures that may fail to close before the rest are not tried; bounds the work
    free_searches: int = 3  # searches whose figures are also folded with no catalogue; bounds the work
    free_merit: float = 0.82  # of 1; a scene that was folded with no catalogue and reads this well ends the search
    even_cube: float = 0.3  # misfit of the neatest net, from which its faces may be unequal by design
    unequal: float = 1.4  # longest edge over shortest; such a cuboid is no roughly drawn cube
    nearly_equal: float = 1.18  # largest faces over smallest; from here on it is not surely a cube
    like_option: float = 1.9  # times larger or smaller; an unread figure within this keeps its label
    like_ink: tuple[float, float] = (0.62, 1.6)  # of an option's sides; other ink of that size raises a doubt
    card: float = 2.3  # the same, for ink in their row, which may be the card of one
    crease: float = 0.3  # of an option's width, that a crease through it may take up
    low_strip: float = 0.27  # of an option's height; a strip of squares among nets has a third
    place: float = 0.15  # of an option's sides, by which one more may jut out of the next place in the row
    remnant: float = 0.4  # of an option's sides; ink there that spans less is a number or an arrow
    merged: float = 1.6  # of a sheet's area; a larger outline that is no net may be two sheets
    qr_changes: int = 3  # between dark and light along a row: a code has about ten, and looking for one is slow
    dwarfing: float = 1.5  # times the given solid's width; a larger drawing rivals it wherever it stands
    qr_paper: float = 0.75  # of a blot's box: a code is about half dark, and a line drawing is lighter
    qr_code: tuple[float, int] = (1.8, 360)  # blot sizes searched for one, and the pixels that they are scaled to
    uneven: float = 1.8  # times another step between options, that may hide one
    set_apart: float = 1.5  # times the widest gap between options, by which a given net stands off from them
    same_pose: float = 0.05  # share by which the widths, heights and sizes of views from one camera differ
    fewest_options: int = 3  # so many are a puzzle, if what stands apart from them is drawn otherwise
    usual_options: int = 4  # so many are a whole puzzle, whatever stands above them
    far: int = 3  # option sizes between just two, that may hide one


@dataclass(frozen=True)
class StyleParameters:
    """Pixels are those of a tracing, in which a figure has the area of a square of 120."""

    fold: tuple[float, int] = (0.25, 48)  # of a figure's size, that a fold must run in; and the directions tried
    margin: float = 3  # px from the outline's ink; a line that stays nearer is the outline itself
    drawn: float = 0.78  # support along a line: a fold has about 0.85, and a chord through a smiley or a word less
    batches: int = 4  # parts in which the places on an outline are tried; bounds the usual work
    dark_pen: int = 110  # darkness, of 255; paler outlines vary too much to be compared
    faint_pen: float = 0.7  # of the others' darkness; a paler outline is only the edge of a fill
    colour_steps: int = 6  # cells along each side of the colour cube
    trace: float = 0.003  # of a figure; less of a colour is only the blend at a line's edge
    own_colours: float = 0.5  # of a figure; a wrong option's foreign face is less
    upright: float = 0.75  # mean cosine of four times the outline's direction: 0.9 in a table, 0.6 in an oblique cube
    rules: tuple[tuple[int, int], ...] = ((1, 35), (21, 1))  # px; a longer stroke, across or down, is no part of a word
    faintest: int = 50  # of 255; a weaker step in darkness is no edge of a mark
    letter_gap: int = 2  # px; marks up to twice so far apart are one blot
    word_height: tuple[int, int] = (5, 18)  # px; lower blots are dashes, and higher ones symbols
    word_shape: float = 1.25  # width over height; two digits are wider than this, and one symbol is not
    words: int = 3  # a table has at least so many
    wordier: float = 2  # times as many as the puzzle's figures have


class Limit(NamedTuple):
    brief: float
    """For a page with no sign of a puzzle."""
    alone: float
    """For a drawing by itself, if the question is about one net."""
    full: float
    """For a page with option labels or a puzzle's layout, or on which something was read."""


@dataclass(frozen=True)
class EffortParameters:
    """How much may be tried in vain. On real pages the net is nearly always the first notched figure that is tried."""

    leading: Limit = Limit(3, 5, 5)  # figures of one search, largest first, that are no net; convex ones apart
    following: Limit = Limit(1, 2, 5)  # the same, once earlier searches have failed on several: mostly they recur
    patience: Limit = Limit(6, 9, 15)  # the same, of all searches; then no further search is made
    allowance: tuple[float, float] = (11, 16)  # all work, in such figures, on a page with no labels; if promising
    usual_page: float = 2e6  # pixels; a larger one is allowed more, in proportion
    cell: float = 0.025  # of such a figure: what a cell that is traced in folding counts for
    ragged: float = 0.4  # of such a figure: what one counts for that is too lumpy to be fitted
    convex: float = 0.25  # the same for a convex one, to which few nets are fitted
    scenery: float = 1.5  # the same for a table or a patch of a photograph that fills the page: it is slow to find
    clutter: float = 0.05  # the same for each figure that a search had to outline, on a page with no sign of a puzzle
    folding: Limit = Limit(130, 300, 600)  # cells traced, or the like work, in figures that do not close
    unusual_cells: float = 60  # the same in one figure whose cells are unlike a net's, before anything has been read
    backdrop: float = 0.6  # of the page; a larger figure is slow to trace, and counts for one more
    backdrop_cells: float = 70  # the same, in cells traced
    bold: float = 0.8  # of the ink on a page with such a figure; with less in bold or filled, that may be pale ruling
    tiny: float = 0.001  # of the page; a smaller figure is a letter or an icon, unless there is a sign of a puzzle
    lowest: int = 40  # pixels across a figure's box; a lower net has faces of about a dozen
    roomy: float = 0.3  # of the page; a larger net leaves no room for options. Real ones fill under 0.2
    wiry: float = 0.3  # of its hull; the net of a box four times as long as wide may fill just 0.33
    longest: float = 4  # times its width; no net that was read is longer than 3.5
    winding: float = 9.5  # times the root of its area; the outline of that box's net may reach 9
    convex_corners: int = 8  # no convex net that was read has more than 7
    recurring: tuple[float, float] = (0.05, 0.05)  # of its size and area, within which a later search saw the same
    crowd: int = 9  # figures: a given one and eight options
    outnumbered: int = 4  # other large drawings for each sure cube, beyond which a page with no labels shows no dice
    large: float = 0.004  # of the page; the letters of a heading are smaller
    mended: float = 1.5  # times the area of any figure that was seen in its place; then a mended outline is a new one
    flooded: float = 0.5  # of the page; where more passes for ink, shade or grain has drowned any pale or broken line
    throng: tuple[int, int] = (40, 75)  # drawings, or any figures; among more, no net in broken lines is sought
    most_mended: int = 3  # of those, largest first, that are held against the known nets; bounds the work
    plumper: float = 0.08  # of its hull, that a solid fills beyond its nets
    view_corners: int = 16  # of the usual solid of a puzzle; an outline with more is a patch of something else
    like_views: float = 2.6  # largest over smallest; the options may show different solids
    like_sheets: tuple[float, float] = (1.15, 1.6)  # the same for compact sheets, and for sprawling ones


@dataclass(frozen=True)
class DiceParameters:
    solidity: float = 0.88  # of its hull; a figure that fills less is a net or a stack, and is not fitted
    misfit: float = 1.0  # from which a figure is no cube
    sure: float = 0.75  # misfit from which it proves nothing
    least: float = 0.03  # of the largest cube; options may be far smaller than the given one
    searches: int = 5  # bounds the work
    most_blots: int = 150  # looked at for single faces; bounds the work
    slender: float = 0.3  # width over length; anything thinner is a rule or a bracket
    square: float = 0.88  # of the square round it, that a square fills
    framed: float = 0.66  # of a frame's side; a larger square inside it is the face, and a smaller one a symbol
    least_flat: float = 0.2  # of a cube's size; labels are smaller
    like_flats: float = 0.6  # of another's size; single faces are about alike, as the letters of a word are
    letter_gap: float = 0.2  # of a letter's size; letters stand closer
    around: float = 1.3  # times a bare symbol's size: the face that it is taken to lie on
    flat_pen: float = 0.04  # of a single face's side; its outline is no wider


PARTS, STYLES, EFFORT, DICE = PartParameters(), StyleParameters(), EffortParameters(), DiceParameters()
