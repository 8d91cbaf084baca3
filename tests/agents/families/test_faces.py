import io
from collections import Counter
from random import Random

import pytest
from PIL import Image, ImageDraw, ImageFont
from typer.testing import CliRunner

from foldwise.cli import cli
from foldwise.evals.generators import Settings, faces, make_item
from foldwise.graph import graph
from foldwise.report.words import chinese
from foldwise.tools.vision.page import ocr
from tests.agents.families.named_faces import drawn, png
from tests.agents.model.servers import ChatServer

NET = ". 1 / 2 3 4 5 / . . 6"


def solve(image, question, **more):
    result = graph.invoke({"image": png(image), "question": question, **more})
    return result["answer"], result["status"]


@pytest.mark.parametrize("turn", range(4))
def test_a_net_is_read_whichever_way_up(turn):
    assert solve(drawn(NET, turn=turn), "If 3 is in front and 1 is on top, which is on the right?") == ("4", "solved")


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        (["Face 2", "Face 5", "Face 6"], ("B", "solved")),
        (["2", "4", "None of these"], ("C", "solved")),
        (["red", "green", "None of these"], ("C", "uncertain")),
        (["2", "5", "the one at the far end"], ("B", "uncertain")),
    ],
)
def test_text_choices(choices, expected):
    assert solve(drawn(NET), "Which face is opposite 3?", choices=choices) == expected


def test_choices_may_name_their_unknowns():
    question = "Opposite faces add up to 9. Find x and y.\nA. x=3, y=4\nB. y=3, x=4\nC. x=5, y=6"
    assert solve(drawn(". x / 2 y 7 5 / . . 6"), question) == ("A", "solved")


def test_a_box_with_dimension_arrows_and_a_face_cut_off():
    image = drawn(". A / B C D E / . F", widths=(50, 100, 50, 100), heights=(50, 76, 70))
    pen = ImageDraw.Draw(image)
    pen.line([(224, 74), (224, 46), (324, 46), (324, 74)], "black", 1)
    pen.polygon([(224, 46), (234, 42), (234, 50)], "black")
    assert solve(image.crop((0, 0, image.width, 196)), "Which face is opposite A?") == ("F", "solved")


@pytest.mark.parametrize("stub", [16, 24])
def test_the_stubs_of_a_cut_net_make_no_flat_box(stub):
    image = drawn(". A / . B / C D E / . F", widths=(100,) * 3, heights=(100,) * 4, margin=80)
    ImageDraw.Draw(image).line((182, 280, 278, 280), "white", 4)
    for left in range(182, 278, 8):
        ImageDraw.Draw(image).line((left, 280, left + 4, 280), "gray")
    answer, status = solve(image.crop((0, 0, image.width, 280 + stub)), "Which face is opposite A?")
    assert (answer, status) != ("B", "solved")


@pytest.mark.parametrize(("solid", "status"), [("solid", "solved"), ("cube", "uncertain")])
def test_five_faces_prove_nothing_of_a_cube(solid, status):
    assert solve(drawn("A B / . C D E"), f"The net is folded into a {solid}. Which face is opposite C?") == (
        "E",
        status,
    )


def test_an_open_box():
    assert solve(drawn("A B / . C D E"), "The net makes an open box. Which face is the bottom?") == ("B", "solved")


def test_a_sheet_that_is_no_net_has_no_answer():
    result = graph.invoke({"image": png(drawn("1 2 3 / 4 5 6")), "question": "Which face is opposite 3?"})
    assert result["status"] == "unanswered" and "neither a net that folds" in result["rationale"]


def test_a_count_on_a_sheet_that_is_no_net_says_why():
    sample = {"image": png(drawn("_ _ / _ _ _ _")), "question": "How many edges does the folded solid have?"}
    assert "neither a net that closes" in graph.invoke(sample)["rationale"]


def test_all_of_these():
    choices = ["1", "2", "4", "All of these"]
    assert solve(drawn(NET), "Which face is next to 3?", choices=choices) == ("D", "solved")


