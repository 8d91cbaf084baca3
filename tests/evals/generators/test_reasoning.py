"""A reader with only the words and the drawing follows each worked solution, and tests every claim in it."""

import re
from collections import Counter
from itertools import accumulate

import cv2
import numpy as np
import pytest

from foldwise.evals.generators import Settings, custom_item, make_item
from foldwise.evals.generators.reasoning.patterns import described
from foldwise.schema.scene import REFERENCE
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.loading import load_pixels
from foldwise.tools.render.marks import Mark

WAYS = {"top": -1j, "bottom": 1j, "left": -1, "right": 1, "upper": -1j, "lower": 1j}
ENDS = {"highest": -1j, "lowest": 1j, "leftmost": -1, "rightmost": 1}
WAY = r"(?:upper |lower )?(?:top|bottom|left|right)"


def points(patch):
    return np.array([complex(*corner) for corner in patch.corners])


def side_of(patch, words):
    """The side that faces most nearly that way."""
    corners, way = points(patch), sum(WAYS[word] for word in words.split())
    normals = (np.roll(corners, -1) - corners) * 1j
    normals *= np.sign(((corners - corners.mean()) / normals).real)
    return int(abs(np.angle(normals / way)).argmin())


def middle(patch, side):
    return np.roll(points(patch), -side)[:2].mean()


def numbered(text, drawn):
    """The face that each number stands for."""
    way = ENDS[re.search(rf"is the ({'|'.join(ENDS)})", text)[1]]
    found = {1: max(drawn.patches, key=lambda patch: (points(patch).mean() / way).real)}
    for number, words, parent in re.findall(rf"; (\d)(?: \([^;]*?\))? is on the ({WAY}) side of (\d)", text):
        fold = middle(found[int(parent)], side_of(found[int(parent)], words))
        rest = (patch for patch in drawn.patches if patch not in found.values())
        (found[int(number)],) = (p for p in rest if any(abs(middle(p, k) - fold) < 1 for k in range(len(p.corners))))
    assert len(found) == len(drawn.patches)
    return found


class Reader:
    def __init__(self, item, label, first, text):
        self.item, self.text, self.checked = item, text, Counter()
        self.net_name, self.view_name = (label, REFERENCE) if "Face 1" in text else (REFERENCE, label)
        self.faces = numbered(text if "Face 1" in text else first, item.readings[self.net_name])
        self.solid, self.view = solid_of(item.readings[self.net_name]), item.readings[self.view_name].patches

    def vertices(self, patch, side=None):
        ring = self.solid.faces[patch.face]
        return set(ring if side is None else (ring * 2)[side : side + 2])

    def edge(self, words, number):
        return self.vertices(self.faces[int(number)], side_of(self.faces[int(number)], words))

    def shared(self, *numbers):
        return set.intersection(*(self.vertices(self.faces[int(number)]) for number in numbers))

    def clockwise(self, numbers):
        a, b, c = self.solid.normals[[self.faces[int(number)].face for number in numbers[:3]]]
        return bool(self.shared(*numbers)) and np.linalg.det([a, b, c]) < 0

    def shows(self, seen, number, turn, step=1):
        """Whether the pixels agree, with the first corner in view on this corner of the net's face."""
        own = self.faces[int(number)].corners
        if len(own) != len(seen.corners):
            return False
        flat = self.solid.flat_faces[seen.face]
        flat = 8 + 8j + 80 * (flat - complex(flat.real.min(), 0)) / max(np.ptp(flat.real), np.ptp(flat.imag))
        target = np.float32([flat.real, flat.imag]).T

        def straight(name, corners):
            source = np.float32(corners)
            if len(corners) == 3:
                matrix = np.vstack([cv2.getAffineTransform(source, target), (0, 0, 1)])
            else:
                matrix = cv2.findHomography(source, target)[0]
            pixels = cv2.warpPerspective(load_pixels(self.item.pictures[name], name), matrix, (96, 96))
            return cv2.blur(pixels, (3, 3)).astype(int)

        inside = cv2.erode(cv2.fillPoly(np.zeros((96, 96), np.uint8), [np.int32(target)], 1), np.ones((9, 9))) > 0
        turned = [own[(turn + step * k) % len(own)] for k in range(len(own))]
        apart = abs(straight(self.view_name, seen.corners) - straight(self.net_name, turned)).max(axis=-1)
        # Foreshortening blurs edges, so a thin band of difference does not count.
        return cv2.erode(np.uint8(apart > 60), np.ones((3, 3)))[inside].mean() < 0.003

    def turns(self, seen, number, step=1):
        return [turn for turn in range(len(seen.corners)) if self.shows(seen, number, turn, step)]

    def claims(self, name, pattern):
        found = re.findall(pattern, self.text)
        self.checked[name] += len(found)
        return found

    def check(self):
        likes = self.claims("like", r"(\w+) face \([^;]*?\) looks like (no face|face [\d, or]*\d)")
        places = {place: seen for (place, _), seen in zip(likes, self.view, strict=True)}
        for (_, named), seen in zip(likes, self.view, strict=True):
            exact = {str(n) for n in self.faces if self.turns(seen, n) or self.turns(seen, n, -1)}
            assert exact == set(re.findall(r"\d", named))
        for pair in self.claims("opposite", r"faces (\d) and (\d) end up opposite"):
            assert np.allclose(self.solid.normals[[self.faces[int(n)].face for n in pair]].sum(axis=0), 0, atol=1e-6)
        for pair in self.claims("apart", r"faces (\d) and (\d) share an edge here, and none"):
            assert len(self.shared(*pair)) < 2
        for ring in self.claims("corner", r"faces ([\d, and]+) run clockwise"):
            assert self.clockwise(re.findall(r"\d", ring))
        for here, folded in self.claims("order", r"run ([\d, ]+) here, and ([\d, ]+) when"):
            assert self.clockwise(folded.split(", ")) and not self.clockwise(here.split(", "))
        for f, g in self.claims("apex", r"round the apex, face (\d) comes just before face (\d) here"):
            a, b = self.solid.normals[[self.faces[int(number)].face for number in (f, g)]]
            assert np.linalg.det([a, b, -self.solid.normals[0]]) > 0  # So folded, they go anticlockwise.
        for a, f, b, g in self.claims("seam", rf"the ({WAY}) side of (\d) meets the ({WAY}) side of (\d)"):
            assert self.edge(a, f) == self.edge(b, g)
        for place, number in self.claims("mirror", r"the (\w+) face shows face (\d) in mirror image"):
            assert self.turns(places[place], number, -1) and not self.turns(places[place], number)
        turned = r"face (\d) lies along the ([a-z, ]+) side of (\d) here, while folding brings it to the ([a-z ]+) side"
        for g, here, f, folded in self.claims("turn", turned):
            assert self.edge(folded, f) == self.shared(f, g)
            said = {side_of(self.faces[int(f)], words) for words in re.findall(WAY, here)}
            assert said in list(self.sides_along(f, g, likes)) and side_of(self.faces[int(f)], folded) not in said
        return self.checked

    def sides_along(self, f, g, likes):
        """For each two faces in view that look like these, the sides of the first that the second could be along."""
        first, second = ([seen for (_, n), seen in zip(likes, self.view, strict=True) if m in n] for m in (f, g))
        for seen in first:
            for k in range(n := len(seen.corners)):
                if any(other is not seen and self.vertices(seen, k) <= self.vertices(other) for other in second):
                    yield {(turn + k) % n for turn in self.turns(seen, f)}


