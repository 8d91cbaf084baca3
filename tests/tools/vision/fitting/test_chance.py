"""Drawings and textures that pass for parts of a puzzle by chance, and must not keep a reader busy."""

import cv2
import numpy as np
from PIL import Image

from benchmarks import no_puzzle
from benchmarks.no_puzzle import QUESTION, QUESTIONS, painted
from foldwise.graph import graph
from foldwise.schema.scene import Figure
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting import rectangles
from foldwise.tools.vision.page import lettering
from foldwise.tools.vision.page.parameters import LABELS
from foldwise.tools.vision.page.reading import page_of


def ask(image, question=QUESTION):
    return graph.invoke({"image": image, "question": question})


def labelled_triangles(labels):
    pixels = np.full((260, 200 * len(labels), 3), 255, np.uint8)
    for k, label in enumerate(labels):
        cv2.polylines(pixels, [np.array([(30, 170), (170, 170), (100, 30)]) + (200 * k, 0)], True, (0, 0, 0), 2)
        cv2.putText(pixels, label, (200 * k + 90, 210), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (0, 0, 0), 2, cv2.LINE_AA)
    return Image.fromarray(pixels)


def test_a_chance_net_in_a_crowd_is_not_taken_for_the_one_asked_about():
    assert "not read on any face" not in ask(painted(no_puzzle.worksheet, 103), QUESTIONS["faces"])["rationale"]


def test_a_glance_reads_no_grain(monkeypatch):
    speckles = cv2.resize(np.random.default_rng(0).integers(0, 2, (90, 270), np.uint8), (800, 260))
    pixels = np.asarray(labelled_triangles("A   ")).min(axis=2)
    pixels = np.minimum(pixels, 255 - 50 * speckles)
    figures = [Figure(picture="", box=(200 * k + 30, 30, 200 * k + 170, 170)) for k in range(4)]
    counts, read = [], lettering._read
    monkeypatch.setattr(lettering, "_read", lambda marks, *rest: counts.append(len(marks.boxes)) or read(marks, *rest))
    lettering.read_lettering(pixels, figures, [], most_marks=20)
    glanced = max(counts)
    lettering.read_lettering(pixels, figures, [])
    assert glanced < 20 < LABELS.grain * 20 < max(counts)


def test_only_cells_of_a_table_that_hang_together_are_folded(monkeypatch):
    pixels = np.full((420, 520, 3), 255, np.uint8)
    for x, y in np.ndindex(4, 3):
        cv2.rectangle(pixels, (60 + 100 * x, 60 + 100 * y), (160 + 100 * x, 160 + 100 * y), (0, 0, 0), 2)
    tried = []
    monkeypatch.setattr(rectangles, "_folded", lambda panes, scale: tried.append(panes))
    assert rectangles.read_rectangles(page_of(store.add(Image.fromarray(pixels)))) is None
    assert tried and all(len(rectangles._hinges(panes)) >= len(panes) - 1 for panes in tried)