@pytest.mark.parametrize(("verb", "status"), [("is", "solved"), ("could be", "uncertain")])
def test_what_could_be_is_not_proved_undecided(verb, status):
    choices = ["2", "5", "Cannot be determined"]
    assert solve(drawn(NET), f"If 3 is on top, which face {verb} in front?", choices=choices) == ("C", status)


def test_a_prime_is_part_of_a_name():
    assert solve(drawn(". A / B C D E / . A'"), "Which face is opposite A?") == ("A'", "solved")


@pytest.mark.parametrize("height", [164, 190])
def test_a_small_digit_beside_a_number_is_no_part_of_it(height):
    image = drawn(". 1 / 2 3 4 5 / . 6")
    ImageDraw.Draw(image).text((134, height), "2", "black", ImageFont.load_default(16))
    assert solve(image, "Which face is opposite 1?")[1] == "uncertain"


def test_under_hybrid_the_model_is_told_how_a_net_with_unread_faces_folds():
    sample = {"image": png(drawn(NET)), "question": "Which face is opposite the lion?"}
    with ChatServer(lambda request: {"rationale": "I looked.", "answer": "5"}) as server:
        assert graph.invoke(sample, context=server.context(engine="hybrid"))["answer"] == "5"
    assert "computed exactly" in server.requests[0].text


def test_no_ocr_reaches_the_faces(tmp_path, monkeypatch):
    monkeypatch.setattr(ocr, "readings", lambda pixels: pytest.fail("the OCR was run"))
    drawn(". 我 / 爱 学 好 鸟 / . 鱼").save(file := tmp_path / "net.png")
    done = CliRunner().invoke(cli, ["solve", str(file), "--no-ocr", "--json", "-q", "与“学”相对的字是（ ）"])
    assert done.exit_code == 1 and "turned off" in done.stdout
    assert ocr.is_on() == ocr.is_installed()


def test_a_second_figure_is_a_doubt():
    page = Image.new("RGB", (520, 240), "white")
    page.paste(drawn(NET))
    ImageDraw.Draw(page).ellipse((360, 60, 480, 180), outline="black", width=2)
    assert solve(page, "Which face is opposite 3?") == ("5", "uncertain")


