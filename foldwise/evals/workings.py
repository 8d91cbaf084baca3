"""From a watched run to the fields of `predictions.jsonl` that show how it went."""

import math
from typing import Any

from pydantic_core import to_jsonable_python

from foldwise.agents.decision import decide, settled
from foldwise.agents.watching import FALLBACK_NOTES, LOOP, Turn, Watch
from foldwise.evals.prediction import Json, Round, Stage
from foldwise.graph.verify import parse_questions
from foldwise.prompts.templates import question_text
from foldwise.schema.candidate import Finding
from foldwise.schema.case import Case
from foldwise.schema.reason import code_of
from foldwise.schema.result import Fallback
from foldwise.schema.scene import REFERENCE

_LONGEST_ITEM = 300
"""Characters of a checklist's item that is no question."""
_ELSEWHERE = ("reader", "topology", *LOOP)
"""Roles whose word has a field of its own."""


def workings(watch: Watch, final: Case | None) -> dict[str, Any]:
    """`final` is the case as the run left it; None if the run broke, and then its last turn is the one that did."""
    turns = watch.turns
    if not turns:
        return {"fallbacks": watch.fallbacks}
    # The model may drop geometry's reading later on, so it is taken from the turn after the reader's.
    read = turns[1].case if turns[1:] else turns[0].case
    rounds = _rounds(turns)
    return {
        "reading": _reading(read),
        "topology": _plain((final or turns[-1].case).topology),
        "stages": [_stage(turn) for turn in turns if turn.role not in _ELSEWHERE],
        "rounds": rounds,
        "notes": list(dict.fromkeys(map(str, (final or turns[-1].case).notes))),
        "fallbacks": [*watch.fallbacks, *(_evident(watch, rounds, final) if final else ())],
    }


def _reading(case: Case) -> Json:
    goal = _plain(case.goal.model_dump(mode="json", exclude_defaults=True))
    found = {"goal": {"polarity": case.goal.polarity} | goal, "cause": case.cause and str(case.cause)}
    if (scene := case.scene) is None:
        return found
    figures = ({REFERENCE: scene.reference} if scene.reference else {}) | scene.options
    best = {"solid", "misfit", "flaw"}
    return found | {
        "task": scene.task,
        "doubt": scene.doubt and str(scene.doubt),
        "figures": {
            name: {"box": list(figure.box)}
            | (_plain(figure.readings[0].model_dump(include=best)) if figure.readings else {})
            for name, figure in figures.items()
        },
    }


def _stage(turn: Turn) -> Stage:
    stage = Stage(stage=turn.stage, engine=turn.engine, remaining=turn.case.remaining, after_round=turn.case.round)
    if turn.role == "renderer":  # A target's lines are a whole drawing.
        stage.returned = [str(target.name) for target in turn.word or ()]
    elif isinstance(turn.word, list):
        stage.findings = _findings(turn.word)
    elif turn.role == "fuser" and turn.word:
        stage.returned = {"proposed": decide(turn.case).answer, "answer": turn.word.answer}
    else:
        stage.returned = _plain(turn.word)
    return stage


def _rounds(turns: list[Turn]) -> list[Round]:
    by_number: dict[int, dict[str, Turn]] = {}
    for turn in turns:
        if turn.round:
            by_number.setdefault(turn.round, {})[turn.role] = turn
    rounds = []
    for number, played in by_number.items():
        analyst, writer, verifier = map(played.get, LOOP)
        put = verifier.arguments[0] if verifier else []
        rounds.append(
            Round(
                round=number,
                engines={turn.stage: turn.engine for turn in played.values()},
                remaining=next(iter(played.values())).case.remaining,
                clues=_plain(analyst.word) if analyst else None,
                checklist=[question.model_dump() | {"text": question_text(question)} for question in put],
                dropped=_dropped((writer and writer.word) or [], put),
                findings=_findings(verifier.word or []) if verifier else [],
            )
        )
    return rounds


def _dropped(written: list[Any], put: list[Any]) -> list[Any]:
    left, dropped = list(put), []
    for item in written:
        parsed = parse_questions([item])
        if parsed and parsed[0] in left:
            left.remove(parsed[0])
        else:
            dropped.append(parsed[0].model_dump() if parsed else repr(item)[:_LONGEST_ITEM])
    return dropped


def _findings(findings: list[Finding]) -> list[Json]:
    """Placements are counted, since their names mean nothing outside the run."""
    return [
        _plain(finding.model_dump(exclude={"placements"}, exclude_none=True))
        | ({} if finding.placements is None else {"placements": len(finding.placements)})
        for finding in findings
    ]


def _evident(watch: Watch, rounds: list[Round], final: Case) -> list[Fallback]:
    """The fallbacks that no role announces, but that the record shows."""
    known = {fallback.detail for fallback in watch.fallbacks}
    found = [
        Fallback(kind=str(code_of(note)), detail=str(note), stage=getattr(note, "params", {}).get("stage"))
        for note in final.notes
        if code_of(note) in FALLBACK_NOTES and note not in known
    ]
    explained = {(fallback.stage, fallback.round) for fallback in watch.fallbacks}
    for turn in watch.turns:
        if turn.word is None and (turn.stage, turn.round) not in explained:
            instead = "the decision rule's answer stands" if turn.role == "fuser" else "nothing changed"
            detail = f"The {turn.role} returned None, so {instead}."
            found.append(Fallback(kind="no_word", detail=detail, stage=turn.stage, round=turn.round))
    for each in rounds:
        if each.dropped:
            detail = f"Malformed or repeated questions that were not put: {len(each.dropped)}."
            found.append(Fallback(kind="questions_dropped", detail=detail, stage="verify", round=each.round))
    fused = watch.last("fuser")
    if fused and fused.engine == "geometry" and fused.word.answer and not settled(fused.case):
        found.append(Fallback(kind="guessed", detail="No one answer was left, so the closest was taken.", stage="fuse"))
    return found


def _plain(value: Any) -> Any:
    """As JSON, without the codes behind its sentences."""

    def bare(part: Any) -> Any:
        if isinstance(part, dict):
            return {name: bare(inner) for name, inner in part.items() if name != "reasons"}
        if isinstance(part, float):
            return round(part, 4) if math.isfinite(part) else None
        return list(map(bare, part)) if isinstance(part, list) else part

    return bare(to_jsonable_python(value))
