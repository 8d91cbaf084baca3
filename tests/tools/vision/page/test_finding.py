import json
import re
import socket

import pytest
from typer.testing import CliRunner

from foldwise import PuzzleError
from foldwise.cli import cli
from foldwise.graph.runs import solve
from foldwise.tools.vision.page import ocr
from foldwise.tools.vision.page import pdf as pdf_module
from foldwise.tools.vision.page.finding import find_puzzles
from foldwise.tools.vision.page.reading import page_of
from foldwise.tools.vision.page.splitting import drawings
from tests.tools.vision.page.books import CAN, CANNOT, Page, pdf, puzzle, quiz_on_a_phone


def found_in(source, **options):
    found = find_puzzles(source, **{"use_ocr": False, **options})
    return [(one.page, one.number, one.question, len(drawings(page_of(one.picture)))) for one in found]


def solve_document(source, question=None, **options):
    for found in find_puzzles(source, has_question=bool(question), **options):
        yield found, solve(found.sample(question))


def answers(source, **options):
    return [(run.result["answer"], run.result["status"]) for _, run in solve_document(source, **options)]


def two_rows(first=f"1. {CAN}", second=f"2. {CANNOT}", labels="ABCD"):
    return Page().row(puzzle("can"), 60, first, labels).row(puzzle("cannot"), 400, second, labels)


def test_a_book_gives_its_key_and_skips_what_is_no_puzzle():
    cover = Page().text("Spatial reasoning practice", 300, 200)
    cut_outs = Page().text("Nets to cut out", 20, 20).row(puzzle("can"), 60)
    book = pdf(
        cover, two_rows().text("Page 2", 480, 730), Page().text("Answer key", 20, 20).text("1. A", 20, 60), cut_outs
    )
    assert found_in(book) == [(2, "1", f"1. {CAN}", 5), (2, "2", f"2. {CANNOT}", 5)]
    assert answers(book, use_ocr=False) == [(puzzle("can").answer, "solved"), (puzzle("cannot").answer, "solved")]


def test_solving_a_worksheet_of_twenty_gives_its_answer_key(tmp_path):
    sheet, run = str(tmp_path / "sheet.pdf"), CliRunner().invoke
    assert run(cli, ["generate", "--worksheet", sheet, "--count", "20", "--seed", "1"]).exit_code == 0
    with (tmp_path / "sheet.pdf").open("rb") as file:
        printed = [line.text for _, _, lines in pdf_module.read_pages(file, sheet, range(6, 10)) for line in lines]
    results = json.loads(run(cli, ["solve", sheet, "--json"]).stdout)
    key = [text for text in printed if re.fullmatch(r"\d+\. [A-D]", text)]
    assert len(key) == 20 and [f"{one['puzzle']['number']}. {one['answer']}" for one in results] == key
    assert sum("cannot" in one["puzzle"]["question"] for one in results) > 2


def test_ocr_reads_a_scanned_question_and_labels_out_of_order_offline(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("OCR opened a connection"))
    labels = "CADB"
    solved = list(solve_document(pdf(two_rows(labels=labels).scanned())))
    for (found, run), kind in zip(solved, ("can", "cannot"), strict=True):
        assert run.case.goal.polarity == kind and found.number
        assert run.result["answer"] == labels["ABCD".index(puzzle(kind).answer)]
        assert run.result["status"] == "solved"


def test_a_picture_of_one_puzzle_is_kept_whole_and_its_none_choice_is_read():
    page = Page(1000, 360).row(puzzle("can"), 10, CAN).text("E. None of the above", 330, 310)
    (found,) = find_puzzles(page.picture())
    assert found.picture.pixels.shape == (360, 1000, 3)
    assert (found.question, found.choices) == (CAN, {"E": "None of the above"})
    assert found.sample("Which cannot?")["question"] == "Which cannot?"


def test_a_given_question_spares_the_line_detector_and_labels_still_count(monkeypatch):
    monkeypatch.setattr(ocr, "_detector", lambda: pytest.fail("the detector was loaded"))
    page = Page(1000, 380).row(puzzle("can"), 10, CANNOT, "DCAB").text("E. None of the above", 330, 320)
    ((found, run),) = solve_document(page.picture(), question=CAN)
    assert found.choices == {"E": "None of the above"}
    assert run.result["answer"] == "DCAB"["ABCD".index(puzzle("can").answer)]


@pytest.mark.parametrize(("ground", "ink"), [("#f4f5f7", "black"), ("#16181c", "white")], ids=["light", "dark"])
def test_a_phone_screenshot_needs_no_cropping(ground, ink):
    ((found, run),) = solve_document(quiz_on_a_phone(puzzle("cannot"), CANNOT, ground, ink))
    assert found.question == CANNOT and list(run.result["verdicts"]) == list("ABCD")
    assert (run.result["answer"], run.result["status"]) == (puzzle("cannot").answer, "solved")