def test_chinese_characters_say_that_they_need_the_extra(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    result = graph.invoke({"image": png(drawn(". 我 / 爱 学 好 鸟 / . 鱼")), "question": "与“学”相对的字是（ ）"})
    assert result["status"] == "unanswered" and "app extra" in result["rationale"]


@pytest.mark.parametrize("question", faces.QUESTIONS)
def test_generated_puzzles_are_solved_in_both_languages(question):
    if question not in faces.USUAL_QUESTIONS and not ocr.is_installed():
        pytest.skip("needs the app extra")
    for index, (difficulty, options) in enumerate((("easy", 6), ("medium", 2), ("hard", 4))):
        item = make_item(Settings("faces", questions=question, difficulties=difficulty, options=options), index=index)
        result = graph.invoke(item.sample | {"question": chinese(item.wording) if index % 2 else item.question})
        assert (result["answer"], result["status"]) == (item.answer, "solved"), result["rationale"]
        assert len(item.reasons) == options


def test_picture_options_on_one_page():
    for index in range(3):
        item = make_item(Settings("faces", questions="opposite_picture", layout="page"), index=index)
        result = graph.invoke(item.sample)
        assert (result["answer"], result["status"]) == (item.answer, "solved"), result["rationale"]


def test_neither_a_keys_place_nor_its_size_gives_it_away(monkeypatch):
    monkeypatch.setattr(faces, "draw_named_net", lambda *_, **__: faces.draw_face("pips", "1"))
    settings = Settings("faces", questions=("face_sums", "opposite_rule"))
    items = [faces.make(settings, Random(seed), "all") for seed in range(240)]
    ranks = [sorted(item.choices.values(), key=int).index(item.choices[item.answer]) for item in items]
    for counts in (Counter(ranks), Counter(item.answer for item in items)):
        assert len(counts) == 4 and max(counts.values()) < 80


def test_options_may_be_larger_than_the_net():
    page = Image.new("RGB", (1100, 240), "white")
    page.paste(drawn(". red / blue green yellow purple / . orange"))
    for k, colour in enumerate(("green", "orange", "blue", "purple")):
        ImageDraw.Draw(page).rectangle((330 + 190 * k, 30, 500 + 190 * k, 200), colour, "black", 3)
    assert solve(page, "Which face is opposite the red face?") == ("B", "solved")


def test_a_stamp_beside_a_column_of_options_leaves_their_letters_in_doubt():
    page = Image.new("RGB", (800, 640), "white")
    page.paste(drawn(". red / blue green yellow purple / . orange"))
    for k, colour in enumerate(("green", "blue", "orange", "purple")):
        ImageDraw.Draw(page).rectangle((600, 30 + 150 * k, 700, 130 + 150 * k), colour, "black", 3)
    assert solve(page, "Which face is opposite the red face?") == ("C", "solved")
    ImageDraw.Draw(page).ellipse((470, 190, 550, 270), "pink")
    assert solve(page, "Which face is opposite the red face?")[1] == "uncertain"


def test_options_that_show_dots_in_a_square_are_answered_by_their_letter():
    page = Image.new("RGB", (1000, 330), "white")
    draw = ImageDraw.Draw(page)
    spots = {1: [4], 2: [0, 8], 3: [0, 4, 8], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8]}
    net = zip([(110, 20), (20, 110), (110, 110), (200, 110), (290, 110), (110, 200)], (1, 2, 3, 5, 4, 6), strict=True)
    for (x, y), count in [*net, *(((460 + 130 * k, 110), count) for k, count in enumerate((5, 6, 3, 2)))]:
        draw.rectangle((x, y, x + 90, y + 90), outline="black", width=2)
        for spot in spots[count]:
            draw.circle((x + 23 + 22 * (spot % 3), y + 23 + 22 * (spot // 3)), 7, "black")
    assert solve(page.resize((1500, 495)), "How many dots are opposite the face with 1 dot?") == ("B", "solved")


def test_a_row_of_dots_near_the_edge_of_a_thin_face_is_no_outline():
    item = make_item(Settings("faces", questions=("die_bottom",), style="stress"), 80, index=379)
    assert graph.invoke(item.sample)["answer"] == item.answer


def test_other_figures_are_no_options_where_the_choices_are_worded():
    image = Image.new("RGB", (1000, 620), "white")
    image.paste(drawn(NET), (20, 20))
    for k in range(3):
        image.paste(drawn("A . . / B C D / . . E", widths=(44,) * 3, heights=(44,) * 3), (60 + 300 * k, 400))
    assert solve(image, "Which face is opposite 3?", choices=["2", "5", "6"]) == ("B", "uncertain")


@pytest.mark.parametrize(
    "shadow",
    [
        [(0, 0), (500, 0), (440, 200), (0, 260)],
        [(200, 420), (250, 300), (490, 120), (540, 420)],
        [(390, 0), (463, 0), (433, 420), (370, 420)],
    ],
)
def test_a_hard_shadow_on_the_first_option_shifts_no_letter(shadow):
    page, shade = Image.new("RGB", (1100, 420), "white"), Image.new("L", (1100, 420))
    page.paste(drawn(". red / blue green yellow purple / . orange"), (0, 20))
    for k, colour in enumerate(("green", "blue", "orange", "purple")):
        ImageDraw.Draw(page).rectangle((360 + 170 * k, 80, 460 + 170 * k, 180), colour, "black", 3)
    ImageDraw.Draw(shade).polygon(shadow, 45)
    page.paste("black", mask=shade)
    assert solve(page, "Which face is opposite the red face?") == ("C", "solved")


def test_labels_by_the_squares_round_small_symbols_are_read():
    item = make_item(Settings("faces", layout="page", style="exam"), 91, index=42)
    page = Image.open(io.BytesIO(item.sample["image"])).convert("RGB")
    page.paste("white", (0, 330, 125, page.height))
    result = graph.invoke(item.sample | {"image": page})
    assert (result["answer"], result["status"]) == (item.answer, "uncertain") and "labelled A" in result["rationale"]
