"""Faces that may be blotted. A blot makes a pattern of its own, which then passes for one more face of the die."""

from collections import Counter
from collections.abc import Iterator

from foldwise.agents.faces.dice.likeness import Likeness, Seen
from foldwise.agents.faces.dice.naming import Named
from foldwise.agents.faces.dice.parameters import NAMES
from foldwise.schema.candidate import REJECT
from foldwise.tools.vision.matching.rectified import RectifiedFace

_PRINT = ("number", "letter", "pips", "colour")


def lone_patterns(likeness: Likeness, faces: dict[Seen, RectifiedFace]) -> list[Seen]:
    """The faces with a pattern that no other figure shows."""
    return [
        seen
        for seen, costs in zip(likeness.faces, likeness.identity, strict=True)
        if not faces[seen].marks.plain
        if all(cost >= REJECT for other, cost in zip(likeness.faces, costs, strict=True) if other[0] != seen[0])
    ]


def unknown_in_turn(likeness: Likeness, lone: list[Seen]) -> Iterator[Likeness]:
    """As if those of one view might be anything. One blot can reach several faces."""
    for view in sorted({figure for figure, _ in lone}):
        yield likeness.without([seen for seen in lone if seen[0] == view])


def is_out_of_place(seen: Seen, lone: list[Seen], faces: dict[Seen, RectifiedFace], named: Named | None) -> bool:
    """Whether it lies partly in a shadow, alone runs into its outline among symbols, or is illegible among names."""
    if faces[seen].is_half_shaded:
        borne_out = [face.is_half_shaded for each, face in faces.items() if each not in lone]
        if sum(borne_out) < len(borne_out) / 2:  # With more, it is how the die is drawn.
            return True
    others = (face for (figure, _), face in faces.items() if figure != seen[0])
    if not faces[seen].bears_symbol and all(face.marks.plain or face.bears_symbol for face in others):
        return True
    if named is None:
        return False
    sorts = [guess.sort if guess.cost < NAMES.poor else None for guess in named.guesses]
    usual, count = Counter(sorts).most_common(1)[0]
    return usual in _PRINT and count >= len(sorts) - NAMES.blotted and sorts[list(faces).index(seen)] != usual
