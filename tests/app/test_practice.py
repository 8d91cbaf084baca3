"""Practice, as a student uses it."""

import json
import re
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from foldwise.agents.families import FAMILIES
from foldwise.app.practice import Attempt, Wish, mark, set_exercise, topics
from foldwise.app.shelf import Shelf
from foldwise.evals.generators import make_item
from tests.app.site import serving
from tests.app.student import settle
from tests.report.access import assert_accessible
from tests.report.browser import snapshot, tab

KEY = "foldwise-practice"
GREEN = "rgb(11, 122, 75)"


def first_of(question, topic="cubes", difficulty="easy"):
    """A seed that gives such a question, its key and a wrong choice."""
    items = ((seed, make_item(Wish(topic=topic, difficulty=difficulty).settings(), seed)) for seed in range(50))
    seed, key = next((seed, item.answer) for seed, item in items if item.metadata["question"] == question)
    return seed, key, "B" if key == "A" else "A"


@contextmanager
def practising(browser, site, *seeds, stored=None, **options):
    """New puzzles get the seeds in turn, and then the last again."""
    seeds = list(seeds)

    def seeded(route):
        wish = route.request.post_data_json
        route.continue_(post_data=wish if "seed" in wish else wish | {"seed": seeds.pop(0) if seeds[1:] else seeds[0]})

    with tab(browser, site, draws=False, **options) as page:
        page.route("**/exercises", seeded)
        if stored:
            page.evaluate("([key, text]) => localStorage.setItem(key, text)", [KEY, stored])
        page.locator('.modes a[href="#practice"]').click()
        expect(page.locator(".picks button").first).to_be_visible()
        yield page


def press(page, letter):
    settle(page)
    page.keyboard.press(letter.lower())
    settle(page)
    expect(page.locator(".marked h2")).to_be_focused()


def stored(page, key=KEY):
    return page.evaluate("key => localStorage.getItem(key)", key)


def picture(page):
    return page.locator("#practising .store image").first.get_attribute("id")


def test_the_score_puzzle_and_settings_outlast_a_reload_and_the_server(browser):
    seed, key, wrong = first_of("can", difficulty="medium")
    first = serving()
    site = first.__enter__()
    with practising(browser, site, 99, seed, seed + 1) as page:
        try:
            page.get_by_role("radio", name="Medium").check()
            press(page, wrong)
            page.reload()
            expect(page.locator(".marked h2 .en")).to_have_text(f"Not {wrong}: the answer is {key}.")
            expect(page.locator(".score b")).to_have_text("0 / 1")
            page.get_by_role("button", name="Next puzzle").click()
            expect(page.locator(".exercise h2")).to_be_focused()
            shown = picture(page)
        finally:
            first.__exit__(None, None, None)
        with serving(port=urlsplit(site).port):
            page.reload()
            expect(page.locator(".exercise h2")).to_be_visible()
            expect(page.get_by_role("radio", name="Medium")).to_be_checked()
            assert picture(page) == shown
        with serving(port=urlsplit(site).port):  # This one has never seen the puzzle that the page shows.
            press(page, "A")
            expect(page.locator(".score b")).to_have_text(re.compile("[01] / 2"))


def test_a_miss_on_a_cannot_puzzle_shows_the_answer_and_no_success(browser, site):
    seed, key, wrong = first_of("cannot")
    with practising(browser, site, seed, width=360, height=700) as page:
        assert_accessible(page)
        snapshot(page, "practice-phone")
        press(page, wrong)
        expect(page.locator(".marked h2")).to_be_in_viewport(ratio=1)
        expect(page.locator(".outcome .right")).to_have_css("background-color", GREEN)
        expect(page.locator(".outcome .right b")).to_have_text(key)
        answer, chosen = (page.locator(f'#practising [data-option="{label}"]') for label in (key, wrong))
        expect(answer.locator(".letter")).to_have_css("background-color", GREEN)
        expect(chosen).to_contain_text("so it is not the answer")
        expect(chosen).to_contain_text("Your choice")
        colours = "parts => parts.map(getComputedStyle).flatMap(style => [style.color, style.backgroundColor])"
        assert GREEN not in chosen.locator("*").evaluate_all(colours)
        assert_accessible(page)
        snapshot(page, "practice-miss-phone")


