import io
import random

import cv2
import numpy as np
import pytest
from PIL import Image

from foldwise.tools.geometry.projections import at_origin
from foldwise.tools.render.canvas import Style
from foldwise.tools.render.pages import write
from foldwise.tools.render.squares import draw_squares
from foldwise.tools.render.stacks import ISOMETRIC, StackStyle, draw_stack
from foldwise.tools.render.wear import Wear, wear_out
from foldwise.tools.vision.fitting.squares import read_squares

L = {(0, 0), (1, 0), (2, 0), (0, 1)}
RING = {(x, y) for x in range(3) for y in range(3)} - {(1, 1)}
FILLS = [(255, 255, 255), (190, 190, 190), (250, 200, 60), (60, 120, 220)]


def jpeg(pixels, quality):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=quality)
    return np.array(Image.open(file))


@pytest.mark.parametrize(
    "cells",
    [{(0, 0)}, {(0, 0), (1, 0), (2, 0), (3, 0)}, RING | {(1, 1)}, L, {(0, 0), (1, 1)}, {(0, 0), (2, 0), (2, 1)}],
)
@pytest.mark.parametrize("fill", FILLS[:3])
def test_any_cells_are_read(cells, fill):
    found = read_squares(draw_squares(cells, fill=fill).pixels)
    assert found.cells == cells and found.ruled and found.misfit < 1 and not found.marked


@pytest.mark.parametrize("level", [215, 195, 170])
@pytest.mark.parametrize("step", [20, 40])
def test_the_ruling_of_squared_paper_adds_no_cell(level, step):
    pixels = np.full((280, 280, 3), 255, np.uint8)
    pixels[::step], pixels[:, ::step] = level, level
    for x, y in L:
        cv2.rectangle(pixels, (80 + 40 * x, 120 - 40 * y), (120 + 40 * x, 160 - 40 * y), (0, 0, 0), 2)
    found = read_squares(pixels, (76, 76, 205, 165))
    assert found.cells == L and found.misfit < 1


def test_worn_figures_are_read():
    rng = random.Random(3)
    for seed in range(60):
        cells = {(0, 0)}
        while len(cells) < rng.randint(3, 9):
            x, y = rng.choice(sorted(cells))
            cells.add(rng.choice([(x + 1, y), (x - 1, y), (x, y + 1)]))
        style = Style(pen=rng.uniform(1, 3), gaps=rng.randrange(3), seed=seed)
        pixels = draw_squares(cells, style, rng.randint(22, 60), rng.choice(FILLS)).pixels
        wear = Wear(blur=rng.uniform(0, 0.8), skew=rng.uniform(-3, 3), paper=rng.choice([(255,) * 3, (245, 238, 215)]))
        found = read_squares(jpeg(wear_out(pixels, wear, seed)[0], rng.randint(45, 90)))
        assert found and found.shows(cells) and found.misfit < 1, seed


def test_an_outline_may_be_cropped_off():
    assert read_squares(draw_squares(L).pixels[5:-9, 5:-5]).cells == L


def test_specks_at_the_edge_are_no_cropped_outline():
    notched = {(0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (0, 1), (2, 1), (3, 1)}
    pixels = np.pad(draw_squares(notched, Style(pen=2), 43).pixels, ((8, 8), (8, 8), (0, 0)), constant_values=255)
    for place, radius in (((152, 2), 4), ((169, 8), 2), ((8, 2), 2)):
        cv2.circle(pixels, place, radius, (0, 0, 0), -1)
    found = read_squares(pixels)
    assert not found or found.misfit >= 1 or found.cells == notched


def test_a_caption_and_a_label_are_left_out():
    pixels = np.pad(draw_squares(L).pixels, ((0, 30), (30, 0), (0, 0)), constant_values=255)
    write(pixels, "Front view", 18, 36, 80)
    write(pixels, "A.", 18, 6, 30)
    assert read_squares(pixels).cells == L


def test_on_a_ruled_board_only_shaded_cells_count():
    shaded = {(1, 1), (2, 1), (3, 3)}
    ruling, figure = draw_squares(set(np.ndindex(4, 4))).pixels, draw_squares(shaded, fill=FILLS[1]).pixels
    pixels = np.minimum(ruling, np.pad(figure, ((0, 32), (32, 0), (0, 0)), constant_values=255))
    assert read_squares(pixels).cells == at_origin(shaded)


def test_a_hole_shows_only_among_shaded_cells():
    white, grey = (read_squares(draw_squares(RING, fill=fill).pixels) for fill in FILLS[:2])
    assert white.shows(RING) and white.shows(RING | {(1, 1)})
    assert grey.shows(RING) and not grey.shows(RING | {(1, 1)})


def test_print_in_a_cell_is_noted_and_does_not_tilt_the_grid():
    found = read_squares(draw_squares(L, Style(pen=1), 40, texts={(0, 0): "2", (0, 1): "2"}).pixels)
    assert found.marked == {(0, 0), (0, 1)}
    assert np.allclose(found.places[0, 1], (6, 6, 46, 46), atol=1)


def test_bricks_are_on_no_grid():
    pixels = np.full((100, 100, 3), 255, np.uint8)
    for x, y in ((10, 50), (50, 50), (30, 10)):
        cv2.rectangle(pixels, (x, y), (x + 40, y + 40), (0, 0, 0), 2)
    assert read_squares(pixels).staggered and not read_squares(pixels).shows(L)


def test_other_figures_are_refused():
    blank = np.full((90, 160, 3), 255, np.uint8)
    word = blank.copy()
    write(word, "Cubes", 40, 10, 20)
    solids = [draw_stack(frozenset({(0, 0, 0), (1, 0, 0)}), style) for style in (StackStyle(), StackStyle(ISOMETRIC))]
    noise = np.random.default_rng(0).integers(0, 256, blank.shape, dtype=np.uint8)
    for pixels in (blank, blank[:3], word, cv2.circle(blank.copy(), (45, 45), 35, (0, 0, 0), 2), *solids):
        assert read_squares(pixels) is None
    assert not (found := read_squares(noise)) or not found.shows(L)


@pytest.mark.parametrize(("patch", "added"), [(np.s_[80:120, 160:200], {(2, 1)}), (np.s_[:120, 160:], set())])
def test_a_pale_cell_with_no_outline_is_added_in_doubt_and_a_panel_is_not(patch, added):
    pixels = np.full((280, 280, 3), 255, np.uint8)
    pixels[patch] = 220, 232, 248
    for x, y in L:
        for colour, pen in ((60, 120, 200), -1), ((0, 0, 0), 2):
            cv2.rectangle(pixels, (80 + 40 * x, 120 - 40 * y), (120 + 40 * x, 160 - 40 * y), colour, pen)
    found = read_squares(pixels, (76, 76, 205, 165))
    assert found.cells == L | added and (found.misfit >= 1) == bool(added)
