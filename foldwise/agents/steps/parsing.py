"""The default view parser."""

import re
from functools import lru_cache
from typing import get_args

from foldwise.schema.case import Case
from foldwise.schema.reason import Reason, code_of
from foldwise.schema.steps import Turn, View, ViewRequest
from foldwise.tools.questions.text import Sentence, sentences, tidy

_VIEWS: tuple[View, ...] = ("top", "left", "right", "completion", "rotation")


class RuleViewParser:
    """Reads the `[views]` of each language's table. Words that they leave over are the goal's doubt."""

    def parse_view(self, case: Case) -> ViewRequest:
        request = parse_view(case.question)
        if code_of(request.doubt) == "no_view_named" and case.goal.unsupported:
            return ViewRequest(views=[], doubt=Reason("other_view_task"))
        return request


@lru_cache(maxsize=256)  # Every puzzle is asked, and a set has few wordings.
def asks_other_task(question: str) -> bool:
    return code_of(parse_view(question).doubt) == "other_view_task"


def parse_view(question: str) -> ViewRequest:
    """With no question, every view is tried and the pictures choose."""
    said = sentences(tidy(question.replace("_", " ")))
    everything = list(get_args(View))
    if not said:
        return ViewRequest(views=everything)
    views = [view for view in _VIEWS if _names(said, view)]
    if _names(said, "clockwise") or _names(said, "anticlockwise"):
        # "Clockwise, seen from above" names no top view.
        is_top = _names([sentence.without("views.looking_down") for sentence in said], "top")
        views = [*(view for view in views if view != "rotation" and (view != "top" or is_top)), "rotation"]
    if _names(said, "other_task") or any(sentence.has("net") for sentence in said):
        return ViewRequest(views=views, doubt=Reason("other_view_task"))
    if "completion" in views and set(views) <= {"completion", "rotation"}:
        return ViewRequest(views=["completion"])  # The piece is always turned before it fits.
    if views and _names(said, "front"):
        return ViewRequest(views=views, doubt=Reason("either_front"))
    if views == ["rotation"]:
        return _rotation(said)
    if views in (["top"], ["completion"]) and _names(said, "side"):
        views += ["left", "right"]
    if len(views) == 1:
        return ViewRequest(views=views)
    if views:
        return ViewRequest(views=views, doubt=Reason("several_views", views=views))
    if _names(said, "front"):
        return ViewRequest(views=["left", "right"], doubt=Reason("either_front"))
    if _names(said, "side"):
        return ViewRequest(views=["left", "right"])
    if _names(said, "projection"):
        return ViewRequest(views=["top", "left", "right"])
    return ViewRequest(views=everything, doubt=Reason("no_view_named"))


def _names(said: list[Sentence], key: str) -> bool:
    return any(sentence.has(f"views.{key}") for sentence in said)


def _rotation(said: list[Sentence]) -> ViewRequest:
    angles = [match[0] for s in said for match in s.language["views.angle"].finditer(s.text)]
    turns = [int(re.sub(r"\D", "", angle) or 90) for angle in angles] + [180] * _names(said, "half")
    degrees = turns[0] if turns else 90
    if len(turns) > 1 or degrees not in (90, 180, 270) or _names(said, "other_axis"):
        return ViewRequest(views=["rotation"], doubt=Reason("other_turns"))
    against = _names(said, "anticlockwise")
    along = _names([sentence.without("views.anticlockwise") for sentence in said], "clockwise")
    turn: Turn | None = None
    if degrees == 180:
        turn = "half"
    elif along != against:
        turn = "clockwise" if along == (degrees == 90) else "anticlockwise"
    return ViewRequest(views=["rotation"], turn=turn)