def followed(item):
    first, *options, last = item.solution(item)
    checked = Counter()
    for (label, fault), text in zip(item.metadata["faults"].items(), options, strict=True):
        assert text.startswith(f"{label}: ") and text.endswith(f"So {label} {'does not fit' if fault else 'fits'}.")
        checked += Reader(item, label, first, text).check()
    assert re.findall(r"\b[A-F]\b", last) == item.answer.split(",")
    return checked


def test_every_kind_of_claim_holds_in_the_drawing():
    checked = Counter()
    for seed, solid in enumerate(["cube", "cube", "octahedron", "square_pyramid", "tetrahedron", "triangular_prism"]):
        faults = ["turned", None, "mirrored", "foreign", *["swapped", "opposite"][: (2, 2, 2, 1, 0, 0)[seed]]]
        patterns = ["shape:hook/red", "shape:flag", "shape:ell/blue", "shape:wedge/green", "shape:bolt/purple"]
        patterns = [*patterns, "shape:flag/orange", "shape:hook/cyan", "shape:ell/pink"]
        count = {"cube": 6, "octahedron": 8, "tetrahedron": 4}.get(solid, 5)
        question = "solid_to_net" if seed % 2 else "can"
        shape = [1.0] if "_" in solid else None  # Regular faces, on which a symbol turns as its pixels do.
        item = custom_item(faults, patterns[:count], solid=solid, shape=shape, question=question, seed=seed)
        checked += followed(item)
    assert set(checked) >= {"like", "opposite", "corner", "order", "seam", "mirror", "turn"}


def test_two_sides_of_a_pyramid_have_an_order_round_its_apex():
    item = custom_item(["swapped", None, "swapped"], solid="square_pyramid", camera="orthographic", seed=2)
    assert followed(item)["apex"] > 0


def test_repeated_faces_are_taken_case_by_case():
    patterns = ["blank", "shape:arrow", "blank", "shape:arrow", "shape:bar/red", "shape:bar/red"]
    item = custom_item(["turned", None, "turned", None], patterns, seed=1)
    assert followed(item)["turn"] > 2
    text = " ".join(item.solution(item))
    assert text.count("If the") > 2 and "Take them as" in text


