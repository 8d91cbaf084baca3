"""What a question asks about the named faces of a net, and what it states."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from foldwise.agents.faces.named.wording import BOOK, bare, faces_in, look_of, place_of
from foldwise.schema.case import Case
from foldwise.schema.goal import Goal
from foldwise.schema.reason import Reason, together
from foldwise.tools.questions.choices import spelled_number
from foldwise.tools.questions.requests import Request

Rule = Literal["sum", "product", "equal"]
_RULES: dict[str, tuple[Rule, str | None]] = {
    "fixed_sum": ("sum", None),
    "equal_sums": ("sum", None),
    "fixed_product": ("product", None),
    "equal_products": ("product", None),
    "negatives": ("sum", "0"),
    "reciprocals": ("product", "1"),
    "equal": ("equal", None),
}
_OPERATIONS, _EXTREMES = ("sum", "product", "difference"), ("largest", "smallest")
_MARK = re.compile(r"""["“'‘(（] ?[?？] ?["”'’)）]|(?<=marked )\?(?=[ ?.])|(?<=with a )\?|[?？](?=处)""")
_LISTED = re.compile(r"-?\d+(?:[./]\d+)?[a-z]?|(?<![a-z])[a-z](?![a-z])|(?!和)[^\x00-\x7f]")


@dataclass
class Ask:
    """Faces are named as the question names them, in lower case."""

    kind: str = ""
    """A key of `answers.KINDS`."""
    faces: list[str] = field(default_factory=list)
    """Those that it asks about; or the places, or the expressions."""
    operation: str | None = None
    is_unsigned: bool = False
    """Whether a difference is the larger less the smaller."""
    extreme: str | None = None
    by_faces: bool = False
    """Whether the faces that give the extreme are wanted, and not its value."""
    wants: str | None = None
    """`colour`, `letter` or `shape`, where a face could be named in another way too."""
    rule: Rule | None = None
    total: str | None = None
    """What the rule says that opposite faces come to. None if only that it is the same for all."""
    stance: list[tuple[str, str]] = field(default_factory=list)
    """Faces, each with its place."""
    defined: dict[str, str] = field(default_factory=dict)
    """Letters that stand for the number opposite a face."""
    opposites: list[list[str]] = field(default_factory=list)
    legend: dict[str, str] = field(default_factory=dict)
    """The letter for each colour."""
    listed: list[str] = field(default_factory=list)
    count: int | None = None
    is_open: bool = False
    is_inside: bool = False
    names_cube: bool = False
    stem: str = ""
    choices: list[str] = field(default_factory=list)
    goal: Goal = field(default_factory=Goal)

    @property
    def named(self) -> list[str]:
        """Every name that it says is on the net."""
        asked = [] if self.kind == "place" else self.faces
        if self.kind == "expression":
            asked = [letter for letter in re.findall("[a-z]", " ".join(asked)) if letter not in self.defined]
        stated = [*(face for face, _ in self.stance), *self.defined.values(), *sum(self.opposites, [])]
        return [*asked, *stated, *self.listed, *self.legend.values()]


def ask_of(case: Case) -> Ask | None:
    """None if the question is of another kind. The result is shared, and must not be changed."""
    return _ask(case.question, tuple(case.choices.items()))


@lru_cache(64)
def _ask(question: str, choices: tuple[tuple[str, str], ...]) -> Ask | None:
    # A question mark that is printed on a face would end the sentence.
    question = _MARK.sub("question mark" if question.isascii() or " the " in question else "问号", question)
    request = Request(BOOK, question, dict(choices))
    ask = Ask(stem=request.offered.stem, choices=list(request.offered.texts.values()))
    ask.by_faces, is_negated, is_either_hand = map(request.has, ("by_faces", "negated", "hand"))
    ask.names_cube = request.has("cube")
    doubts = [*_read_givens(request, ask), *_read_rule(request, ask)]
    if not (_read_sum(request, ask) or _read_names(request, ask) or _read_unknowns(request, ask)):
        return None
    ask.wants = next((sort for sort in ("colour", "letter", "shape") if request.has(f"by_{sort}")), None)
    is_flat = request.has("flat") or (request.has("by_squares") and not request.has("solid"))
    # Words for sums are harmless to other questions.
    is_partial = any(map(request.has, (*_OPERATIONS, *_EXTREMES, "further")))
    is_partial |= is_flat and ask.kind in ("adjacent", "apart", "whether_adjacent")
    # Beside a rule, "the opposite of x" may be -x.
    is_partial |= is_negated and ask.rule is not None
    if is_either_hand and len(ask.stance) > 1 and not ask.is_inside:
        doubts.append(Reason("faces_which_side"))
    ask.goal = request.goal()
    ask.goal.inside = ask.is_inside
    ask.goal.doubt = together(ask.goal.doubt, *doubts) or (Reason("faces_asks_more") if is_partial else None)
    return ask


def _read_givens(request: Request, ask: Ask) -> list[str]:
    request.take("aside")
    ask.legend = {look_of(each["long"]) or "": bare(each["short"]) for each in request.take("legend")}
    for each in request.take("listed"):
        ask.listed += _LISTED.findall(each["names"])
    doubts: list[str] = []
    for each in request.take("ranged"):
        run = _run(bare(each["first"]), bare(each["last"]))
        ask.listed += run
        doubts += [] if run else [Reason("faces_asks_more")]
    counts = {int(spelled_number(each["count"]) or each["count"]) for each in request.take("counted")}
    ask.count = min(counts, default=None)
    ask.is_open = bool(request.take("open"))
    if ask.is_open:
        request.take("opening")
    ask.is_inside = bool(request.take("inside"))
    request.take("compass")
    ask.stance = [(faces_in(each["face"])[0], place_of(each["place"]) or "") for each in request.take("stance")]
    return doubts + [Reason("faces_asks_more")] * (len(counts) > 1)


def _run(first: str, last: str) -> list[str]:
    if first.isdigit() and last.isdigit():
        return [str(number) for number in range(int(first), int(last) + 1)[:20]]
    return [chr(code) for code in range(ord(first), ord(last) + 1)[:20]] if len(first + last) == 2 else []


def _read_rule(request: Request, ask: Ask) -> list[str]:
    rules = [(rule, each.get("number", total)) for key, (rule, total) in _RULES.items() for each in request.take(key)]
    rules += [("sum", "7")] * bool(request.take("standard"))
    rules = list(dict.fromkeys((rule, total and (spelled_number(total) or total)) for rule, total in rules))
    ask.rule, ask.total = rules[0] if rules else (None, None)
    if request.has("expression"):
        ask.defined = {each["letter"]: faces_in(each["face"])[0] for each in request.take("defined")}
    return [Reason("faces_asks_more")] * (len(rules) > 1)


def _one_of(request: Request, keys: tuple[str, ...]) -> str | None:
    return next((key for key in keys if request.take(key)), None)


def _take_faces(request: Request, ask: Ask, kind: str) -> bool:
    found = [name for each in request.take(kind, in_order=True) for name in faces_in(each["faces"])]
    if found:
        ask.kind, ask.faces = kind, found
    return bool(found)


def _read_sum(request: Request, ask: Ask) -> bool:
    if not any(map(request.has, _OPERATIONS)):
        return False
    if _take_faces(request, ask, "with_opposite"):
        pass
    elif kind := _one_of(request, ("corners",)) or (not request.has("opposite") and _one_of(request, ("pairs",))):
        ask.kind, ask.extreme = kind, _one_of(request, _EXTREMES)
        request.take("three")
    elif not any(_take_faces(request, ask, kind) for kind in ("apart", "adjacent", "opposite")):
        return False
    ask.is_unsigned = request.has("unsigned")
    ask.operation = _one_of(request, _OPERATIONS)
    return True


def _read_names(request: Request, ask: Ask) -> bool:
    for kind in ("whether_opposite", "whether_adjacent"):
        if asked := request.take(kind, in_order=True):
            ask.kind, ask.faces = kind, [name for each in asked for slot in "ab" for name in faces_in(each[slot])]
            return True
    if request.take("which_pair"):
        ask.kind = "which_pair"
        return True
    if len(request.said) > 1 or "if " in request.said[0].text:
        ask.opposites = [faces_in(each["a"]) + faces_in(each["b"]) for each in request.take("stated")]
    if ask.is_open and request.take("base"):
        ask.kind, ask.faces = "place", ["bottom"]
        return True
    if any(_take_faces(request, ask, kind) for kind in ("apart", "adjacent", "opposite")):
        return True
    if request.has("and_blank") and request.take("pairs") and _take_faces(request, ask, "and_blank"):
        ask.kind = "opposite"
        return True
    if ask.stance and _take_faces(request, ask, "where"):
        return True
    if (ask.stance or ask.is_open) and (places := request.take("place", in_order=True)):
        ask.kind, ask.faces = "place", list(dict.fromkeys(place_of(each["place"]) or "" for each in places))
    return bool(ask.kind)


def _read_unknowns(request: Request, ask: Ask) -> bool:
    if not (ask.rule or ask.defined):
        return False
    if asked := request.take("expression", in_order=True):
        ask.kind = "expression"
        ask.faces = [term.strip() for each in asked for term in re.split(r",? and |[,和与]", each["terms"])]
        return True
    return _take_faces(request, ask, "value_of")
