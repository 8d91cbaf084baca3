"""What is asked about solids of cubes that are turned, completed, joined or compared."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from foldwise.agents.stacks.plan_questions import numbers_in
from foldwise.prompts.phrasebooks import phrase
from foldwise.schema.goal import Goal
from foldwise.schema.reason import Reason, together
from foldwise.tools.questions.choices import offered
from foldwise.tools.questions.requests import Request

BOOK = "pieces"
_COLOURS = ("white", "grey", "black", "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "shaded")
_FAR_LABELS = "PQRSTU"


@dataclass(frozen=True)
class Asked:
    wants: str
    """`same`, `odd`, `complete`, `part`, `join`, `most` or `fewest`; empty for any other question."""
    goal: Goal
    cubes: int | None = None
    """In the given solid."""
    each: int | None = None
    """Cubes in each piece or option."""
    pieces: int | None = None
    size: tuple[int, ...] = ()
    is_cube: bool = False
    """Whether the block to be made is one."""
    colour: str | None = None
    given: str | None = None
    """The label by which the question calls the given solid."""
    names_block: bool = False
    """Whether it says what is to be made, so that this need not be drawn."""


def ask(question: str, choices: Mapping[str, str], *, in_pairs: bool = False) -> Asked:
    """`in_pairs` says that the answer to "which two" is two of the options."""
    written = offered(question, choices)
    request, doubts = Request(BOOK, question, _numbered(written.texts) or choices), []
    wants, names_block = _kind(request), bool(request.has("to_block") or request.has("size"))
    if request.has("narrowed") or (wants in ("most", "fewest") and request.has("complete")):
        doubts.append(Reason("conditions_clash"))
    negations = len(request.take("not")) if wants in ("same", "complete", "join") else 0
    sizes = {tuple(map(int, re.findall(r"\d+", each["size"]))) for each in request.take("size")} - {(1, 1, 1)}
    each, cubes = (numbers_in(request.take(key), "count") for key in ("each", "cubes"))
    is_cube = request.has("to_cube")
    given = next((slots["label"].upper() for slots in request.take("given")), None) if wants == "same" else None
    colours = (
        {name for slots in request.take("asked_colour") for name in _named(slots["colour"])} if wants == "part" else ()
    )
    pieces = numbers_in(request.take("pieces"), "count") if wants in ("part", "join", "complete") else []
    if wants in ("most", "fewest"):
        request.take(wants)
    elif wants:
        for key in ("turning", wants, f"{wants}_words"):
            request.take(key)
    if wants not in ("most", "fewest"):
        request.take("labels")
    is_open = wants in ("same", "odd") and bool(request.take("all_that"))
    listed = numbers_in(request.take("listed"), "count")
    facts = (sizes, each, cubes, colours, listed)
    if max(map(len, facts)) > 1 or negations > 1 or (sizes and wants not in ("complete", "part", "join")):
        doubts.append(Reason("conditions_clash"))
    polarity = "cannot" if negations or wants == "odd" else "can"
    goal = request.goal(polarity, None if is_open else 1 + in_pairs, of_figures=True)  # type: ignore[arg-type]
    goal.doubt = together(goal.doubt, *doubts) if doubts else goal.doubt
    goal.listed = next(iter(listed), None)
    size, count_each, count, colour, _ = (next(iter(fact), None) for fact in facts)
    most = max(pieces, default=None)
    return Asked(wants, goal, count, count_each, most, size or (), is_cube, colour, given, names_block)  # type: ignore[arg-type]


def _kind(request: Request) -> str:
    if request.has("extreme"):
        return "most" if request.has("most") else "fewest"
    return next((kind for kind in ("part", "join", "complete", "odd", "same") if request.has(kind)), "")


def _named(text: str) -> list[str]:
    return [name for name in _COLOURS if any(pattern.fullmatch(text) for pattern in phrase(BOOK, name))]


def _numbered(texts: Mapping[str, str]) -> dict[str, str]:
    """Choices such as "P and R" point at figures as "1 and 3" do."""
    far = re.compile(rf"(?<![A-Za-z])[{_FAR_LABELS}](?![A-Za-z])")
    return {label: far.sub(lambda m: str(_FAR_LABELS.index(m[0]) + 1), text) for label, text in texts.items()}
