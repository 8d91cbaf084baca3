from foldwise.tools.geometry.boxes import around, gap, rows


def test_rows_run_from_the_top_left_whatever_their_heights():
    tall, short, below = (0, 0, 50, 100), (60, 5, 90, 35), (0, 95, 50, 140)
    assert rows([below, short, tall], tuple) == [[tall, short], [below]]


def test_a_row_may_slope():
    boxes = [(60 * k, 60 - 20 * k, 60 * k + 50, 110 - 20 * k) for k in range(4)]
    assert rows(boxes, tuple) == [boxes]


def test_gaps_and_bounds():
    assert gap((0, 0, 10, 10), (13, 5, 20, 30)) == 3
    assert around([(0, 0, 10, 10), (13, 5, 20, 30)]) == (0, 0, 20, 30)
