"""The tuned numbers of matching. Colours run from 0 to 1; pixels and shares are a rectified face's unless stated."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Margins:
    slack: float = 0.02  # of the face's height, beyond the pen: a reading that lies a little off the outline
    widest: float = 0.05  # of the height, for each side that the face has: a thick pen must leave some pattern
    ring: float = 0.04  # of the height: the band inside the margins that shows the colour around a symbol
    hugging: float = 0.05  # of the height: a line this near a margin, and along it, is the outline
    exact_misfit: float = 0.1  # misfit: a better reading lies right on the outline, so no second one is sought
    ridge: float = 0.1  # colour: how much darker than both its sides a second outline is
    ridge_length: float = 0.9  # of a side: a shorter line is pattern
    least_left: float = 0.3  # of the face: hidden edges that would leave less are not masked
    keystone: float = (
        0.12  # ratio of a four-sided face's least corner triangle to its greatest: below, it keeps its shape
    )
    traced: float = 1.4  # pixels of the picture beyond the pen: the fringe of a line, and the error of tracing it
    of_room: float = 0.7  # of the widest clearance in a face of its own shape: a thick pen must leave some pattern
    sliver_aspect: float = 0.12  # room over length: a thinner face agrees with almost anything
    legible_room: float = 14  # pixels of the picture: a face with this much room is no sliver, however long


@dataclass(frozen=True)
class Light:
    brightest: float = 0.1  # of the face: the part whose colour is its ground
    lit: float = 0.97  # quantile of a face's rim that no shadow falls on
    shadow: tuple[float, float, float] = (0.5, 0.93, 0.1)  # its least and most light, of that; and its share of the rim
    darkest: float = 0.5  # colour: anything darker is paint, and not shade
    pale: tuple[float, float] = (0.6, 0.72)  # least over greatest of RGB: from the face's own colour to a tint of light
    same_ground: float = 0.05  # colour: grounds this close are one
    relit: float = 0.6  # of the gap between two grounds: if dividing the light out leaves less, it was shade
    shaded_faces: float = 0.2  # of the views' faces: with more in shade, the puzzle is shaded
    dimming: tuple[float, float] = (0.62, 1.08)  # a view's light over the net's: the range that shading explains


@dataclass(frozen=True)
class Ink:
    contrast: float = 0.2  # colour: how far from the ground a mark is
    even: float = 0.01  # colour: a face that keeps this close to its ground is described by that alone, for speed
    speck: int = 4  # pixels: a smaller mark is noise
    thin: float = 0.15  # of the ink: with less in broad patches, the marks are lines
    near: float = 0.03  # of the height: a mark this near a side touches it, and this near the middle is centred
    one_ink: float = 0.99  # of the colours' variance: with this much along one axis, there is one ink
    surround_range: float = 0.25  # colour: how far from even the ring around a symbol may be
    surround_share: float = 0.8  # of the ring: with less in one colour, the pattern is no symbol
    faintest: float = 0.12  # colour: a fainter pixel is no part of a symbol
    of_strongest: float = 0.25  # of the symbol's greatest contrast: nor is a fainter one
    dust: float = 0.03  # of the heaviest blot: a lighter one would stretch the symbol's hull
    clearance: float = 0.015  # of the height: what is nearer the margins may be the outline's fringe
    radius: float = 0.42  # of the picture's width: the size at which symbols are compared
    most_skew: float = 0.4  # skew: a symbol is stretched toward roundness by at most about 2.3 to 1


@dataclass(frozen=True)
class Features:
    blur: tuple[float, float, float] = (0.8, 1.2, 1.0)  # pixels, for colours, tones and lines: grain and hatching
    noise: tuple[float, float, float] = (0.08, 0.1, 0.14)  # for the same: less is the scanner's. Past 0.14 a byte wraps
    weights: tuple[float, float, float] = (0.8, 1.0, 1.0)  # for the same: their shares in a distance
    pale_boost: float = 0.8  # darkness, less is stronger: pale grey differs from white more than dark grey from black
    full_line: float = 0.45  # of the face's strongest line: from here a line counts in full, so hairlines do too
    faintest_line: float = 0.03  # colour per pixel: a fainter line never counts in full
    ripple: float = 0.07  # the same on a plain face, where JPEG leaves ripples
    line_floor: float = 0.2  # of a full line: a fainter one claims nothing
    line_reach: float = 2.2  # ratio: a line answers for one that is this much stronger
    stiffness: float = 0.004  # of the pattern's energy: keeps a closer look's alignment to a pixel or two


@dataclass(frozen=True)
class Charges:
    close: float = 0.015  # distance: a face that matches this well is not tried as a loose symbol, or a pasted one
    free_shift: float = 0.07  # face widths: a symbol moves this far for nothing, and pays its length beyond
    liberty: float = 0.25  # distance, for a symbol's squared log size or squared skew, and for unlikely shading
    free_hue: float = 0.25  # hue: inks this close are one
    recoloured: float = 0.12  # distance for each unit of hue beyond: thin strokes show too little of it otherwise
    usual_known: float = 0.75  # of the picture: what an open square shows; on less, a fault is weighed up to match
    least_known: float = 0.15  # of the picture: but no further than this, or noise on a sliver would count


@dataclass(frozen=True)
class Overprints:
    ground: float = 0.15  # colour: grounds that differ by more are those of two faces
    reach: int = 1  # pixels by which two drawings of one print may be out of register
    colour: float = 0.15  # colour: by this much ink may differ from any that lies there on the other face
    blurred: float = 0.6  # of its contrast, that a thin line keeps on a narrow face
    kept: float = 0.85  # of the lesser print: with this much on the other face, the rest of that may be a mark
    slight: float = 0.1  # of a face: a pointer or a stroke covers less, and most symbols more


MARGINS, LIGHT, INK, FEATURES, CHARGES, OVERPRINTS = Margins(), Light(), Ink(), Features(), Charges(), Overprints()
