"""A puzzle whose answer is a value or a text choice, through every route."""

import io
import json

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from foldwise import Puzzle, PuzzleError
from foldwise.agents.families import FAMILIES
from foldwise.evals.datasets import export, read_rows
from foldwise.evals.generators import Settings, make_item
from foldwise.evals.methods.method import PROMPTED, Method
from foldwise.evals.scoring import Scorer
from foldwise.graph import Context, graph
from foldwise.tools.files import data_url
from foldwise.training import answer_reward
from tests.agents.families.bars import ASKED, Bars, bars
from tests.agents.families.test_table import command
from tests.agents.model.servers import ChatServer, http

DOUBTED = f"{ASKED} Omit the first."
SERVER = ChatServer(None)


@pytest.fixture(autouse=True)
def family(monkeypatch):
    monkeypatch.setitem(FAMILIES, "bars", "tests.agents.families.bars:Bars")


@pytest.fixture(scope="module", autouse=True)
def one_server():
    with SERVER:
        yield


def asked(sample, reply, engine="model"):
    SERVER.respond, SERVER.requests = lambda request: reply, []
    result = graph.invoke({"image": bars(3), "question": ASKED} | sample, context=SERVER.context(engine=engine))
    return result["answer"], result["status"], result["engine"]


def rows(folder, *cells):
    records = [{"image": data_url(bars(7), "png"), "question": ASKED} | each for each in cells]
    (folder / "puzzles.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return list(read_rows(folder))


@pytest.mark.parametrize(
    ("sample", "said", "answer"),
    [
        ({}, "3", "3"),
        ({}, "5 cubes", "5"),
        ({"choices": ["3", "4"]}, "b", "B"),
        ({"question": f"{ASKED}\nA. 2\nB. 3\nC. 4"}, "B", "B"),
        ({"image": bars(0)}, "−2.0", "-2"),
    ],
)
def test_the_model_engine_asks_outright_and_tells_nothing_of_geometry(sample, said, answer):
    assert asked(sample, {"rationale": "I looked.", "answer": said}) == (answer, "uncertain", "model")
    (request,) = SERVER.requests
    assert len(request.images) == 1 and "geometric solver" not in request.text


@pytest.mark.parametrize("reply", [{"rationale": "No idea.", "answer": None}, http(400)])
def test_geometry_never_answers_for_the_model_but_its_guess_stands_under_hybrid(reply):
    assert asked({}, reply) == (None, "unanswered", "model")
    assert asked({"question": DOUBTED}, reply, "hybrid") == ("3", "uncertain", "geometry")
    assert asked({"question": DOUBTED, "choices": ["2", "3"]}, reply, "hybrid") == ("B", "uncertain", "geometry")


def test_an_unread_puzzle_is_claimed_once(monkeypatch):
    claims, claim = [], Bars.claim
    monkeypatch.setattr(Bars, "claim", lambda self, case: claims.append(case.question) or claim(self, case))
    assert asked({"image": bars(0)}, {"rationale": "None.", "answer": "0"}) == ("0", "uncertain", "model")
    assert claims == [ASKED]


def test_the_claims_still_route_what_a_plug_in_could_not_read():
    SERVER.respond, SERVER.requests = lambda request: {"rationale": "I looked.", "answer": "3"}, []
    context = SERVER.context(engine="model", reader=lambda case: "Too dark.")
    assert graph.invoke({"image": bars(3), "question": ASKED}, context=context)["answer"] == "3"
    assert len(SERVER.requests) == 1


def test_hybrid_hands_over_only_what_is_not_solved():
    assert asked({}, http(400), "hybrid") == ("3", "solved", "geometry") and not SERVER.requests
    assert asked({"question": DOUBTED}, "One is left out.\nAnswer: 2", "hybrid") == ("2", "uncertain", "model")
    assert "The best guess is 3" in SERVER.requests[0].text
    assert asked({"image": bars(0)}, {"rationale": "None.", "answer": "0"}, "hybrid") == ("0", "uncertain", "model")


def test_a_given_polarity_does_not_excuse_unread_words():
    sample = {"image": bars(3), "question": f"{ASKED} Zorp the frobs."}
    assert graph.invoke(sample, context=Context(polarity="can"))["status"] == "uncertain"


def test_keys_may_be_values_or_name_choices_in_the_question(tmp_path):
    inline = f"{ASKED}\nA. 6\nB. 7\nC. 8"
    cells = [{"answer": 7.0}, {"answer": "$7$ cubes"}, {"answer": "8"}]
    cells += [{"question": inline, "answer": "7"}, {"choices": ["7", "B", "9"], "answer": "A"}]
    read = rows(tmp_path, *cells)
    assert [row.answer for row in read] == ["7", "7", "8", "B", "A"]
    for name in ("copy.tsv", "copy.parquet", "copy.jsonl"):
        export(tmp_path / "puzzles.jsonl", tmp_path / name)
        assert [(row.answer, row.choices) for row in read_rows(tmp_path / name)] == [
            (r.answer, r.choices) for r in read
        ]
    command("eval", tmp_path / "puzzles.jsonl", "--out", tmp_path / "run", "--workers", 1, "--circular")
    said = [json.loads(line) for line in (tmp_path / "run" / "predictions.jsonl").read_text().splitlines()]
    assert [each["outcome"] for each in said] == ["right", "right", "wrong", "right", "right"]
    assert said[2]["dispute"] == "The key is 8, but geometry proves 7."
    assert said[4]["circular"] == {"right": True, "answers": ["A"] * 3}
    assert "key 8, answered 7" in (tmp_path / "run" / "report.html").read_text("utf-8")


def test_a_value_may_be_asked_for_with_a_blank(tmp_path):
    blanks = [
        "This is the net of a cube. The number on the face opposite the owl is ____.",
        "还要 ____ 个才能拼成正方体。",
    ]
    assert [row.answer for row in rows(tmp_path, *({"question": text, "answer": 2} for text in blanks))] == ["2", "2"]


def test_a_number_that_could_be_a_position_is_still_refused(tmp_path):
    cells = [{"choices": ["2", "1", "7"], "answer": 1}, {"question": "Which cube can be folded?", "answer": 2}]
    assert all("could count from 0 or from 1" in row.error for row in rows(tmp_path, *cells))


@pytest.mark.parametrize("name", PROMPTED)
def test_each_baseline_may_give_a_value_or_a_choice(name, tmp_path):
    scorer = Scorer(Method(name, SERVER.model(), chat={"base_url": f"{SERVER.url}/v1"}), audit=False)
    open_row, inline = rows(tmp_path, {"answer": "7"}, {"question": f"{ASKED} A. 6 B. 7 C. 8", "answer": "B"})
    for row, said, form in ((open_row, "7.0 cubes", "the number or the name"), (inline, "B. 7", "one of A, B, C.")):
        SERVER.respond = lambda request, said=said: f"<answer>{said}</answer>"
        assert scorer((1, row)).outcome == "right" and form in SERVER.requests[-1].text


def test_an_own_method_and_the_reward_take_values(tmp_path):
    (row,) = rows(tmp_path, {"answer": "V, T"})
    outcomes = [Scorer(Method(lambda _, said=said: said))((1, row)).outcome for said in (["t", "v"], "T", 7)]
    assert outcomes == ["right", "wrong", "wrong"]
    completions = [
        "<answer>−5.0</answer>",
        "Answer: 5",
        "Answer: -5 or 4",
        "".join(f"\\boxed{{-{k}}}" for k in range(6)),
    ]
    assert answer_reward(completions, ["-5"] * 4, question=[ASKED] * 4) == [1, 0, 0, 0]


def test_several_given_pictures_are_one_puzzle(tmp_path):
    for count in (1, 2):
        (tmp_path / f"{count}.png").write_bytes(bars(count))
    names = ["1.png", "2.png", "2.png"]
    assert graph.invoke(Puzzle(reference=names, question=ASKED).relative_to(tmp_path))["answer"] == "5"
    files = [tmp_path / name for name in names]
    assert "Answer: 5 (solved" in command("solve", *files, "--references", 3, "-q", ASKED)
    assert "Answer: B (solved" in command("solve", *files, "-q", ASKED, "--choice", "A=4", "--choice", "B=5")
    listed = rows(tmp_path, {"image": None, "reference": names, "answer": 5}, {"image": names, "answer": 5})
    assert [graph.invoke(row.sample())["answer"] for row in listed] == ["5", "5"]
    with pytest.raises(PuzzleError, match="1 to 8 pictures"):
        Puzzle(reference=names * 3)


def test_a_value_is_not_proved_against_options_that_are_pictures():
    result = graph.invoke({"reference": bars(2), "options": [bars(1), bars(2)], "question": ASKED})
    assert result["status"] == "uncertain" and "Some options are pictures" in result["rationale"]


@pytest.mark.parametrize("label", ["{}.", "({})"])
def test_a_pdf_prints_its_questions_and_choices_in_any_layout(tmp_path, label):
    pdf = Canvas(str(tmp_path / "book.pdf"))
    for number, (count, columns, tab) in enumerate([(3, 4, 0), (7, 2, 24), (2, 1, 0)]):
        top = 800 - 250 * number
        pdf.drawString(50, top, f"{number + 1}. {ASKED}")
        pdf.drawImage(ImageReader(io.BytesIO(bars(count))), 80, top - 110, 0.6 * (40 + 70 * count), 90)
        for k, value in enumerate([2, 3, 7, 12]):
            x, y = 70 + 120 * (k % columns), top - 130 - 17 * (k // columns)
            mark = label.format("ABCD"[k] if label == "{}." else "abcd"[k] if number else k + 1)
            pdf.drawString(x, y, mark if tab else f"{mark} {value}")
            pdf.drawString(x + tab, y, str(value) if tab else "")
    pdf.save()
    results = json.loads(command("solve", tmp_path / "book.pdf", "--json", "--no-ocr"))
    assert [(each["answer"], each["status"]) for each in results] == [(key, "solved") for key in "BCA"]
    assert command("solve", tmp_path / "book.pdf", "--no-ocr").count("Choices: A. 2; B. 3; C. 7; D. 12") == 3


def test_a_generated_page_prints_its_choices_and_is_read_again(tmp_path):
    clean, page, worn = (
        make_item(Settings(family="bars", **more), 2) for more in ({}, {"layout": "page"}, {"style": "exam"})
    )
    assert worn.pictures != clean.pictures and graph.invoke(worn.sample)["answer"] == clean.answer
    (tmp_path / "pages").mkdir()
    Image.open(io.BytesIO(page.pictures["image"])).save(tmp_path / "pages" / "page.png")
    assert f"Answer: {clean.answer} (solved" in command("solve", tmp_path / "pages" / "page.png")
    command("curate", tmp_path / "pages", "--out", tmp_path / "set", "--workers", 1)
    (row,) = read_rows(tmp_path / "set")
    assert (row.answer, row.choices, row.metadata["key_source"]) == (clean.answer, clean.choices, "proved")


def test_a_worksheet_and_a_chat_set_hold_the_choices(tmp_path):
    item = make_item(Settings(family="bars"), 0)
    command("generate", "--worksheet", tmp_path / "class.pdf", "--family", "bars", "--count", 1)
    puzzles, key = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tmp_path / "class.pdf"))
    assert " ".join(f"{label}. {text}" for label, text in item.choices.items()) in " ".join(puzzles.split())
    assert f"1. {item.answer} ({item.choices[item.answer]})" in key and "image" not in puzzles
    command("generate", tmp_path / "set", "--family", "bars", "--count", 1, "--format", "chat", "--workers", 1)
    (row,) = read_rows(tmp_path / "set" / "puzzles.chat.parquet")
    assert (row.choices, row.answer) == (item.choices, item.answer)
