"""The page and the reports, as a student uses them. They share one browser."""

import base64
import json

import pytest
from playwright.sync_api import expect

from foldwise.evals.generators import Settings, custom_item, make_item
from foldwise.graph import Context
from foldwise.graph.runs import solve
from foldwise.report import explain
from tests.app.site import serving
from tests.report.browser import chromium, snapshot, tab, without_3d

CAN = "Which cube can be folded from this net?"
MARKUP = "<img src=x onerror=\"document.title='run'\"></textarea><b>bold"


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def site():
    with serving() as url:
        yield url


@pytest.fixture(scope="module")
def puzzle():
    return custom_item(["opposite", None, "turned", "swapped"], layout="page")


def choose(page, *files):
    page.set_input_files("#files", [{"name": name, "mimeType": "image/png", "buffer": data} for name, data in files])


def solve_again(page):
    page.evaluate("() => document.querySelector('#solving .verdict').classList.add('stale')")
    page.get_by_role("button", name="Solve again").click()
    expect(page.locator("#solving .verdict:not(.stale)")).to_be_visible()


def pixels(viewer):
    return viewer.locator("canvas").evaluate("canvas => canvas.toDataURL()")


def test_upload_shows_the_stages_the_answer_and_a_net_that_folds_and_turns(browser, site, puzzle):
    with tab(browser, site) as page:
        snapshot(page, "start")
        page.fill("#question", CAN)
        choose(page, ("cube.png", puzzle.pictures["image"]))
        expect(page.locator(".answer")).to_have_text("B")
        expect(page.locator(".stages")).to_contain_text("Check which faces meet")
        expect(page.locator(".stages b").first).to_contain_text("A, D do not fit")
        expect(page.locator("[data-option=A] .sentence")).to_contain_text("opposite faces")

        fold = page.locator(".fold .viewer")
        fold.locator("input").press("Home")
        expect(fold).to_have_attribute("data-drawn", "0")
        expect(fold).to_have_attribute("data-faces", "1 2 3 4 5 6")
        flat = pixels(fold)
        fold.locator("input").press("End")
        expect(fold).to_have_attribute("data-drawn", "1")
        in_sight = fold.get_attribute("data-faces")
        assert len(in_sight.split()) == 3 and pixels(fold) != flat
        snapshot(page, "solved")

        box = fold.locator(".stage").bounding_box()
        page.mouse.move(box["x"] + 20, box["y"] + 100)
        page.mouse.down()
        page.mouse.move(box["x"] + 280, box["y"] + 100)
        page.mouse.up()
        expect(fold).not_to_have_attribute("data-faces", in_sight)
        fold.locator(".stage").press("Home")
        expect(fold).to_have_attribute("data-faces", in_sight)
        for _ in range(7):
            page.keyboard.press("ArrowDown")
        expect(fold).not_to_have_attribute("data-faces", in_sight)


def test_correcting_cannot_and_the_fold_direction_changes_the_answer(browser, site):
    picture = custom_item([None, None, "opposite", None], layout="page").pictures["image"]
    with tab(browser, site) as page:
        without_3d(page)
        page.fill("#question", CAN)
        choose(page, ("cube.png", picture))
        expect(page.locator(".verdict")).to_contain_text("Best guess")
        page.locator(".reading summary").press("Enter")
        page.get_by_role("radio", name="cannot").check()
        solve_again(page)
        expect(page.locator(".verdict.solved .answer")).to_have_text("C")

        page.locator(".reading summary").click()
        page.get_by_role("radio", name="inside", exact=True).check()
        solve_again(page)
        expect(page.locator(".summary")).to_contain_text("ends up inside")
        expect(page.locator(".summary")).to_contain_text("does not fit")
        expect(page.locator(".option.fails")).to_have_count(4)

        page.fill("#question", "Which cube cannot be made?")
        page.press("#question", "Enter")
        expect(page.locator(".verdict.solved .answer")).to_have_text("C")


def test_dragging_a_misplaced_corner_back_gives_the_answer(browser, puzzle):
    scene = solve(puzzle.sample).case.scene
    patches = scene.options["B"].readings[0].patches
    near = min(
        patches[0].corners, key=lambda c: sum(min(abs(complex(*c) - complex(*d)) for d in p.corners) for p in patches)
    )
    reach = 0.3 * (scene.options["B"].box[2] - scene.options["B"].box[0])
    astray = (round(near[0] - reach, 1), round(near[1] + reach, 1))
    for patch in patches:
        patch.corners = [astray if abs(complex(*c) - complex(*near)) < 1 else c for c in patch.corners]
    del scene.options["B"].readings[1:]

    with serving(Context(reader=lambda case: scene)) as url, tab(browser, url) as page:
        without_3d(page)
        page.fill("#question", CAN)
        choose(page, ("cube.png", puzzle.pictures["image"]))
        expect(page.locator(".verdict.uncertain")).to_be_visible()
        page.locator(".reading summary").click()
        page.get_by_role("radio", name="B", exact=True).check()
        editor = page.locator(".editor:visible")
        editor.scroll_into_view_if_needed()
        index = json.loads(editor.get_attribute("data-frame"))["corners"].index(list(astray))
        snapshot(page, "corner-astray")

        on_screen = (
            "(svg, at) => { const p = new DOMPoint(...at).matrixTransform(svg.getScreenCTM()); return [p.x, p.y]; }"
        )
        page.mouse.move(*editor.locator("svg.drawing").evaluate(on_screen, list(astray)))
        page.mouse.down()
        page.mouse.move(*editor.locator("svg.drawing").evaluate(on_screen, [near[0] - 10, near[1]]))
        page.mouse.up()
        editor.locator(".handle").nth(index).press("Shift+ArrowRight")
        solve_again(page)
        expect(page.locator(".verdict.solved .answer")).to_have_text("B")
        expect(page.locator(".caution")).to_contain_text("placed by hand")
        snapshot(page, "corner-corrected")

        page.locator(".reading summary").click()
        page.get_by_role("button", name="Reset the corners").click()
        solve_again(page)
        expect(page.locator(".verdict.uncertain")).to_be_visible()