def test_the_next_question_at_the_foot_of_a_screenshot_is_left_out():
    page = Page(1000, 400).row(puzzle("can"), 10, f"7. {CAN}").text(f"8. {CANNOT}", 20, 350)
    assert found_in(page.picture(), use_ocr=True) == [(None, "7", f"7. {CAN}", 5)]


@pytest.mark.parametrize(("tilt", "zoom"), [(-7, 0.8), (4, 0.97)], ids=["whole", "corners cut off"])
def test_a_photo_of_a_page_on_a_desk_is_straightened(tilt, zoom):
    solved = list(solve_document(two_rows().photographed(tilt, zoom)))
    assert [run.case.goal.polarity for _, run in solved] == ["can", "cannot"]
    assert [run.result["answer"] for _, run in solved] == [puzzle("can").answer, puzzle("cannot").answer]


def test_two_columns_with_wrapped_questions_and_numbers_for_labels():
    page = Page(1000, 1500)
    for number, (x, y) in enumerate([(20, 20), (20, 760), (520, 20), (520, 760)], 1):
        page.text(f"{number}. Which cube", x, y).text("cannot be folded?", x, y + 24)
        page.figure(puzzle("cannot").pictures["reference"], x + 80, y + 60, 230)
        page.options(puzzle("cannot"), x + 30, y + 310, ["1.", "2.", "3.", "4."], columns=2)
    assert found_in(pdf(page)) == [(1, str(k), f"{k}. Which cube cannot be folded?", 5) for k in (1, 2, 3, 4)]


def test_bare_numbers_share_the_instruction_above_them():
    first = two_rows("1.", "2.", "1234").text(f"Questions 1-3: {CANNOT}", 20, 5)
    found = found_in(pdf(first, Page().row(puzzle("can"), 60, "3.")))
    assert found == [(page, number, f"Questions 1-3: {CANNOT}", 5) for page, number in ((1, "1"), (1, "2"), (2, "3"))]


def test_a_puzzle_runs_over_the_page():
    item = puzzle("cannot")
    first = Page().row(puzzle("can"), 60, f"1. {CAN}").text(f"2. {CANNOT}", 20, 400)
    first.figure(item.pictures["reference"], 50, 440, 230)
    second = Page().options(item, 50, 30).row(puzzle("can"), 300, f"3. {CAN}")
    book = pdf(first, second)
    assert found_in(book) == [(1, "1", f"1. {CAN}", 5), (1, "2", f"2. {CANNOT}", 5), (2, "3", f"3. {CAN}", 5)]


def test_a_question_under_its_net_stays_with_it():
    page = Page(800, 1100)
    for y, question in ((10, CAN), (560, CANNOT)):
        page.figure(puzzle("can").pictures["reference"], 250, y, 230).text(question, 20, y + 245)
        page.options(puzzle("can"), 50, y + 285)
    assert found_in(pdf(page)) == [(1, None, CAN, 5), (1, None, CANNOT, 5)]


@pytest.mark.parametrize("kinds", [("can", "solid_to_net"), ("is_a_net",) * 3])
def test_without_any_text_the_shapes_part_the_puzzles(kinds):
    page = Page(1000, 300 * len(kinds))
    for k, kind in enumerate(kinds):
        page.options(puzzle(kind), 320, 300 * k + 60, labels="")
        if "reference" in puzzle(kind).pictures:
            page.figure(puzzle(kind).pictures["reference"], 50, 300 * k + 20, 220)
    assert found_in(page.picture()) == [(None, None, None, len(puzzle(kind).pictures)) for kind in kinds]


def test_eight_options_are_one_puzzle():
    page = Page().row(puzzle("can"), 20).options(puzzle("cannot"), 320, 400, "EFGH")
    assert found_in(pdf(page)) == [(1, None, None, 9)]


def test_a_lone_net_in_a_pdf_is_read():
    assert found_in(pdf(Page().figure(puzzle("can").pictures["reference"], 50, 50, 300))) == [(1, None, None, 1)]


def test_pages_can_be_chosen_and_are_limited(monkeypatch):
    book = pdf(two_rows(), Page().row(puzzle("can"), 60, f"3. {CAN}"))
    monkeypatch.setattr(pdf_module, "MAX_PAGES", 1)
    assert found_in(book, pages=[2]) == [(2, "3", f"3. {CAN}", 5)]
    with pytest.raises(PuzzleError, match="limit is 1"):
        found_in(book)
    with pytest.raises(PuzzleError, match="no page 3"):
        found_in(book, pages=[3])


@pytest.mark.parametrize(
    ("book", "cause"),
    [
        (pdf(Page(), encrypt="secret"), "needs a password"),
        (pdf(Page())[:200], "is cut off or damaged"),
        (pdf(Page().text("Only words.", 20, 20)), "holds no figures"),
    ],
    ids=["locked", "cut", "prose"],
)
def test_a_bad_pdf_names_the_cause(book, cause):
    with pytest.raises(PuzzleError, match=f"^book.pdf: the PDF {cause}"):
        list(find_puzzles(book, "book.pdf"))
