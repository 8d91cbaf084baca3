"""The tuned numbers of reading faces. Costs are in nats, and sizes are shares of the face unless stated."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Print:
    largest: int = 128  # pixels; a larger face is reduced, for speed
    smallest: int = 6  # pixels; nothing can be read on a narrower face
    outline: float = 0.14  # the farthest that an outline reaches into a face
    loose: float = 0.05  # how far inside its fitted side an outline may begin
    lined: float = 0.3  # of a row beside a side: with this much ink it is outline, even if dashed
    whole_line: float = 0.75  # of such a row: a broad outline has more
    rim: float = 0.07  # the band whose colour is the ground; ink that stays in it is left of the outline
    faintest: int = 40  # levels; below it are JPEG ripples and watermarks
    edge: float = 0.36  # of the strongest ink; where a blurred stroke ends
    hairline: float = 0.16  # of the strongest ink; where the thinnest strokes of small print end
    legible: float = 0.5  # cost above which those are sought
    firm: float = 0.5  # of the strongest ink; a blot that is nowhere this strong is a smudge
    hue: float = 0.7  # what a difference in one channel counts beside one in brightness, since JPEG smears colour
    speck: float = 0.035  # a blot that is smaller both ways is dust
    dust: float = 0.02  # of the largest blot's area: so is a lighter one


@dataclass(frozen=True)
class Text:
    most: int = 7  # characters on a face
    smallest: int = 6  # pixels; no lower character can be read
    overlap: float = 0.55  # of the narrower blot: with this much above the other, both are one character
    broken: float = 0.1  # character heights; blots this close may be one character with a gap in it
    mended: float = 1.5  # cost of believing that
    apart: float = 5.0  # cost of each further blot in a character that has no dot
    broken_up: float = 0.5  # cost of each further blot where all together are one character
    widest: float = 1.25  # width over height of such a character
    joined: float = 3.0  # the same for blots side by side
    dot: float = 0.4  # of its stem's height; the largest dot of an i
    middle: tuple[float, float] = (0.15, 0.8)  # character heights from the top, between which a minus sign lies
    arm: float = 0.36  # of a plus sign's reach; half the width of its arms, at most
    low_letter: float = 0.74  # of the tallest character in a line, which may have a tail: a lower one is no digit
    wide: float = 0.85  # width over height from which a blot may be two characters that touch
    neck: float = 0.3  # character heights; the most ink in the column where they touch
    parted: float = 2.0  # cost of believing that
    speck: float = 0.2  # character heights; a smaller blot is no minus sign, and may be dirt
    bar: float = 1.7  # least length over height of a minus sign
    low: float = 0.3  # character heights; the greatest height of a minus sign or a point
    raised: float = 0.33  # character heights; a character that ends this far above the line is a power
    prime: float = 0.5  # character heights; the tallest stroke that makes A' of A
    short: float = 0.85  # of the tallest character: a lower one is no digit and no capital
    wrong_height: float = 5.0  # cost of believing otherwise
    cross: float = 0.85  # of a plus sign's ink, which lies along its two middle lines
    word: float = 2.5  # cost of several letters in a row, which the strokes of a picture can pass for
    kept: int = 6  # readings of each character
    sideways: float = 1.0  # cost of each character in a line that is not upright, which strokes can pass for too


@dataclass(frozen=True)
class Shapes:
    side: int = 40  # pixels at which silhouettes are compared
    fits: float = 0.92  # overlap with a symbol's silhouette from which it costs nothing
    ragged: float = 0.25  # pixels by which a silhouette's edge may be off, which counts for more in a small one
    most_ragged: float = 0.09  # of the overlap; the most that this excuses
    behind: float = 60.0  # further cost of less overlap than another symbol has
    per_overlap: float = 70.0  # cost of less overlap
    stretch: float = 0.12  # log of the ratio by which a symbol's proportions may differ for nothing
    per_stretch: float = 14.0  # cost of more
    solid: float = 0.9  # of a silhouette: with this much ink it is filled
    even_pen: float = 0.75  # overlap of an outline's hole with its silhouette, less the pen
    round: float = 0.985  # area over that of its own ellipse, from which a blot is a pip or a ring
    ring_oval: float = 1.2  # greatest length over width of a ring round a number
    touching: float = 0.8  # overlap of pips that touch with true discs
    hollow_pips: float = 2.0  # cost of pips that are rings, as noughts are too
    oval: float = 2.6  # greatest length over width of a pip, which may be seen at a slant
    pips_alike: float = 1.9  # area of the largest pip over the smallest
    most_pips: int = 9
    core: float = 0.75  # of a pip's radius: so far in, pips that touch are apart
    ringed: float = 0.3  # of a ring's height; the least height of what it encloses
    unringed: float = 5.0  # cost of taking a ring and the character in it for one mark
    per_shade: float = 0.25  # cost of each unit of Lab by which a colour is farther from one name than from another


@dataclass(frozen=True)
class Odds:
    picture: float = 7.0  # cost of taking for a picture what reads well as a character
    unread: float = 1.0  # and what does not
    worst: float = 9.0  # beyond the best guess; less likely ones are dropped
    most_guesses: int = 10
    hard: float = 3.0  # a face that is nearly as likely a picture as anything else is shown to the OCR
    recognised: float = 0.7  # a reading by the OCR that costs less is likelier than not
    other_sort: float = 3.0  # for each further sort of name in a set
    other_kind: float = 1.5  # more for pips or symbols, which seldom stand among anything else
    repeated: float = 3.0  # for a name that another face has too
    all_turned: float = 4.5  # for a set that is not upright
    each_turned: float = 2.5  # more, where its faces are turned in different ways
    run: float = 4.5  # saved by names that follow each other, as 1 to 6 do
    shortest_run: int = 5
    absent: float = 7.0  # for a name that the question uses and no face has
    offered: tuple[float, float] = (1.0, 3.5)  # saved by a name that a choice uses, and by one character of thousands
    rare: float = 4.5  # for a letter that setters avoid because it looks like a digit
    rival: float = 4.0  # a reading of the set that is this near the best one may be the true one
    beam: int = 60  # readings of a set that are kept


@dataclass(frozen=True)
class Options:
    """Distances between a face and a small picture run from 0 to 1."""

    alike: float = 0.35  # up to here they may show the same
    unlike: float = 0.5  # from here they do not
    lead: float = 0.08  # by which the face that an option shows is nearer than any other
    turned: float = 0.1  # for being turned, so that a 6 is nearer to a 6 than to a 9
    recoloured: float = 0.36  # for colours that have different names, which may yet be near each other
    renamed: float = 0.55  # the least for prints that plainly read as different things
    side: int = 24  # pixels at which prints are compared
    spare: int = 4  # pixels round a figure, whose box may cut its soft edge
    margin: float = 0.25  # of its size; the paper that is put round a bare symbol
    boxed: float = 0.85  # of each side of its box, which a square outline or tile covers


PRINT, TEXT, SHAPES, ODDS, OPTIONS = Print(), Text(), Shapes(), Odds(), Options()
