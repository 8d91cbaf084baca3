"""The states that a policy decides in, and how one leads to the next."""

from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

from langgraph.runtime import Runtime
from propcache import cached_property

from foldwise.agents.checklist_text import Message, open_questions, policy_messages
from foldwise.agents.geometry.checklist import QUESTIONS_PER_OPTION, HeuristicChecklistWriter
from foldwise.graph import Context, nodes, routing
from foldwise.graph.state import State, case_of
from foldwise.schema.case import Case
from foldwise.schema.checklist import Question


@dataclass(frozen=True, eq=False)
class Situation:
    """The graph as it stands before `write_checklist`, and beside it the key, which only the rewards read."""

    puzzle: str
    state: State
    fitting: frozenset[str]
    """The options that fit the net, by the puzzle's key."""
    answer: str
    pictures: tuple[Path, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker is not sent what is cached here."""
        return type(self), (self.puzzle, self.state, self.fitting, self.answer, self.pictures)

    @property
    def id(self) -> str:
        return f"{self.puzzle}/{self.state['round']}"

    @cached_property
    def case(self) -> Case:
        return case_of(self.state)

    @cached_property
    def allowed(self) -> list[Question]:
        """Every question that could be asked here."""
        return open_questions(self.case)

    @cached_property
    def heuristic_checklist(self) -> list[Question]:
        return HeuristicChecklistWriter().write_checklist(self.case)

    @property
    def prompt(self) -> list[Message]:
        """All that a new policy sees."""
        return policy_messages(self.case)

    @property
    def trainable(self) -> bool:
        """Whether options of both kinds remain, so that each reward term means something."""
        return {label in self.fitting for label in self.case.remaining} == {True, False}

    def random_checklist(self, rng: Random) -> list[Question]:
        """Valid questions, as many about each option as Eq. 6 allows, so it earns the whole structural reward."""
        pools = ([question for question in self.allowed if question.option == label] for label in self.case.remaining)
        return [question for pool in pools for question in rng.sample(pool, min(QUESTIONS_PER_OPTION, len(pool)))]


def next_round(verified: Situation, context: Context) -> Situation | None:
    """Where the graph goes after `verify`: to fresh clues, or None if it leaves the loop."""
    if routing.after_verify(verified.state) != "analyze_clues":
        return None
    clues = nodes.analyze_clues(verified.state, Runtime(context=context))
    return replace(verified, state={**verified.state, **clues})


def fitting_options(case: Case, answer: str) -> frozenset[str] | None:
    """From the key and the question's wording. None if the two do not tell."""
    goal, labels = case.goal, list(case.candidates)
    named = {part.strip() for part in answer.split(",")}
    if answer == goal.none_label:
        named = set()
    elif answer in goal.figure_choices:
        named = {labels[place] if place < len(labels) else "" for place in goal.figure_choices[answer]}
    if goal.polarity == "odd" or not named <= set(labels):
        return None
    return frozenset(named if goal.polarity == "can" else set(labels) - named)
