"""A worker's task: put one puzzle's questions to the verifiers, one question a call."""

import hashlib
import sys
import time
import uuid
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from foldwise.agents.crops import crops
from foldwise.agents.model.settings import ChatSettings
from foldwise.evals.datasets import Row
from foldwise.evals.prediction import ENDPOINT_FAILURES
from foldwise.evals.verifiers.origins import Origin
from foldwise.evals.verifiers.records import Answer, Said, Sheet, key
from foldwise.evals.verifiers.sheets import make_sheet, random_checklist
from foldwise.graph import Context
from foldwise.graph.calling import call
from foldwise.graph.runs import until_checklist
from foldwise.schema.candidate import Finding
from foldwise.schema.case import Case
from foldwise.schema.checklist import Question
from foldwise.schema.errors import PuzzleError
from foldwise.tools.files import picture_file

WRITERS = {"heuristic": "geometry", "random": random_checklist}
MAX_EVIDENCE = 1000

_loaded: dict[str, "Contexts"] = {}


class Job(NamedTuple):
    row: Row
    origin: Origin | None
    sheet: Sheet | None
    """From an earlier run, so that a verifier added later gets the very same questions."""
    answered: frozenset[str]
    down: frozenset[str]
    """Verifiers whose endpoint is not worth another call."""


class Done(NamedTuple):
    sheet: Sheet
    answers: list[Answer]
    files: dict[str, bytes]
    """The crops of the questions that someone got wrong."""


class Contexts(NamedTuple):
    writer: Context
    verifiers: dict[str, Context]


def crop_names(puzzle: str, number: int) -> list[str]:
    stem = hashlib.sha256(key(puzzle, number).encode(errors="backslashreplace")).hexdigest()[:16]
    return [f"{stem}-view.webp", f"{stem}-net.webp"]


def unusable(puzzle: str, error: str) -> Done:
    return Done(Sheet(id=key(puzzle), puzzle=puzzle, skipped="were invalid", error=error[:MAX_EVIDENCE]), [], {})


@dataclass(frozen=True)
class Examiner:
    verifiers: Mapping[str, Any]
    checklist: str
    policy: Any
    chat: ChatSettings
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    def contexts(self) -> Contexts:
        """Set up once in each process, since a verifier may load weights."""
        if self.token not in _loaded:
            _loaded.clear()
            writer = {"policy": self.policy} if self.policy else {"checklist_writer": WRITERS[self.checklist]}
            with redirect_stdout(sys.stderr):
                verifiers = {name: Context(verifier=spec, chat=self.chat) for name, spec in self.verifiers.items()}
                _loaded[self.token] = Contexts(Context(**writer, chat=self.chat), verifiers)
        return _loaded[self.token]

    def __call__(self, job: Job) -> Done:
        contexts = self.contexts()
        try:
            with redirect_stdout(sys.stderr):  # What a verifier prints must not spoil --json.
                return _examine(job, contexts)
        except PuzzleError as error:
            return unusable(job.row.id, str(error))


def _examine(job: Job, contexts: Contexts) -> Done:
    row = job.row
    # Naming a verifier makes the loop run even where the filters have met the goal.
    run = until_checklist(row.sample(), Context(verifier="geometry"))
    done = Done(job.sheet or make_sheet(row, job.origin, run, contexts.writer), [], {})
    for number, probe in enumerate(done.sheet.probes):
        if run is None:
            raise PuzzleError("it no longer has a checklist, as it had when the run began: add --overwrite")
        answers = []
        for name, context in contexts.verifiers.items():
            if (id := key(row.id, number, name)) not in job.answered:
                word = _NOT_ASKED if name in job.down else _ask(run.case, probe.question, context)
                answers.append(Answer(id=id, puzzle=row.id, verifier=name, number=number, truth=probe.truth, **word))
        if any(answer.is_mistake for answer in answers):
            pictures = (picture_file(crop, "WEBP", quality=85) for crop in crops(run.case, probe.question))
            done.files.update(zip(crop_names(row.id, number), pictures, strict=True))
        done.answers.extend(answers)
    return done


_NOT_ASKED: dict[str, Any] = {"said": "failed", "error": "endpoint", "evidence": "not asked, as its endpoint is down"}


def _ask(case: Case, question: Question, context: Context) -> dict[str, Any]:
    """Findings name options and not questions, so only a checklist of one shows which question a finding answers."""
    start, error = time.perf_counter(), None
    try:
        findings, _ = call("verifier", case, context, [question])
        said, evidence = _word([finding for finding in findings or () if finding.option == question.option])
    except Exception as raised:  # A verifier may be anyone's code, and one question must not end the run.
        said, evidence, error = "failed", f"{type(raised).__name__}: {raised}", "raised"
    seconds = round(time.perf_counter() - start, 6)
    if case.failures:
        failure = case.failures[-1]
        said, evidence, error = "failed", failure.message, "endpoint" if failure.kind in ENDPOINT_FAILURES else None
    return {"said": said, "evidence": evidence[:MAX_EVIDENCE], "error": error, "seconds": seconds, "usage": case.usage}


def _word(findings: list[Finding]) -> tuple[Said, str]:
    for finding in findings:
        if finding.status == "refuted":
            return "refuted", str(finding.evidence)
    for finding in findings:
        # Geometry passes a question by listing the placements that survive it.
        if finding.status == "confirmed" or finding.placements:
            return "passed", str(finding.evidence)
    return "abstained", str(findings[0].evidence) if findings else ""