def test_upright_symbols_are_never_argued_from_their_turn():
    for index in range(4):
        item = make_item(Settings(solids="cube", habits="upright_symbols"), index=index)
        first, *rest = item.solution(item)
        assert "decides nothing" in first and not re.search("side of|mirror|pattern", " ".join(rest))


def rolled(drawn, faces):
    """The way that each square of a blank figure faces, once folded."""
    centres = {number: points(patch).mean() for number, patch in faces.items()}
    step, frames = np.diff(points(drawn.patches[0]))[0], {1: np.eye(3, dtype=int)}
    for _ in faces:
        for old, new in [(old, new) for old in frames for new in faces if new not in frames]:
            move = np.round((centres[new] - centres[old]) / step)
            (x, y, normal), a, b = frames[old], int(move.real), int(move.imag)
            if abs(move) == 1:
                frames[new] = np.array([-a * normal if a else x, -b * normal if b else y, a * x + b * y])
    return {str(number): frame[2] for number, frame in frames.items()}


@pytest.mark.parametrize("question", ["is_a_net", "not_a_net"])
def test_blank_figures_fold_as_is_said(question):
    for index in range(3):
        item = make_item(Settings(solids="cube", questions=question), index=index)
        for (label, fault), text in zip(item.metadata["faults"].items(), item.solution(item)[1:-1], strict=True):
            facing = rolled(item.readings[label], numbered(text, item.readings[label]))
            same, opposite = (
                re.findall(r"(\d) and (\d) land on the same", text),
                re.findall(r"(\d) opposite (\d)", text),
            )
            assert (len(same), len(opposite)) == ((1, 0) if fault else (0, 3))
            assert all((facing[a] == facing[b]).all() for a, b in same)
            assert all((facing[a] == -facing[b]).all() for a, b in opposite)


def has_corner(item, label, across, down):
    """Whether a level and an upright line meet there, in a flat view whose box is the cube's."""
    ink = load_pixels(item.pictures[label], label).min(axis=-1) < 128
    rows, columns = ink.nonzero()
    cell = (np.ptp(columns) - 2) / 20
    x, y, reach = round(columns.min() + 1 + across * cell), round(rows.min() + 1 + down * cell), round(0.6 * cell)
    left, right, up, below = (
        ink[y + dy - 1 : y + dy + 2, x + dx - 1 : x + dx + 2].any()
        for dx, dy in ((-reach, 0), (reach, 0), (0, -reach), (0, reach))
    )
    return (left or right) and (up or below) and not (left and right and up and below)


@pytest.mark.parametrize("question", ["top_view", "left_view", "right_view"])
def test_a_stepped_solids_corner_is_in_one_drawing_and_not_the_other(question):
    item = make_item(Settings(family="steps", questions=question, difficulties="hard"), 2)
    sizes, _, *options, _ = item.solution(item)
    assert [int(z) for z in re.findall(r"z = (\d+)", sizes)] == list(accumulate(item.metadata["heights"]))
    for text in (text for text in options if text[0] != item.answer):
        at = {axis: int(value) for axis, value in re.findall(r"([xyz]) = (\d+)", text)}
        place = at["y"] if "y" in at else 20 - at["x"], 20 - at["z"] if "z" in at else at["x"]
        has = "It has a corner" in text
        assert (has_corner(item, text[0], *place), has_corner(item, item.answer, *place)) == (has, not has)


@pytest.mark.parametrize("question", ["rotation", "completion"])
def test_a_corner_that_an_option_lacks_is_one_of_the_solids(question):
    for index in range(3):
        item = make_item(Settings(family="steps", questions=question), 2, index=index)
        text = " ".join(item.solution(item))
        assert text.count("a corner at") == 3
        xs, ys = ({0, *(corner[k] for level in item.metadata["corners"] for corner in level)} for k in (0, 1))
        for x, y, z in re.findall(r"would show a corner at \(x, y, z\) = \((\d+), (\d+), (\d+)\)", text):
            assert int(x) in xs and int(y) in ys and int(z) in (0, *accumulate(item.metadata["heights"]))


@pytest.mark.parametrize(
    ("mark", "habits", "words"),
    [
        (Mark("shape:ell/orange"), [], "an orange L shape"),
        (Mark("pips:3/black"), ["dark_mode"], "3 pips"),
        (Mark("lines:0-4,1-c"), [], "a corner-to-corner line and a side-to-centre line"),
        (Mark("icon:hot_pepper"), [], "the hot pepper icon"),
        (Mark("icon:IMG_7", file=b"<svg/>"), [], "an icon"),
    ],
)
def test_a_pattern_is_named_by_what_can_be_seen(mark, habits, words):
    assert described(mark, 4, habits) == words
