"""Fusion by a model (SpatialQA Eq. 9)."""

from collections.abc import Sequence

from foldwise.agents.decision import allowed_answers, settled
from foldwise.agents.families import family_of
from foldwise.agents.model.answers import extract_answer
from foldwise.agents.model.conclusions import conclude, models_word
from foldwise.agents.model.messages import Part
from foldwise.agents.model.outright import OutrightSolver
from foldwise.agents.model.pictures import puzzle_parts
from foldwise.agents.model.replies import Conclusion
from foldwise.agents.model.role import ModelRole, as_json, briefing, findings_json, question_part
from foldwise.agents.watching import fell_back
from foldwise.prompts.model import prompt
from foldwise.schema.case import Case
from foldwise.schema.errors import ModelError
from foldwise.schema.result import Decision


class ModelFuser(ModelRole):
    def fuse(self, case: Case, proposal: Decision) -> Decision:
        """It words the rationale. It chooses the answer only where the stages, or the wording, left a choice."""
        family = family_of(case.scene)
        if not family.has_roles or (family.folds and case.goal.unsupported and not case.candidates):
            return OutrightSolver(self.chat).solve(case, proposal)
        if not case.candidates or not family.folds:  # The other branch ends at its comparison.
            return proposal
        findings = findings_json(case.candidates)
        if proposal.answer and settled(case) and not case.goal.doubt:
            parts = [question_part(case), prompt("fuse", findings=findings, answer=as_json(proposal.answer))]
            answer, rationale = self._conclude(case, parts, proposal.answer.split(","))
            if answer == proposal.answer:
                return proposal.model_copy(update={"rationale": rationale})
            fell_back("rule_stands", "The model did not give the stages' answer, so its rationale was set aside.")
            return proposal
        allowed, count = allowed_answers(case)
        task = prompt("fuse_open", findings=findings, allowed=as_json(allowed), count=count or "one or more")
        shown = [label for label in case.candidates if label in allowed] or list(case.candidates)
        try:
            answer, rationale = self._conclude(case, [*briefing(case, shown), task], allowed)
        except ModelError as error:
            if not error.reply:
                raise
            # Small models manage no JSON at all, and are still owed one plain question.
            fell_back("plain_question", "The model wrote no JSON, so it was asked in plain words.")
            plain = prompt("fuse_plain", allowed=", ".join(allowed), count=count or "one or more")
            rationale = self.chat.ask(
                [*puzzle_parts(case, shown), question_part(case), plain], usage=case.usage
            ).strip()
            answer = extract_answer(rationale, allowed, several=True)
        if answer and count not in (None, len(answer.split(","))) and answer != case.goal.none_label:
            answer = None
        return models_word(answer, rationale, len(case.candidates), proposal)

    def _conclude(self, case: Case, parts: Sequence[Part], labels: list[str]) -> tuple[str | None, str]:
        return conclude(
            lambda: self.ask(case, parts, Conclusion), lambda text: extract_answer(text, labels, several=True)
        )
