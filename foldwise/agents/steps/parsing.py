"""The default view parser."""

import re
import unicodedata
from typing import get_args

from foldwise.schema.case import Case
from foldwise.schema.reason import Reason, code_of
from foldwise.schema.steps import Turn, View, ViewRequest

_PICTURE = r"(view|elevation|projection|profile)"
_FROM = r"from (directly |straight )?(the |its )?"


def _side(english: str, chinese: str, romance: str, german: str) -> str:
    return (
        rf"\b{english}( hand)?( side)? {_PICTURE}|{_FROM}{english}\b(?! to (left|right))"
        rf"|{chinese}侧?视|从.{{0,3}}{chinese}[面边侧方往向]"
        rf"|(vista|vue|desde)( lateral| la| de| da)* ({romance})|von {german}"
    )


_VIEWS: dict[View, str] = {
    "top": rf"\btop down|\b(top|plan|aerial) {_PICTURE}|{_FROM}(above|top\b(?! to))|bird.?s? eye|overhead|\bplan of"
    r"|look\w* (straight |directly )?down|俯视|从.{0,3}上[面方往向]|vista superior|desde arriba|\bplanta\b"
    r"|de cima|de dessus|draufsicht|von oben",
    "left": _side("left", "左", "izquierda|esquerda|gauche", "links"),
    "right": _side("right", "右", "derecha|direita|droite", "rechts"),
    "completion": r"\bcomplet(e|es|ing|ion|a|ar)\b|complement|missing (piece|part|block)|rest of the cube"
    r"|\b(mak|form|build|creat|fill|get)\w* (up |out )?(a|the|one) (\w+ ){0,2}cube|\binto a (\w+ )?cube"
    r"|fits? (together|with|into|onto)|interlock|[拼组补合构].{0,8}[正立]方体|互补|补全"
    r"|formar u[nm] cubo|ergänz|vervollständig|complèt|compléter",
    "rotation": r"\brotat|\bturn(ed|ing|s)?\b|\bspun\b|(another|different) (\w+ )?(angle|view|direction|perspective)"
    r"|\bsame (3d )?(object|solid|shape)|旋转|转动|\brota[cç]|\bgir[ao]|\btourn|dreh",
}
_SOME_SIDE = rf"\bside {_PICTURE}|{_FROM}side|侧视|vista lateral"
_FRONT = rf"\bfront {_PICTURE}|{_FROM}front|[主正]视|从正面|vista frontal"
_SOME_PROJECTION = r"projection|orthographic|投影|proyecci"
_OTHER_TASK = (
    rf"\b(bottom|back|rear) {_PICTURE}|{_FROM}(below|behind|beneath|underneath|back|bottom(?! to))|仰视|后视"
    r"|how many|\bnumber of|\bvolume|\barea\b|mirror|reflect|cross section|\bnets?\b|\b(un)?fold"
    r"|多少|体积|面积|镜|截面|展开"
)
_ANTICLOCKWISE, _CLOCKWISE = (
    r"(anti|counter) ?clockwise|逆时针|anti ?hor[aá]|gegen (den )?uhrzeiger",
    r"clockwise|顺时针|\bhor[aá][ri]|uhrzeiger",
)
_OTHER_AXIS = r"horizontal axis|\b[xy] axis|upside down|\bflip|\btipp|翻转"


class RuleViewParser:
    """Knows the usual wordings in English and Chinese, and the commonest in Spanish, Portuguese, French and German."""

    def parse_view(self, case: Case) -> ViewRequest:
        request = parse_view(case.question)
        if code_of(request.doubt) == "no_view_named" and case.goal.unsupported:
            return ViewRequest(views=[], doubt=Reason("other_view_task"))
        return request


def parse_view(question: str) -> ViewRequest:
    """With no question, every view is tried and the pictures choose."""
    text = re.sub(r"[\s_\-‐–]+", " ", unicodedata.normalize("NFKC", question).casefold()).strip()
    everything = list(get_args(View))
    if not text:
        return ViewRequest(views=everything)
    views = [view for view, pattern in _VIEWS.items() if re.search(pattern, text)]
    if re.search(_CLOCKWISE, text) and not re.search(rf"\b(top|top down|plan) {_PICTURE}|俯视图", text):
        # "Clockwise, seen from above" names no top view.
        views = [*(view for view in views if view not in ("top", "rotation")), "rotation"]
    if re.search(_OTHER_TASK, text):
        return ViewRequest(views=views, doubt=Reason("other_view_task"))
    if "completion" in views and set(views) <= {"completion", "rotation"}:
        return ViewRequest(views=["completion"])  # The piece is always turned before it fits.
    if views == ["rotation"]:
        return _rotation(text)
    if len(views) == 1:
        return ViewRequest(views=views)
    if views:
        return ViewRequest(views=views, doubt=Reason("several_views", views=views))
    if re.search(_FRONT, text):
        return ViewRequest(views=["left", "right"], doubt=Reason("either_front"))
    if re.search(_SOME_SIDE, text):
        return ViewRequest(views=["left", "right"])
    if re.search(_SOME_PROJECTION, text):
        return ViewRequest(views=["top", "left", "right"])
    return ViewRequest(views=everything, doubt=Reason("no_view_named"))


def _rotation(text: str) -> ViewRequest:
    angle = re.search(r"(\d{1,3}) ?(°|deg|度|grados)", text)
    degrees = int(angle[1]) if angle else 180 if re.search(r"half (a )?turn", text) else 90
    if degrees not in (90, 180, 270) or re.search(_OTHER_AXIS, text):
        return ViewRequest(views=["rotation"], doubt=Reason("other_turns"))
    against = bool(re.search(_ANTICLOCKWISE, text))
    along = bool(re.search(_CLOCKWISE, re.sub(_ANTICLOCKWISE, "", text)))
    turn: Turn | None = None
    if degrees == 180:
        turn = "half"
    elif along != against:
        turn = "clockwise" if along == (degrees == 90) else "anticlockwise"
    return ViewRequest(views=["rotation"], turn=turn)
