"""What these tests share with the script that wrote `stored/`. Like them, it uses only what the release offered."""

import io
import json
from pathlib import Path

from langchain_core.language_models import SimpleChatModel
from PIL import Image

from foldwise import Puzzle
from foldwise.evals.generators import custom_item

STORED = Path(__file__).resolve().parent / "stored"
OTHER_KIND = "Which face is opposite the star?"


def stored_json(name):
    return json.loads((STORED / name).read_bytes())


def set_puzzle(index):
    line = (STORED / "set" / "puzzles.jsonl").read_text("utf-8").splitlines()[index]
    return Puzzle(**json.loads(line)).relative_to(STORED / "set")


def with_a_gap():
    """A page whose fourth option of five is painted out, which puts its scene in doubt."""
    item = custom_item([None, "turned", "opposite", "swapped", "mirrored"], layout="page", seed=6)
    page = Image.open(io.BytesIO(item.sample["image"])).convert("RGB")
    left, top, right, bottom = item.boxes["D"]
    page.paste("white", (left - 4, top - 4, right + 4, bottom + 4))
    return {"image": page, "question": item.question}


class OwnModel(SimpleChatModel):
    """A user's own chat model. Its class name and parameters are part of a stored reply's key."""

    reply: str

    @property
    def _llm_type(self):
        return "own"

    @property
    def _identifying_params(self):
        return {"size": "small", "temperature": 0.5}

    def _call(self, *arguments, **options):
        return self.reply
