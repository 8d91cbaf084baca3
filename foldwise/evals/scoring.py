"""A worker's task: put one puzzle to a method, and mark its answer."""

import hashlib
import json
import time
from dataclasses import dataclass, replace
from typing import Any

from foldwise.evals.datasets import BadRow, Row
from foldwise.evals.datasets.row import picture_bytes
from foldwise.evals.methods.method import Method
from foldwise.evals.methods.solvers import Solver, solver_for
from foldwise.evals.prediction import ENDPOINT_FAILURES, Attempt, Circular, Outcome, Prediction
from foldwise.schema.errors import PuzzleError
from foldwise.schema.result import Usage
from foldwise.tools.questions import parse_question

GEOMETRY = Method("geometry")
Numbered = tuple[int, Row]


def digest(row: Row) -> str:
    pictures = [(name, hashlib.sha256(picture_bytes(picture)).hexdigest()) for name, picture in row.pictures()]
    return hashlib.sha256(json.dumps([row.question, row.choices, row.answer, pictures]).encode()).hexdigest()[:16]


def invalid(number: int, row: BadRow) -> Prediction:
    return Prediction(id=row.id or f"({row.place})", number=number, place=row.place, outcome="invalid", error=row.error)


def broken(job: Numbered, error: str = "every worker that tried this puzzle died") -> Prediction:
    return _prediction(job, outcome="unscored" if job[1].answer is None else "failed", error=error)


def _prediction(job: Numbered, **fields: Any) -> Prediction:
    number, row = job
    metadata = {name: value for name, value in row.metadata.items() if isinstance(value, str | int | float)}
    known: dict[str, Any] = {"id": row.id, "number": number, "place": row.place, "key": row.answer}
    return Prediction(**known, metadata=metadata, digest=digest(row), **fields)


@dataclass(frozen=True)
class Scorer:
    method: Method
    circular: bool = False
    audit: bool = True

    def __call__(self, job: Numbered) -> Prediction:
        number, row = job
        solver = solver_for(self.method)
        try:
            return _prediction(job, **self._mark(solver, row))
        except PuzzleError as error:
            return invalid(number, BadRow(row.place, str(error), row.id))
        except Exception as error:  # A method may be anyone's code, and one puzzle must not end the run.
            return broken(job, f"{type(error).__name__}: {error}"[:1000])

    def _mark(self, solver: Solver, row: Row) -> dict[str, Any]:
        blind = replace(row, answer=None, metadata={})
        start = time.perf_counter()
        first = solver.attempt(blind)
        fields: dict[str, Any] = first.model_dump(include={"answer", "status", "confidence", "rationale", "verdicts"})
        fields["seconds"] = round(time.perf_counter() - start, 4)
        attempts = [first]
        if self.circular and can_rotate(row):
            answers = [first.answer]
            while len(answers) < len(row.options) and self._accepts(answers[-1], row.answer):
                shown, origin = rotated(blind, len(answers))
                attempts.append(solver.attempt(shown))
                answers.append(_relabelled(attempts[-1].answer, origin))
            fields["circular"] = Circular(right=self._accepts(answers[-1], row.answer), answers=answers)
        failures = [failure for attempt in attempts for failure in attempt.failures]
        error = next((failure.message for failure in failures if failure.kind in ENDPOINT_FAILURES), None)
        outcome = self._outcome(first, row.answer, error)
        if row.answer is not None and outcome in ("wrong", "unanswered"):
            fields["key_removed_by"] = key_removed_by(first, row.answer, _asked_about(row))
        if row.answer is not None and self.audit:
            fields["dispute"] = dispute(first if self.method == GEOMETRY else _geometry(blind), row.answer)
        usage = {name: sum(getattr(attempt.usage, name) for attempt in attempts) for name in Usage.model_fields}
        return fields | {"outcome": outcome, "error": error, "failures": failures, "usage": usage}

    def _accepts(self, answer: str | None, key: str | None) -> bool:
        if answer is None or key is None:
            return False
        given, wanted = set(answer.split(",")), set(key.split(","))
        return given >= wanted if self.method.extraction == "paper" else given == wanted

    def _outcome(self, attempt: Attempt, key: str | None, error: str | None) -> Outcome:
        if key is None:
            return "unscored"
        if attempt.answer is None:
            return "failed" if error else "unanswered"
        return "right" if self._accepts(attempt.answer, key) else "wrong"


def _geometry(row: Row) -> Attempt:
    try:
        return solver_for(GEOMETRY).attempt(row)
    except Exception:  # A fault in the audit must not cost an answer that was paid for.
        return Attempt()


def _asked_about(row: Row) -> str | None:
    return parse_question(row.question, row.choices).about


def can_rotate(row: Row) -> bool:
    """Text choices could point at the pictures' places ("1 and 3"); a lone extra one is "none of the above"."""
    if _asked_about(row):
        return False
    extra = row.choices.keys() - row.options.keys()
    return row.answer is not None and len(row.options) > 1 and len(row.choices) == len(extra) <= 1


def rotated(row: Row, turns: int) -> tuple[Row, dict[str, str]]:
    """The row with its pictures moved on under the same labels, and for each label where its picture came from."""
    labels = list(row.options)
    origin = dict(zip(labels, labels[turns:] + labels[:turns], strict=True))
    return replace(row, options={label: row.options[origin[label]] for label in labels}), origin


def _relabelled(answer: str | None, origin: dict[str, str]) -> str | None:
    return answer and ",".join(sorted(origin.get(label, label) for label in answer.split(",")))


def key_removed_by(attempt: Attempt, key: str, about: str | None = None) -> str | None:
    """The stage that ruled the key out: `read` if it never was a candidate, `fuse` if it stood and was passed over."""
    if attempt.wants_fit is None:
        return None
    if not attempt.verdicts:
        return "read"
    if key in ("yes", "no"):
        return (attempt.verdicts.get(about or "") or next(iter(attempt.verdicts.values()))).stage or "fuse"
    for label in key.split(","):
        if (verdict := attempt.verdicts.get(label)) and verdict.fits == (not attempt.wants_fit):
            return verdict.stage or "fuse"
    return "fuse"


def dispute(geometry: Attempt, key: str) -> str | None:
    """Why geometry disagrees with the key, going only by the options that it has decided."""
    if geometry.status == "solved":
        agrees = set(str(geometry.answer).split(",")) == set(key.split(","))
        return None if agrees else f"The key is {key}, but geometry proves {geometry.answer}."
    keyed = key.split(",")
    if not set(keyed) <= geometry.verdicts.keys():
        return None
    fits = {label: geometry.verdicts[label].fits for label in geometry.proved}
    against = [label for label in fits if (fits[label] == geometry.wants_fit) != (label in keyed)]
    if not against:
        return None
    found = [f"{label} {'fits' if fits[label] else 'does not fit'}" for label in fits if label in (*keyed, *against)]
    asked = "fits" if geometry.wants_fit else "does not fit"
    return f"The key is {key} and the question asks what {asked}, but geometry finds that {', '.join(found)}."
