"""A verifier that errs as a vision model does, at no cost and the same way every time."""

from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from foldwise.agents.geometry.verifier import GeometryVerifier
from foldwise.evals.verifiers.profiles import Profile, read_profile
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

    @staticmethod
    def from_profile(path: str | Path, seed: int = 0) -> "FallibleVerifier":
        """One that errs on each template as often as the verifier that `foldwise eval-verifier` measured."""
        profile = read_profile(Path(path).expanduser())
        return _Profiled(min(profile.miss, 1 - profile.false_alarm), profile.false_alarm, seed, profile=profile)

    def _rates(self, question: Question) -> tuple[float, float]:
        return self.miss, self.false_alarm

    def verify(self, case: Case, checklist: list[Question]) -> list[Finding]:
        puzzle = f"{self.seed}/{case.pictures.model_dump_json()}"
        draws = {question: Random(f"{puzzle}/{question.model_dump_json()}").random() for question in checklist}
        alarmed = dict.fromkeys(question.option for question, draw in draws.items() if draw < self._rates(question)[1])
        answered = [question for question, draw in draws.items() if draw < 1 - self._rates(question)[0]]
        findings = [found for found in GeometryVerifier().verify(case, answered) if found.option not in alarmed]
        evidence = Reason("false_alarm")
        return findings + [Finding(option=option, status="refuted", evidence=evidence) for option in alarmed]


@dataclass(frozen=True)
class _Profiled(FallibleVerifier):
    profile: Profile = field(kw_only=True, hash=False)

    def _rates(self, question: Question) -> tuple[float, float]:
        rates = self.profile.templates.get(question.template, self.profile)
        return rates.miss, rates.false_alarm
