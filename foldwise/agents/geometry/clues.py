"""The clue role: what each visible face bears, and how options differ."""

from itertools import combinations

from foldwise.agents.geometry.matches import poses_of
from foldwise.agents.geometry.poses import Pairing
from foldwise.schema.case import Case
from foldwise.schema.clue import Clues, Difference, FaceClue


class GeometryClueAnalyst:
    def analyze_clues(self, case: Case) -> Clues:
        poses = poses_of(case)
        pairings = {option: next(iter(poses[option].values())).pairing for option in case.remaining if poses[option]}
        options = {option: _face_clues(pairing) for option, pairing in pairings.items()}
        turns = {option: _turns(pairing) for option, pairing in pairings.items()}
        differences = [
            Difference(
                options=[a, b],
                net_faces=[face, neighbour],
                description=turned_differently(face, neighbour),
            )
            for a, b in combinations(options, 2)
            for face, neighbour in sorted(turns[a].keys() & turns[b].keys())
            if not turns[a][face, neighbour] & turns[b][face, neighbour]
        ]
        return Clues(options=options, differences=differences)


def turned_differently(face: int, neighbour: int) -> str:
    return f"Both show faces {face} and {neighbour}, with face {face} turned differently."


def _face_clues(pairing: Pairing) -> list[FaceClue]:
    names = pairing.names
    return [
        FaceClue(
            name=names[slot],
            net_face=pairing.numbers[slot],
            texture=match.texture,
            description=match.seen.marks.description,
            directional=not match.like_turns.all(),
            edges={names[k]: match.seen.marks.against[side] for k, side in pairing.neighbours[slot].items()},
        )
        for slot, match in enumerate(pairing.matches)
    ]


def _turns(pairing: Pairing) -> dict[tuple[int, int], set[tuple[int, int]]]:
    """For each face and neighbour shown, the sides of the face's pattern that could be the ones on their edge."""
    numbers = pairing.numbers
    return {
        (numbers[slot], numbers[neighbour]): {
            (mirrored, (turn - side - 1 if mirrored else turn + side) % match.seen.sides)
            for mirrored, turn in zip(*(axis.tolist() for axis in match.like_turns.nonzero()), strict=True)
        }
        for slot, match in enumerate(pairing.matches)
        for neighbour, side in pairing.neighbours[slot].items()
    }
