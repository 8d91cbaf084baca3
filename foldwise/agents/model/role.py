"""What the model roles share."""

import json
import re
from collections.abc import Collection, Sequence
from typing import Any

from pydantic_core import to_jsonable_python

from foldwise.agents.model.client import ChatClient, Reply
from foldwise.agents.model.messages import Part
from foldwise.agents.model.pictures import face_parts, puzzle_parts
from foldwise.agents.model.replies import TextureChecks
from foldwise.prompts.model import prompt
from foldwise.schema.candidate import ACCEPT, REJECT, Candidate, Finding, Standing
from foldwise.schema.case import Case


class ModelRole:
    """A failed call raises `ModelError`. The graph records it and leaves every option as it was."""

    def __init__(self, chat: ChatClient) -> None:
        self.chat = chat

    def ask(self, case: Case, parts: Sequence[Part], schema: type[Reply]) -> Reply:
        return self.chat.ask(parts, schema, system=prompt("system"), usage=case.usage)


def as_json(value: Any) -> str:
    """Users' and models' text enters a prompt quoted like this, so it cannot pass for an instruction of ours."""
    return json.dumps(to_jsonable_python(value), ensure_ascii=False)


def question_part(case: Case) -> str:
    question = (
        case.question or "Which option is the odd one out: the only one that fits, or the only one that does not?"
    )
    puzzle = {"question": question} | ({"choices": case.choices} if case.choices else {})
    return prompt("puzzle", puzzle=as_json(puzzle), side="inside" if case.goal.inside else "outside")


def briefing(case: Case, options: Sequence[str] | None = None) -> list[Part]:
    """The question, the pictures of those options (by default the remaining ones), and what is known so far."""
    options = case.remaining if options is None else options
    parts = [question_part(case), *puzzle_parts(case, options)]
    if case.topology:
        source = "computed exactly" if case.exact_topology else "inferred at an earlier stage"
        parts.append(prompt("topology", source=source, topology=as_json(case.topology)))
    if case.exact_topology:
        parts += face_parts(case, options)
    if case.prior:
        parts.append(prompt("prior", accept=ACCEPT, reject=REJECT, findings=findings_json(case.prior, "cost")))
    return parts


def findings_json(candidates: dict[str, Candidate], *more: str) -> str:
    fields = ("status", "stage", "evidence", "faces", *more)
    return as_json({label: {name: getattr(found, name) for name in fields} for label, found in candidates.items()})


def label_among(text: str, labels: Collection[str]) -> str:
    """Models write "Option a" for A. What matches no label stays as it is."""
    bare = re.sub(r"^(option|choice)\s+", "", text.strip(), flags=re.I).strip("()[]. ").lower()
    return text if text in labels else next((label for label in labels if label.lower() == bare), text)


def findings_of(case: Case, reply: TextureChecks, on_match: Standing = "open") -> list[Finding]:
    standing: dict[str, Standing] = {"mismatch": "refuted", "match": on_match, "unsure": "open"}
    return [
        Finding(
            option=label_among(check.option, case.candidates),
            status=standing[check.result],
            evidence=check.evidence,
            faces=check.net_faces,
        )
        for check in reply.checks
        if standing[check.result] != "open"
    ]
