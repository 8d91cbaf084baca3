"""The tuned numbers of finding a net whose faces have names printed on them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Named:
    neat: float = 0.45  # misfit of a net that needs no second look
    five: float = 0.95  # the same for five squares, which pay a price for being no cube's net
    edge: int = 3  # pixels by which an outline that the picture's edge closes may stop short of it
    other: float = 0.1  # of the net's area; a larger figure beside it is neither a label nor a character
    joined: float = 1.4  # times the area of a box; tabs and labels add less to a figure
    option: tuple[float, float] = (0.3, 4.5)  # face widths; the sizes of an option that shows one face
    least_square: float = 0.55  # face widths; a smaller square is a character or a tick box
    square: float = 0.9  # of the square round it, that a drawn one fills
    squares_alike: float = 1.3  # largest area over smallest
    most_figures: int = 8  # a net and its options, any of which may be the largest
    options_alike: float = 0.6  # of the largest option; a smaller figure is a label


@dataclass(frozen=True)
class Rectangles:
    working_side: int = 600  # pixels
    pen: float = 0.012  # of the drawing; a blot that is wider both ways, and no part of the outline, is print
    faint: float = 0.16  # of the strongest line; dashes are often paler
    print: float = 0.25  # of the drawing; the largest character
    gaps: tuple[float, ...] = (0.02, 0.045)  # of the drawing; those between dashes, the narrower tried first
    smallest: float = 0.06  # of the drawing; the shortest side of a face
    full: float = 0.88  # of its box, which a rectangle's hull fills
    most: int = 12  # rectangles; bounds the work
    meeting: float = 0.14  # of a side, by which two faces' corners may miss each other
    uneven: float = 1.5  # longest over shortest of the sides that fold into parallel edges
    cubic: float = 1.25  # the same for all the edges of a cube
    misfit: float = 0.5


NAMED, RECTANGLES = Named(), Rectangles()
