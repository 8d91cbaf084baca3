"""The tuned numbers for flat figures of unit squares. Lengths are in cells unless they say otherwise."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SquareParameters:
    working_side: int = 320  # pixels; larger figures are reduced, which keeps a bold pen thinner than its cell
    border: int = 8  # pixels of paper put around a picture that is cropped to its outline
    least_range: int = 110  # levels that the sharpest edge counts as, so that JPEG ringing is never one
    contrast: float = 0.22  # of the sharpest edge; ruling that is fainter is the paper's own
    ruling: tuple[float, float] = (1.3, 0.45)  # an edge is this many times the paper's lines, if they are this pale
    pen: int = 90  # times half the width of the boldest line, across the figure
    faint_contrast: float = 0.1  # the same, in a second look for the lines that part a plain shape
    tilt: tuple[float, float] = (0.6, 7)  # degrees; less needs no straightening, and more is no skewed scan
    square: float = 0.75  # agreement of the lines on two directions, without which it is not straightened
    bridges: tuple[int, ...] = (0, 2, 4)  # pixels by which broken lines are grown, in turn
    jagged: tuple[int, float] = (2, 0.012)  # pixels, or of the figure, by which a straight side may stray
    slant: float = 0.2  # sine; a side within this of level or upright runs that way
    upright: float = 0.65  # of the outline, that must run so: squares have 0.9 or more, and a disc has a quarter
    smallest: int = 9  # pixels across a cell
    most: int = 10  # cells along a side
    oblong: float = 1.3  # ratio of a cell's sides, in a stretched or hand-made drawing
    snap: float = 0.16  # by which a line may stray from its even place
    reach: tuple[int, float] = (2, 0.07)  # pixels or cells, on each side of a line, that belong to it
    corner: float = 0.18  # at each end of a side, where the crossing line lies
    dash: float = 0.22  # the longest break in a side
    drawn: float = 0.6  # share of a side in ink, from which it counts as drawn
    clear: tuple[float, float] = (0.3, 0.8)  # a share between these is neither absent nor whole
    stub: tuple[float, float] = (0.15, 0.28)  # a line that covers this stretch past a corner is no slip of the pen
    outside: float = 0.07  # share of the ink outside every cell, at which the misfit is 1
    inside: float = 0.2  # the same, of ink that runs from the lines into cells, as a digit may
    loose: float = 0.6  # misfit for each side that bounds no cell, is half drawn, or lacks a corner
    finer: float = 0.03  # misfit for each further column, so that the coarsest grid that fits is taken
    hopeless: float = 1.6  # misfit from which it is no such figure
    piece: float = 0.8  # a blot this wide and tall is a further cell, and a smaller one is print
    tint: int = 22  # levels from the paper that make a cell shaded
    pale: int = 12  # the same, for an even patch beside the figure, which may be one more cell
    speck: int = 7  # pixels across; a larger blot in a cell is print
    mark: tuple[float, float] = (0.12, 0.3)  # the bounds of that size, in large and in small cells
    hatched: float = 0.75  # share of a cell's middle in edges, from which that is a tone
    filled: float = 0.85  # of its box, that the inside of a square fills


SQUARES = SquareParameters()
