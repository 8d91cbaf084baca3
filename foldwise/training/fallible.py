"""A verifier that errs as a vision model does, at no cost and the same way every time."""

from dataclasses import dataclass
from random import Random

from foldwise.agents.geometry.verifier import GeometryVerifier
from foldwise.schema.candidate import Finding
from foldwise.schema.case import Case
from foldwise.schema.checklist import Question
from foldwise.schema.errors import ConfigurationError
from foldwise.schema.reason import Reason


@dataclass(frozen=True)
class FallibleVerifier:
    """The exact verifier, but it overlooks some questions and sees a mismatch in others.

    Each question's fate depends on the seed, the pictures and the question, and not on the rest of the checklist.
    """

    miss: float = 0.2
    false_alarm: float = 0.02
    seed: int = 0

    def __post_init__(self) -> None:
        if not (self.miss >= 0 and self.false_alarm >= 0 and self.miss + self.false_alarm <= 1):
            raise ConfigurationError("miss and false_alarm are shares of the questions, together at most 1")

    def verify(self, case: Case, checklist: list[Question]) -> list[Finding]:
        puzzle = f"{self.seed}/{case.pictures.model_dump_json()}"
        draws = {question: Random(f"{puzzle}/{question.model_dump_json()}").random() for question in checklist}
        alarmed = dict.fromkeys(question.option for question, draw in draws.items() if draw < self.false_alarm)
        answered = [question for question, draw in draws.items() if draw < 1 - self.miss]
        findings = [found for found in GeometryVerifier().verify(case, answered) if found.option not in alarmed]
        evidence = Reason("false_alarm")
        return findings + [Finding(option=option, status="refuted", evidence=evidence) for option in alarmed]
