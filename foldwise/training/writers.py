"""The checklist writer that a trained one has to beat."""

from random import Random

from foldwise.agents.checklist_text import open_questions
from foldwise.agents.geometry.checklist import QUESTIONS_PER_OPTION
from foldwise.schema.case import Case
from foldwise.schema.checklist import Question


def random_checklist(case: Case, rng: Random, allowed: list[Question] | None = None) -> list[Question]:
    """Valid questions, as many about each option as Eq. 6 allows, so it earns the whole structural reward.

    `allowed` saves working out `open_questions(case)` again.
    """
    allowed = open_questions(case) if allowed is None else allowed
    pools = ([question for question in allowed if question.option == option] for option in case.remaining)
    return [question for pool in pools for question in rng.sample(pool, min(QUESTIONS_PER_OPTION, len(pool)))]
