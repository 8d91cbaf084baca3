import numpy as np
import pytest

from foldwise.schema.reason import code_of
from foldwise.tools.vision.fitting.lattice import best_rulings, read_flaps, read_squares, read_tabbed
from tests.tools.vision.fitting.drawn import CROSS, TABS, best, corner_error, grid, traced

ROW = [(0, 1), (1, 1), (2, 1), (3, 1)]


@pytest.mark.parametrize("turn", [0, 0.3])
@pytest.mark.parametrize(
    ("cells", "flaw"),
    [
        (CROSS, None),
        (CROSS[1:], "wrong_square_count"),
        ([*ROW, (0, 0), (1, 0)], "four_squares_meet"),
        ([*ROW, (0, 2), (2, 2)], "squares_overlap"),
    ],
)
def test_squares_are_found_with_their_flaw(cells, flaw, turn):
    reading = best(read_squares(traced(faces := grid(cells, turn=turn))))
    assert code_of(reading.flaw) == flaw and corner_error(reading, faces) < 2


def test_the_squares_that_overlap_are_named_by_their_numbers():
    assert best(read_squares(traced(grid([*ROW, (0, 2), (2, 2)])))).flaw.params == {"a": 1, "b": 2}


def test_four_squares_round_a_point_are_named_with_that_point():
    reading = best(read_squares(traced(faces := grid([*ROW, (0, 0), (1, 0)]))))
    facts = reading.flaw.params
    point = complex(*reading.patches[facts["faces"][0] - 1].corners[facts["corner"]])
    assert facts["faces"] == [1, 2, 5, 6] and sum(abs(face - point).min() < 2 for face in faces) == 4


def test_squares_are_not_counted_where_their_lines_run_on():
    *faces, beyond = grid([*ROW, (1, 0), (1, 2)])
    stubs = [[beyond[0], beyond[3]], [beyond[1], beyond[2]]]
    assert code_of(best(read_squares(traced(faces, stubs))).flaw) == "partly_read"


def test_an_empty_frame_is_no_block_of_squares():
    frame = traced(grid([], [[0, 3, 3 + 2j, 2j]]))
    assert best(read_squares(frame)).misfit > 2


def test_two_flaps_that_make_one_face_are_read_as_that_face():
    halves = [[2j, 1 + 2j, 1 + 2.5j, 2.5j], [2 + 2j, 3 + 2j, 3 + 2.5j, 2 + 2.5j]]
    reading = best(read_flaps(traced(grid([*ROW, (1, 0)], halves))))
    faces = [patch.face for patch in reading.patches]
    assert faces[0] == faces[1] and sorted(faces[1:]) == list(range(6))
    assert reading.misfit < 0.4 and reading.sheet and not reading.flaw


def test_flaps_that_leave_a_hole_give_no_reading():
    halves = [[2j, 1 + 2j, 1 + 2.5j, 2.5j], [2 + 0.5j, 3 + 0.5j, 3 + 1j, 2 + 1j]]
    assert list(read_flaps(traced(grid([*ROW, (4, 1)], halves)))) == []


def test_the_second_ruling_is_not_the_firsts_shoulder():
    votes = np.zeros((3, 10))
    votes[1, [0, 9, 5]] = 3, 2, 1
    assert list(best_rulings(votes, np.array([10, 20, 30]), apart=(1, 2))) == [(20, 0), (20, 10)]


def test_the_squares_are_found_inside_their_glue_tabs():
    reading = best(read_tabbed(traced(faces := grid(CROSS, TABS))))
    assert corner_error(reading, faces[:6]) < 2 and not reading.flaw


def test_tabs_do_not_hide_a_flaw():
    cells = [(0, 1), (1, 1), (2, 1), (3, 1), (0, 2), (2, 2)]
    assert code_of(best(read_tabbed(traced(grid(cells, TABS)))).flaw) == "squares_overlap"


def test_a_seventh_square_is_not_taken_for_a_tab():
    assert all(reading.misfit > 1 for reading in read_tabbed(traced(grid([*CROSS, (3, 2)]))))
