"""The local page's routes, on a server that the command starts."""

import json
import re
import subprocess
import sys

import httpx
import pytest

from foldwise.evals.generators import custom_item


@pytest.fixture(scope="module")
def client():
    command = [sys.executable, "-m", "foldwise", "app", "--host", "127.0.0.1", "--port", "0", "--no-ocr"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            with httpx.Client(base_url=url, headers={"X-Foldwise": "1"}, timeout=300, trust_env=False) as opened:
                yield opened
        finally:
            server.kill()


def last_event(response):
    return json.loads(response.raise_for_status().text.splitlines()[-1])


@pytest.mark.parametrize("path, kind", [("/", "html"), ("/app.js", "javascript"), ("/app.css", "css")])
def test_the_page(client, path, kind):
    assert client.get(path).raise_for_status().headers["content-type"].startswith(f"text/{kind}")


def test_a_puzzle_is_uploaded_solved_and_reported(client):
    item = custom_item(layout="page")
    upload = last_event(client.post("/uploads", content=item.sample["image"], params={"name": "page.png"}))
    corrections = {"question": item.question, "usual_question": "", "polarity": "can", "inside": False, "moves": []}
    solved = last_event(client.post(f"/puzzles/{upload['puzzle']}", json=corrections))
    assert (solved["result"]["answer"], solved["result"]["status"]) == (item.answer, "solved") and solved["html"]
    assert "page.png" in client.get(f"/puzzles/{upload['puzzle']}/report").raise_for_status().text


@pytest.mark.parametrize("topic", ["cubes", "solids", "unfolding", "steps"])
def test_an_exercise_is_set_and_marked(client, topic):
    exercise = last_event(client.post("/exercises", json={"topic": topic, "difficulty": "easy", "seed": 1}))
    marked = last_event(client.post(f"/exercises/{exercise['exercise']}", json={"choice": "A"}))
    assert marked["answer"] in "ABCD" and marked["correct"] == (marked["answer"] == "A") and marked["html"]
