"""From an upload to its puzzles, and from a puzzle to its stages and explanation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from foldwise.agents.families import family_of
from foldwise.app.corrections import CorrectingReader, Move, editable, figures_of, wireframe
from foldwise.app.replies import Event, Events, Refusal, render, said
from foldwise.app.shelf import Shelf
from foldwise.graph import Context, graph
from foldwise.graph.intake import admit
from foldwise.graph.runs import Run
from foldwise.report.panels import around
from foldwise.report.parts import Story
from foldwise.report.story import tell, title_of
from foldwise.schema.page import UNREAD
from foldwise.schema.puzzle import MAX_TEXT_CHARACTERS
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Scene
from foldwise.tools.vision.page.finding import Found, find_puzzles

MAX_PUZZLES = 100
"""From one file."""
_STAGES = {
    "read": "Read the figures",
    "infer_topology": "Fold the net",
    "filter_textures": "Compare the faces",
    "filter_topology": "Check which faces meet",
    "verify": "Check how the patterns lie",
    "confirm": "Check what is left",
    "hand_over": "Ask the model",
    "parse_view": "Find the view asked for",
    "perceive": "Rebuild the solid",
    "render": "Draw that view",
    "compare": "Compare the lines",
}


@dataclass
class Upload:
    found: Found
    title: str
    story: Story | None = None
    """The latest, for saving as a report."""


class Corrections(BaseModel):
    """What the user says in place of what was read."""

    model_config = ConfigDict(extra="forbid")

    question: str = Field("", max_length=MAX_TEXT_CHARACTERS)
    usual_question: str = Field("", max_length=MAX_TEXT_CHARACTERS)
    """For a puzzle with none printed. It stays in its box from one upload to the next."""
    polarity: Literal["can", "cannot", "odd"] | None = None
    inside: bool | None = None
    moves: list[Move] = Field([], max_length=300)


def take_in(content: bytes, name: str, shelf: Shelf[Upload], use_ocr: bool) -> Events:
    for count, found in enumerate(find_puzzles(content, name, use_ocr=use_ocr)):
        if count == MAX_PUZZLES:
            raise Refusal(413, Reason("too_many_puzzles", name=name, count=MAX_PUZZLES))
        title = title_of(name, found.page, found.number or (str(count + 1) if count else None))
        key = shelf.add(Upload(found, title), found.picture.pixels.nbytes)
        yield {"puzzle": key, "title": title, "number": found.number}


def solve_in_stages(key: str, upload: Upload, corrections: Corrections, context: Context) -> Events:
    changes: dict[str, Any] = corrections.model_dump(include={"polarity", "inside"}, exclude_none=True)
    reader = CorrectingReader(context.implementation("reader"), corrections.moves)
    if corrections.moves:
        changes["reader"] = reader
    context = replace(context, **changes) if changes else context
    printed, usual = upload.found.question, corrections.usual_question.strip()
    question = corrections.question.strip() or (printed if printed != UNREAD else None) or usual
    sample = admit(upload.found.sample(question))

    state: Any = {}
    stream = graph.stream(sample, context=context, stream_mode=["updates", "values"], output_keys=graph.stream_channels)
    for mode, chunk in stream:
        if mode == "values":
            state = chunk
        else:
            yield from (_stage(node, update or {}, state) for node, update in chunk.items() if node in _STAGES)

    run = Run(state, sample.held)
    case = run.case
    story = upload.story = tell(run.result, case, upload.title)
    editors = _editors(reader.uncorrected or case.scene, corrections.moves)
    family = family_of(case.scene)
    read = family.tally(case.scene) if case.scene else Reason("no_puzzle")
    html = render("solved.html", story=story, case=case, read=read, folds=family.folds, editors=editors, key=key)
    yield {"result": run.result, "html": html}


def _stage(node: str, update: dict[str, Any], before: dict[str, Any]) -> Event:
    def refuted(state: dict[str, Any]) -> list[str]:
        return [label for label, option in state.get("candidates", {}).items() if option["status"] == "refuted"]

    out = [label for label in refuted(update) if label not in refuted(before)]
    finding = said(Reason("several_out" if len(out) > 1 else "one_out", labels=out)) if out else None
    return {"stage": said(_STAGES[node]), "finding": finding}


def _editors(scene: Scene | None, moves: Sequence[Move]) -> list[dict[str, Any]]:
    """For each figure with corners: where they were read, and how the user has moved them."""
    editors = []
    for label, figure in figures_of(scene).items() if scene else ():
        if scene and (reading := editable(scene, label)):
            moved = [move.model_dump() for move in moves if move.figure == label]
            frame = {"figure": label, "moves": moved, **vars(wireframe(reading))}
            editors.append({"frame": frame, "figure": figure, "box": around(figure, 0.14)})
    return editors
