"""From a model's last word on a puzzle to a decision."""

from collections.abc import Callable

from foldwise.agents.decision import confidence
from foldwise.agents.model.replies import Conclusion
from foldwise.agents.watching import fell_back
from foldwise.schema.errors import ModelError
from foldwise.schema.result import Decision


def conclude(ask: Callable[[], Conclusion], answer_in: Callable[[str], str | None]) -> tuple[str | None, str]:
    """The answer and its rationale. A model that cannot write JSON may still declare an answer."""
    try:
        reply = ask()
    except ModelError as error:
        if answer := answer_in(error.reply):
            fell_back("answer_from_prose", "The model wrote no JSON, so the answer was read from its prose.")
            return answer, error.reply.strip()
        raise
    answer = answer_in(f"Answer: {reply.answer or ''}")
    return answer, reply.rationale.strip() or f"The model's answer is {answer}."


def models_word(answer: str | None, rationale: str, options: int, proposal: Decision) -> Decision:
    if answer is None:
        fell_back("rule_stands", "The model named no answer that was open to it, so the decision rule's stands.")
        return proposal
    guess = confidence(solved=False, margin=None, chance=1 / max(options, 2))
    return Decision(answer=answer, status="uncertain", confidence=guess, rationale=rationale)