def test_a_missed_puzzle_waits_and_its_mistake_is_counted(browser, site):
    seed, key, wrong = first_of("can")
    with practising(browser, site, seed) as page:
        snapshot(page, "practice")
        for times in ("1×", "2×"):
            press(page, wrong)
            expect(page.locator(".recurring b")).to_have_text(times)
            assert page.locator(".lesson b").inner_text() == page.locator(".recurring li > span").inner_text()
            snapshot(page, "practice-miss")
            page.get_by_role("button", name="Your progress").press("Enter")
            page.keyboard.press("Tab")
            page.keyboard.press("Enter")
        press(page, key)
        expect(page.locator(".retries li")).to_have_count(0)
        expect(page.locator(".score b")).to_have_text("0 / 1")


def test_text_choices_in_chinese_and_progress_as_a_file(browser, site, monkeypatch, tmp_path):
    monkeypatch.setitem(FAMILIES, "bars", "tests.agents.families.bars:Bars")
    seed, key, wrong = first_of("count_bars", "bars")
    with practising(browser, site, seed, locale="zh-CN", width=360) as page:
        page.locator(".kinds summary").click()
        assert page.locator(".kinds").bounding_box()["height"] < 600
        page.get_by_role("radio", name="Bars").click()
        expect(page.locator(".kinds summary b")).to_have_text("Bars")
        expect(page.locator(".kinds fieldset")).to_be_hidden()
        expect(page.get_by_role("button", name=re.compile(rf"^选项 {wrong} \d$"))).to_be_visible()
        press(page, wrong)
        expect(page.locator(".outcome .wrong")).to_contain_text(re.compile(rf"{wrong} \(\d\)"), use_inner_text=True)
        expect(page.get_by_role("button", name=re.compile("简单.*重做"))).to_be_visible()
        assert_accessible(page)
        with page.expect_download() as saving:
            page.get_by_role("button", name="导出进度").click()
        saving.value.save_as(tmp_path / "mine.json")
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="重新开始").click()
        expect(page.locator(".score b")).to_have_text("0 / 0")

        mine, picker = json.loads((tmp_path / "mine.json").read_text("utf-8")), page.locator(".record input")
        for change, words in (({"version": 2}, "更新版本"), ({"missed": [{}]}, "不是 Foldwise 的进度文件")):
            picker.set_input_files({"name": "a.json", "mimeType": "", "buffer": json.dumps(mine | change).encode()})
            expect(page.locator("#practising .errors")).to_contain_text(words)
        mine["mistakes"][0]["kind"]["zh"] = "<b>粗</b>"
        from_notepad = json.dumps(mine, indent=1, ensure_ascii=False).replace("\n", "\r\n").encode("utf-8-sig")
        picker.set_input_files({"name": "a.json", "mimeType": "", "buffer": from_notepad})
        expect(page.locator(".score b")).to_have_text("0 / 1")
        expect(page.locator(".recurring .zh")).to_have_text("<b>粗</b>")
        expect(page.locator(".outcome .right b")).to_have_text(key)


@pytest.mark.parametrize(
    ("text", "words"), [(f'{{"format": "{KEY}", "version": 2}}', "newer"), ('{"form', "not be read")]
)
def test_progress_that_cannot_be_read_is_not_destroyed(browser, site, text, words):
    with practising(browser, site, 1, stored=text) as page:
        press(page, "A")
        expect(page.locator(".score b")).to_contain_text("/ 1")
        expect(page.locator(".unsaved")).to_contain_text(words)
        assert stored(page) == text
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Start afresh").click()
        expect(page.locator(".unsaved")).to_be_hidden()
        assert (json.loads(stored(page))["version"], stored(page, f"{KEY}-unread-1")) == (1, text)


@pytest.mark.parametrize("topic", topics())
def test_every_topic_is_set_and_its_mistakes_are_named_in_both_languages(topic):
    shelf = Shelf(1)
    (event,) = set_exercise(Wish(topic=topic, difficulty=topics()[topic][1].difficulties[0], seed=1), shelf)
    labels = re.findall(r'data-choice="(\w)"', event["html"])
    marks = [mark(shelf.get(event["exercise"]), Attempt(choice=label)) for label in labels]
    assert len(labels) > 1 and [each["correct"] for each in marks] == [label == marks[0]["answer"] for label in labels]
    said = [marks[0]["question"], *(each["mistake"] for each in marks if not each["correct"])]
    assert all(re.search("[一-鿿]", words["zh"]) for words in said)