def test_practice_on_a_phone_explains_a_mistake_and_keeps_score(browser, site):
    key = make_item(Settings(solids="cube", difficulties="medium"), 7).answer
    wrong = "A" if key != "A" else "B"
    with tab(browser, site, width=360, height=700) as page:
        without_3d(page)
        page.route("**/exercises", lambda route: route.continue_(post_data=route.request.post_data_json | {"seed": 7}))
        page.get_by_role("link", name="Practice").click()
        expect(page.locator(".picks button")).to_have_count(4)
        with page.expect_response("**/exercises"):
            page.get_by_role("radio", name="Medium").check()
        expect(page.locator("#practising .working")).to_be_hidden()
        snapshot(page, "practice")
        page.locator(".picks button").last.scroll_into_view_if_needed()
        page.keyboard.press(wrong.lower())
        expect(page.locator(".marked h2 .en")).to_have_text(f"Not {wrong}: the answer is {key}.")
        expect(page.locator(".marked h2")).to_be_in_viewport(ratio=1)
        mistake = page.locator(".option").first
        expect(mistake).to_contain_text("Your choice")
        assert mistake.get_attribute("data-option") == wrong and "face" in mistake.inner_text().lower()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        snapshot(page, "practice-mistake")

        page.get_by_role("button", name="Next puzzle").click()
        expect(page.locator(".exercise h2")).to_be_in_viewport(ratio=1)
        page.locator(f"[data-choice={key}]").click()
        expect(page.locator(".marked h2")).to_contain_text("Right")
        expect(page.locator(".score b")).to_have_text("1 / 2")


def test_a_bad_file_gets_a_clear_message_and_spares_the_others(browser, site, puzzle):
    picture = puzzle.pictures["image"]
    with tab(browser, site) as page:
        without_3d(page)
        choose(
            page, ("notes.png", b"just some words"), ("cut.png", picture[:200]), ("a.png", picture), ("b.png", picture)
        )
        expect(page.locator(".error").nth(0)).to_contain_text("notes.png: is not a picture")
        expect(page.locator(".error").nth(1)).to_contain_text("cut.png: the file is cut off or damaged")
        expect(page.locator(".answer")).to_have_text("B")
        snapshot(page, "bad-file")
        page.get_by_role("button", name="中文").click()
        expect(page.get_by_text("notes.png：不是图片")).to_be_visible()
        page.locator(".found button").nth(1).click()
        expect(page.locator(".source").first).to_have_text("b.png")


@pytest.mark.parametrize("way", ["paste", "drop"])
def test_pasted_or_dropped_markup_stays_text(browser, site, puzzle, way):
    deliver = """([way, name, encoded]) => {
        const data = new DataTransfer();
        data.items.add(new File([Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0))], name));
        const Event = way === "paste" ? ClipboardEvent : DragEvent;
        document.dispatchEvent(new Event(way, { clipboardData: data, dataTransfer: data }));
    }"""
    name = MARKUP.replace("/", "")
    with tab(browser, site) as page:
        without_3d(page)
        page.fill("#question", f"{CAN} {MARKUP}")
        page.evaluate(deliver, [way, name, base64.b64encode(puzzle.pictures["image"]).decode()])
        expect(page.locator(".question")).to_have_text(f"{CAN} {MARKUP}")
        expect(page.locator(".source").first).to_have_text(name)
        page.evaluate(deliver, [way, name, base64.b64encode(b"words").decode()])
        expect(page.locator(".error .en")).to_contain_text(name)
        assert page.locator("main img").count() == 0 and page.title() == "Foldwise"


@pytest.mark.parametrize(
    "options",
    [{"solid": "tetrahedron"}, {"habits": ["folds_upward", "flaps"]}],
    ids=["tetrahedron", "cube-inside-with-flaps"],
)
def test_a_report_holds_the_folded_net_as_the_right_option_shows_it(browser, tmp_path, options):
    item = custom_item([None, "mirrored"], **options)
    explanation = explain(item.sample)
    assert explanation.result["answer"] == "A"
    with tab(browser, explanation.save(tmp_path / "why.html").as_uri(), locale="zh-CN") as page:
        expect(page.get_by_text("逐项分析")).to_be_visible()
        faces = " ".join(sorted(map(str, item.metadata["faces"]["A"])))
        viewer = page.locator("[data-option=A] .viewer")
        expect(viewer).to_have_attribute("data-drawn", "1")
        assert " ".join(dict.fromkeys(viewer.get_attribute("data-faces").split())) == faces
        snapshot(page, f"report-{item.metadata['solid']}-{len(options.get('habits', ()))}")


def test_a_stepped_solid_turns_inside_a_notebook_frame(browser, tmp_path):
    item = make_item(Settings(family="steps", questions="top_view", options=2), 1)
    (tmp_path / "cell.html").write_text(f"<meta charset=utf-8>{explain(item.sample)._repr_html_()}", "utf-8")
    with tab(browser, (tmp_path / "cell.html").as_uri(), height=1000) as page:
        viewer = page.frame_locator("iframe").locator(".fold .viewer")
        expect(viewer).to_have_attribute("data-drawn", "0")
        given = pixels(viewer)
        viewer.locator("input").press("End")
        expect(viewer).to_have_attribute("data-drawn", "1")
        assert pixels(viewer) != given
        snapshot(page, "notebook")
