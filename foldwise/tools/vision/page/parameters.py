"""The tuned numbers of the page stage. Levels are of 255."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PaperParameters:
    dark: int = 90  # levels; darker paper is dark mode, and is read as its negative
    grain: tuple[int, int, int] = (8, 32, 30)  # tiles each way, rows sampled, and the mean step of grey in the calmest
    textured: tuple[int, int, int, float] = (500, 4, 20, 0.2)  # pixels a side and in reach, levels there, share so even
    patterned: tuple[int, int, int] = (160, 25, 6)  # samples along a side, levels in a change, and changes on each
    thumbnail: int = 40  # pixels a side, on which the paper is fitted
    border: int = 3  # of those pixels, taken to be mostly paper
    bright: float = 0.8  # quantile of the border; a tightly cropped figure darkens the rest
    flat: float = 0.3  # share of samples of one colour that makes the paper even
    same: int = 10  # levels by which paper may differ from its fit
    tolerances: tuple[float, ...] = (2.5, 1.5, 1, 1, 1)  # times `same`, as the fit spreads in from the border
    creep: tuple[int, float, float] = (6, 8, 2.5)  # rounds, levels and pixels of reach; follows lamps and shade
    ring: tuple[float, float] = (3, 0.2)  # pixels plus chords outside a figure; clears its outline's blur
    usual: float = 0.65  # quantile of that ring; shadows and labels darken the rest
    bare: float = 0.8  # share of the ring that must be paper for a slope of light to be fitted
    bare_dark: float = 0.95  # the same, to believe in dark paper on a light page
    ground: tuple[int, int] = (10, 16)  # levels from one of its 64 points to the next, and how many must be so even
    tinted: int = 25  # levels between channels; greyer paper is never a backdrop
    brighter: tuple[int, float] = (20, 0.15)  # levels, and share of a figure's rim, that outshine a backdrop
    alike: tuple[int, float] = (12, 0.1)  # levels, and share of its rim, that show the paper through it
    negative: tuple[int, float] = (30, 0.4)  # levels, and share of a drawing in light ink, that show its dark paper
    weakest_channel: float = 0.6  # of the strongest; keeps white from blowing up on coloured paper


@dataclass(frozen=True)
class InkParameters:
    halo: int = 3  # pixels around strong ink, where blur and JPEG ringing lie
    halo_ratio: int = 4  # times fainter than that ink, at which a mark there is its halo
    samples: int = 30  # across a picture's short side; half their spacing is how far "nearby" reaches
    least_reach: int = 7  # pixels; a thick pen is not a fill
    most_reach: int = 30  # pixels; a shaded face is not a line
    grounds: int = 60  # reaches across a picture's long side, where ink may be both light and dark
    share: float = 0.27  # of the picture's contrast; watermarks are fainter
    clear: int = 80  # levels; ink this strong is left over however bold the figures are
    apart: float = 0.1  # share of a blot's box that may lie on a figure's


@dataclass(frozen=True)
class FigureParameters:
    working_side: int = 1500  # pixels; larger pages are searched at a reduced size
    smallest: int = 22  # pixels across; nothing smaller holds patterns that could be compared
    least_area: float = 338.8  # square pixels; letters cover less
    most: int = 80  # blots looked at; bounds the work on photographs and noise
    work: tuple[float, float, float] = (0.011, 0.17e-6, 0.15e-3)  # `Page.work` for each mask, pixel and outline traced
    most_again: int = 30  # the same in a later search, of which only the largest figures are wanted
    enclosed: float = 0.2  # of its box; a line drawing encloses more, and part of a frame less
    dented: float = 0.95  # of its hull; an outline that fills less is not convex
    neck: float = 0.018  # of its size; half the width of lines that are cut off a figure
    gap: float = 0.025  # of its size; half the widest gap mended in an outline
    leak: float = 1.06  # times the area, which mending must give; less only rounds the notches
    bold: float = 0.62  # of the strongest ink; a shadow is paler
    fringed: float = 0.2  # share of the rim away from bold ink that suggests a shadow
    shadow: tuple[float, float] = (0.06, 0.7)  # its half width in sizes, and the share of the figure left without it
    edge: int = 40  # levels across the side of a stroke or a face
    stroke: float = 0.04  # of its size; half the width of a character's strokes, between their edges
    faced: float = 0.25  # of its area; a drawing has more in flat faces, and a word less
    largest_glyph: int = 60  # pixels; a larger blot with many small faces is a hatched drawing
    straight: float = 0.15  # of its size; shorter runs of an outline are a curve's
    corner: float = 0.06  # of a net's size; smaller bends are not corners
    loose_end: float = 0.25  # of a net's size; shorter lines are no side of an open face
    line_end: int = 7  # pixels; a line that the picture cuts off is thinner, and stays so for as long
    parallel: float = 0.3  # radians between the sides of an open face
    open_side: float = 1.4  # of those sides' length; the longest that is drawn in


@dataclass(frozen=True)
class FrameParameters:
    paperless: float = 0.9  # of a card; with more ink it is a photograph, and no ground for figures
    bleeding: float = 0.6  # the same, if as much of its margin is ink too
    least_photograph: int = 300  # pixels across; a smaller card that is so full may be one coloured solid
    deepest: int = 4  # frames within frames
    full: float = 0.8  # of its hull; an open frame fills less
    round: float = 0.93  # of its enclosing circle; a solid's view fills less
    square: float = 0.87  # of its enclosing rectangle; allows round corners and keystone
    diamond: int = 20  # degrees from 45; an octahedron stands so
    sharp: float = 2.5  # pixels missing at a corner that is not rounded
    sharp_share: float = 0.03  # the same, of the short side
    even: float = 0.45  # least rounding over most; a box seen head-on is less even
    cell: float = 0.01  # of a frame's area; smaller holes are no cells of a table
    table: float = 0.6  # of a frame's area in cells; with less it is a filled card
    rim: float = 0.01  # of a card's short side, left out with its edge
    room: float = 0.05  # of the picture; a larger hole lies between dividers, and is no face
    divider: float = 0.008  # of the picture's size; half the width of the boldest divider


@dataclass(frozen=True)
class RulingParameters:
    level: float = 0.9  # of its box, that the hull of a patch of squared paper fills
    end: int = 10  # pixels at each end of a line, where it is measured; a border is under half as wide
    widest: int = 6  # pixels; a broader band is a row of shaded squares
    uneven: float = 0.1  # of a square, by which a line may miss its place
    even: float = 0.8  # of the lines, that are in their places
    longest_step: float = 4.5  # squares; where more lines are not found, they would stay on the figures
    fewest_steps: int = 5  # between lines, across and down together
    cells: float = 9.5  # a block of nine squares may be a figure itself, and no cube's net fits on it
    cleared: float = 0.65  # of the patch; a larger figure is what is left of its ruling or its border
    bolder: float = 1.25  # times the ruling's strength; scans and JPEG make it vary


@dataclass(frozen=True)
class RingParameters:
    round: float = 0.7  # of its enclosing circle that a ring fills; spares other outlines the closer look
    full: float = 0.95  # of its hull that a ring fills; a net has notches
    deepest: float = 0.22  # ring sizes; of the paper between ring and figure
    corners: int = 6  # of the silhouette of a box
    bulge: float = 1.05  # area of the closest polygon with so many, over the outline's; a circle gives 1.1
    pen: tuple[float, float] = (5, 0.045)  # pixels, or ring sizes; the boldest stroke
    most_holes: int = 500  # patches of paper within it; a hatched solid has fewer
    along: float = 0.35  # of a hole's outline on the ring; a face has only a corner there
    body: tuple[float, float] = (0.4, 0.92)  # of the ring's area that a figure which touches it fills


@dataclass(frozen=True)
class ControlParameters:
    wide: float = 1.6  # times its height; a card that holds a figure is squarer
    full: float = 0.87  # of its box; a button with round ends fills more
    convex: float = 0.975  # of its hull; a low block of cubes with notched corners fills less
    rounded: tuple[float, float] = (1.5, 0.03)  # pixels, or of its height, missing at each corner; a pen leaves less
    even: float = 0.6  # least rounding over most; a tilted rectangle or a box seen head-on is less even
    alike: tuple[float, float] = (6, 0.25)  # pixels, plus a share, by which the rounding may differ along and down
    bar: tuple[float, float] = (0.2, 0.25)  # its greatest height, as a share of the picture's and of its own width
    heading: tuple[float, float] = (0.005, 0.7)  # of the picture above a tilted bar, and of its box that it fills
    on_bar: float = 0.6  # of a bar's area; a larger figure on it is the bar itself
    stripe: float = 0.9  # of its width; a wider one is a second bar, such as a site's under the browser's
    headed: float = 0.1  # of the picture; a bar that starts within this of the top is a heading
    sliver: int = 12  # length over mean width; a strip of squares has under 10
    solid_sliver: float = 0.8  # of its hull; a wiry net fills less
    key_fill: float = 0.8  # of its box; a view of a cube fills less
    keys: int = 10  # at least, in a quiz's palette of questions; few puzzles have so many square options
    like_keys: float = 1.2  # ratio within which their sides agree
    key_room: tuple[float, float] = (2.5, 0.15)  # the box round them all, at most: times their area, and the page's


@dataclass(frozen=True)
class NoticeParameters:
    rim: tuple[int, float] = (3, 0.06)  # pixels, plus this share of its shorter side, left out with its edge
    faintest: tuple[int, float] = (18, 0.25)  # levels, or this share of its strongest print; JPEG rings below that
    tilt: float = 10  # degrees, of a photograph or a scan
    row: float = 8  # times its height; a longer box with no lines across it is a row of a list
    room: int = 8  # pixels from any ink; a face has such a place, and a paragraph has none
    sample: tuple[int, int] = (160, 320)  # pixels down and along, in which a paragraph's words are counted
    paragraph: tuple[int, float] = (3, 0.35)  # at least so many, whose boxes cover this share of it
    spacing: int = 7  # pixels; the letters of a word are closer
    heights: tuple[int, int, int] = (5, 20, 60)  # pixels: of the lowest word, one whose letters may touch, the highest
    letters: float = 0.7  # at least, in each stretch of a word that is as long as it is high
    stem: float = 0.15  # of a word's height, by which its ink changes at the side of a letter's stroke
    fewest_stems: int = 5  # such changes in a word
    uneven: float = 0.15  # of a word's columns, that are neither blank nor full
    fewest_words: int = 3  # or lines of small print, in a box that is not wide
    icon: float = 2  # times the height of its words; a larger mark is a drawing
    near: float = 1.5  # times a figure's length, within which it may belong to the puzzle
    longest: float = 2.2  # the same, of its own length; a strip of six squares is twice as long as some nets
    worded: float = 0.5  # of its ink, that is in words; the rest is short words, labels and ticks


@dataclass(frozen=True)
class BadgeParameters:
    notch: tuple[float, float] = (1.5, 0.015)  # pixels, or figure sizes; a shallower notch is a wobble
    unnotched: float = 0.98  # of its hull; an outline that fills more is spared the search, for speed
    bend: float = 0.5  # radians by which the outline turns inward where a badge meets it
    smallest: int = 12  # pixels across; a smaller badge holds no label that could be read
    largest: float = 0.3  # of the area of figure and badge together
    ragged: tuple[float, float] = (0.6, 0.028)  # pixels, or radii, by which a disc strays; a hexagon strays 0.04
    three_sided: tuple[int, float] = (100, 1.5)  # pixels of arc, that three chords cannot follow within so many
    sweep: float = 2.8  # radians of a disc that show; a rounded corner has fewer
    oblong: float = 1.35  # ratio of a square badge's sides
    full: float = 0.8  # of its rectangle, that a square badge fills with its corners rounded
    convex: float = 0.95  # of its hull, that the figure fills without a square badge; a net fills less
    largest_tile: float = 0.22  # of that figure's area; a square beside a block of four is larger
    widest_tile: float = 0.8  # of that figure's shorter side; a square on a row of five is as wide as the row
    rim: float = 0.2  # of a badge's width; its label lies further in than its ring
    mark: int = 50  # levels between a label and its badge
    hiding: float = 0.07  # figure sizes; a badge that reaches deeper covers more than the outline


@dataclass(frozen=True)
class PhotoParameters:
    white: int = 235  # grey level; a picture whose whole rim is lighter shows no desk
    thumbnail: int = 600  # pixels on the long side, on which the sheet is sought
    smallest: float = 0.2  # of the photo's area; less is no sheet
    full: float = 0.96  # of its hull and of its quadrilateral, that a sheet fills
    upright: float = 0.98  # of its box; a card on a screen fills more
    skew: int = 20  # degrees by which a sheet's corner may differ from a right angle
    trim: float = 0.008  # of the sheet's size, cut from each side with its shadow
    edge: int = 3  # thumbnail pixels; the same, where corners are cut off
    step: tuple[int, float] = (20, 0.7)  # levels across that edge, and the share of it that has them; shade has less
    tilt: int = 8  # degrees; the most that is levelled
    faintest: int = 40  # levels; fainter ink does not show the tilt
    light: tuple[int, int] = (96, 12)  # pixels a side, and of reach, for the paper's colour; wider than any face


@dataclass(frozen=True)
class OcrParameters:
    faintest: int = 70  # levels; most watermarks are fainter
    most_ink: float = 0.08  # of a page; more means several grounds, as in dark mode
    clearance: int = 2  # pixels erased around a figure
    heights: tuple[int, int] = (6, 200)  # pixels; of letters that can be read
    rule: int = 40  # pixels; a longer mark is a rule or a frame if it is `thin` or `open`
    thin: int = 14  # length over width
    open: float = 0.08  # share of its box that is ink
    space: float = 0.45  # letter heights; half the gap that parts words
    speck: float = 0.35  # letter heights; lower marks are not read
    label: int = 3  # heights; the longest label
    choice: int = 18  # heights; the longest choice in words
    line: float = 1.8  # heights; the shortest line worth taking from the detector
    longest: int = 120  # heights; bounds the recogniser's work
    most_words: int = 60  # read one by one; bounds the work on noise
    letter: int = 11  # pixels; letters are reduced to this before lines are sought, for speed
    rivals: int = 4  # readings kept of a character that stands alone
    sure: float = 0.6  # mean probability below which a reading is dropped


@dataclass(frozen=True)
class LayerParameters:
    smallest: int = 6  # pixels of line height; smaller text cannot be seen
    faintest: int = 30  # levels by which a glyph must change the print; white on near white changes less
    least_ink: float = 0.06  # of a glyph's box; the edge of a neighbour covers less
    edge: float = 0.3  # of its strongest ink, where a glyph's stroke ends
    unlike: float = 7.0  # nats by which another character must be likelier than the one that the layer says
    no_letter: float = 12.0  # nats of surprise, beyond which a glyph is not that one, whatever else it is
    gap: float = 0.7  # line heights; a wider gap may hold a picture of a word
    most_overlaps: int = 6  # texts on one spot, up to 8; each costs a drawing of the page
    word: float = 1.4  # heights; shorter unread ink may be a bullet, a badge or a box to tick
    sentence: int = 8  # characters; shorter unread print that stands alone is no question


@dataclass(frozen=True)
class TextParameters:
    number: int = 12  # characters; the longest bare puzzle number
    words: int = 8  # characters; less does not hang from a number
    premise: int = 20  # bytes; less is a caption
    level: float = 0.45  # heights between the middles of pieces of one line
    space: float = 1.2  # heights between them
    tab: float = 2.0  # heights between a label and the value that it offers
    choice: int = 60  # characters; a longer line is no choice
    hanging: int = 4  # heights between a number or a label and its words
    alike: float = 0.55  # least ratio of heights within a paragraph
    leading: float = 0.9  # heights between its lines
    phrase: float = 2.2  # heights; a label in brackets is shorter, and "None" longer
    spelled: int = 40  # pixels of height at which a line is spelled, so that small letters come apart
    stroke: float = 0.5  # of its strongest ink, where a letter ends
    bracket: float = 0.4  # width over height; a narrower first mark is a bracket, though it may look like C
    spelling: float = 0.8  # share of letters that must agree with a phrase; "all of" and "none of the above" share less


@dataclass(frozen=True)
class LabelParameters:
    reach: float = 1.1  # figure sizes between a label and its place
    faintest: int = 22  # grey levels; below it are JPEG ripples
    bold: float = 0.4  # share of the darkest print beside the options; a watermark is paler
    edge: float = 0.42  # share of the strongest ink nearby; where a blurred stroke ends
    hairline: float = 0.22  # the same on a second look, which keeps a thin stroke on its bold stem
    smallest: int = 6  # pixels; no smaller character can be read
    option_size: int = 170  # pixels; pages with larger options are first tried reduced, for speed
    stroke: float = 0.1  # option sizes; the boldest stroke of a label
    grain: int = 5  # times `glanced`; so many faint marks, where few are bold, are a texture and no print
    prose: int = 2  # times that many bold marks are a page of a book, at a glance
    glanced: int = 150  # marks read around unread figures, after which no further pass is made; bounds the work
    strip: float = 7  # times its width; so long a drawing is a field of a form, and labels are not sought round it
    of_page: float = 0.1  # of its longer side: a larger mark is a stroke of some drawing, however like a letter
    largest: float = 0.6  # option sizes; the largest label
    letter_gap: float = 0.3  # character sizes; what is closer to another letter is part of a word
    word: int = 4  # characters near a label with no figure, from which it labels a choice in words
    legible: float = 2.0  # nats of surprise; a mark that is less likely as any character is none
    askew: float = 7.0  # nats of surprise; the least likely orientation in which a character is still read
    per_nat: float = 0.15  # option sizes; what a nat of surprise costs beside a label's distance
    size_ratio: float = 1.7  # of the largest label to the usual one; a is smaller than d, and brackets may join
    turned: float = 0.5  # option sizes; the cost of believing that the page is not upright
    no_first: float = 2.0  # option sizes; the cost of believing that the first label is not printed
    slope: float = 0.05  # of the way to the next label, by which it may be out of line
    close: float = 0.6  # option sizes; print this near each option is its label, even if it cannot be read
    even: float = 0.15  # option sizes by which those distances may differ
    hugging: tuple[float, float] = (0.25, 0.4)  # gap before a label over that after: it surely follows, or may
    steady: float = 0.25  # label heights by which the gaps before labels differ, if they are set after their figures
    last_apart: float = 2  # times the widest gap after another label; a last figure so far off may be the given one
    spare: int = 3  # labels beyond the count of options that may be printed, since some may be cut off
    button: float = 0.85  # of the smallest option; a quiz's buttons are smaller
    buttons_alike: float = 1.1  # largest button over smallest


@dataclass(frozen=True)
class SplitParameters:
    fewest: int = 3  # figures; without a question, fewer are no puzzle
    usual: int = 5  # figures in a puzzle
    most: int = 10  # figures in a puzzle: a reference and nine options
    two_puzzles: int = 8  # figures; with fewer, a page is neither levelled nor parted by its words
    most_parts: int = 4000  # tried; bounds the search on a grid of figures
    smallest: float = 0.1  # of the third largest figure's area; letters and logos are smaller
    dwarfed: int = 60  # times smaller than the largest figure; the same, where there are few
    fragment: float = 0.25  # of its fellows' area; the patterns of a missed solid are smaller
    solid: float = 0.9  # of its hull; a view fills more, and most nets less
    box: float = 0.97  # of its hull; a box around text fills more
    banner: float = 2.2  # width over height, from which such a box may hold a title
    strip: int = 4  # the same, for any other shape
    rise: float = 0.3  # of a heading's height; what it owns starts this far above it
    tallest: int = 40  # pixels of that height that count
    waist: float = 0.65  # of a figure's height; its heading stands above this
    column: float = 0.25  # of the page's width; the narrowest column
    gutter: int = 5  # pixels left of a heading, where its column starts
    overhang: int = 20  # pixels by which a figure may jut left of that
    margin: int = 16  # pixels kept around a puzzle that is cut out
    label_room: float = 0.7  # figure sizes kept above and below it, where its labels have not been read
    clearance: int = 3  # pixels erased around a neighbour's figure there
    faintest: int = 12  # levels; the cut is widened to ink this faint, so that no option is cut off


@dataclass(frozen=True)
class GlareParameters:
    margin: float = 0.2  # of a figure's size, that is looked at around it
    working_side: int = 480  # pixels; larger figures are reduced
    blur: float = 0.5  # pixels; with more, a hairline passes for a faded one
    paper: int = 4  # pixels from a line within which its paper shows
    reach: int = 2  # pixels from the rim within which the line is at its darkest
    traced: tuple[int, float] = (14, 0.12)  # levels, and share of the strongest contrast, down to which ink is followed
    pen: float = 0.9  # quantile round the rim that stands for its lines, since a floor grid may be most of it
    usual: float = 0.6  # quantile round the figure that stands for its paper
    ramp: tuple[float, float] = (0.8, 0.4)  # of the pen's contrast; a line dies away from the one to the other
    shortest: int = 5  # pixels that this takes; blur ends a line sooner
    step: float = 0.13  # of the pen's contrast; a larger change from one pixel to the next is an edge
    wavering: float = 1.3  # all the change along that stretch, over its net change
    ring: int = 3  # pixels outside the rim, where the paper is sampled
    white: int = 235  # level from which paper may be glare
    brighter: int = 15  # levels by which glare outshines the paper
    steep: int = 16  # pixels within which it does so
    widest: float = 0.2  # of the picture; more white than this is a card, or the paper beside a shadow
    spot: float = 0.02  # of the way round the figure; less is a speck


@dataclass(frozen=True)
class EdgeParameters:
    faintest: int = 60  # levels from the paper; a floor grid or a watermark is fainter
    smallest: int = 24  # pixels across; less is a piece of a caption
    sliver: int = 8  # the same in a row of options; less is a rule
    spanning: float = 0.95  # of the picture's width or height; longer ink outside the figure is a frame or a bar
    room: int = 8  # pixels of bare paper on two sides or more, which a tight crop would not leave


PAPER, INK, FIGURES, FRAMES = PaperParameters(), InkParameters(), FigureParameters(), FrameParameters()
PHOTO, OCR, LAYER, TEXT = PhotoParameters(), OcrParameters(), LayerParameters(), TextParameters()
LABELS, BADGES, RINGS, SPLIT = LabelParameters(), BadgeParameters(), RingParameters(), SplitParameters()
CONTROLS, GLARE, EDGES, RULING = ControlParameters(), GlareParameters(), EdgeParameters(), RulingParameters()
NOTICES = NoticeParameters()
