"""The tuned numbers for questions about the shape of one figure."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SoleParameters:
    most_figures: int = 2  # a net and a sketch of its solid: with more, the figures are options
    most_doubted: int = 2  # further searches for a surer reading: bounds the work
    lost_ink: float = 0.3  # of the figure's longer side: other ink so long both ways may be a part that was missed
    lettering: float = 0.12  # of that side: smaller ink is no picture to choose
    roughest: float = 0.5  # log of a ratio: sides that differ more were not meant to meet
    faint_folds: float = 0.75  # misfit up to which a cube's net is sure: its outline alone tells which it is
    rough_misfit: float = 0.4  # of a net whose faces join up as a solid's do, although their lengths do not agree
    most_trees: int = 20  # choices of hinges where faces touch in rings: bounds the work
    view_misfit: float = 0.9  # up to which a figure may be a view of a solid
    view_rival: float = 0.45  # misfit above the best view's, within which another solid may be meant
    most_rooms: int = 30  # that a view's lines enclose, hidden edges included: a figure with more is not fitted
    most_corners: int = 8  # of the outline of a solid that is viewed: a hexagonal prism has as many
    undented: float = 0.985  # of its hull, that a solid with no dent fills
    upright: tuple[float, float] = (0.6, 0.93)  # of a dented solid's outline, at most, with no faces outlined and with
    least_room: float = 0.001  # of the figure: a smaller one is the inside of a letter
    stray_ink: float = 0.04  # share of a view's lines that its edges may leave unexplained
    near_edge: float = 0.022  # of a view's size, beside the pen: ink so near an edge is that edge


@dataclass(frozen=True)
class CaptionParameters:
    stroke: float = 0.14  # of a typical side: a broader patch of ink is no lettering
    faintest: int = 40  # of 255: weaker strokes are JPEG's ripples
    dark_paper: int = 90  # of 255: on darker paper the lettering is light
    line: float = 1.0  # pixels beyond half the pen: ink so near a side is the line itself
    astray: float = 0.025  # of a typical side: by which a line may miss its fitted place
    off_line: float = 0.3  # share of a stroke that lies clear of the lines, if it is no sliver of one
    smallest: float = 0.085  # of a typical side: a shorter mark is dirt
    largest: float = 0.9  # of a typical side: a longer mark is another drawing
    reach: float = 0.5  # of a typical side: a mark that is further from a corner or a side does not name it
    inner_reach: float = 0.22  # the same for a mark on a face, where it is more likely the face's own
    clear: float = 1.25  # times as far as the nearest place, from which another is no rival for a mark
    no_label: float = 3.0  # nats added to reading a label as a picture or a symbol
    joined: float = 0.42  # of a character's height: strokes so near it, such as a prime, are part of its name


@dataclass(frozen=True)
class SquaredParameters:
    gap: float = 0.03  # of the drawing's longer side: dashes that lie closer belong together
    character: float = 0.3  # of that side: separate ink that is smaller, and is no dash, is lettering
    dash: float = 0.016  # of that side, beside 2 pixels: the breadth of a dash, at most
    most_lines: int = 14  # squares along the longer side: bounds the search
    smallest: int = 12  # pixels across a square
    on_line: float = 0.1  # of a square's side: by which a hand, or a thick pen's edge, may miss the ruling
    ruled: float = 0.75  # share of the level and upright ink that the ruling must explain
    finer: float = 0.07  # share more that a finer ruling must explain to be preferred
    oblong: float = 1.25  # ratio of a cell's sides, at most
    faintest: float = 22  # of 255: a weaker change across a side is no line
    drawn: tuple[float, float] = (0.2, 0.9)  # share of a side that is inked, if it is dashed and if it is whole
    bold: float = 0.55  # of the strongest line's ink: a weaker line belongs to the paper's own ruling
    shaded: float = 20  # of 255: a square whose ground is so much darker than the palest is shaded
    least_label: tuple[float, float] = (0.14, 0.45)  # of a side, and of the darkest label: less is dirt or a watermark
    stray: float = 5  # of 255, on average: the drawing reaches into a cell that is no square of it, as a flap does
    inset: float = 0.135  # of a square's side: its lines reach no further in


SOLE, CAPTIONS, SQUARED = SoleParameters(), CaptionParameters(), SquaredParameters()
