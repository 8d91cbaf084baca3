import pytest

from foldwise.schema.page import Line
from foldwise.tools.vision.page.printed import choice_of, is_back_matter, number_of, paragraphs


def line(text, x=0, y=0):
    return Line(text, (x, y, x + 10 * len(text), y + 20))


@pytest.mark.parametrize(("text", "number"), [("12. Which", "12"), ("Question 3", "3"), ("1.5 cm", None)])
def test_puzzle_numbers(text, number):
    assert number_of(line(text)) == number


def test_choices_in_words_and_back_matter():
    assert choice_of(line("E. None of the above")) == ("E", "None of the above")
    assert choice_of(line("A cube is folded")) is None
    assert is_back_matter([line("Answer key")]) and not is_back_matter([line("Cubes")])


def test_wrapped_lines_are_joined_and_labels_stay_apart():
    lines = [line("7."), line("Which cube can", 60), line("be folded?", 60, 24), line("A", 60, 48)]
    assert [block.text for block in paragraphs(lines)] == ["7. Which cube can\nbe folded?", "A"]
