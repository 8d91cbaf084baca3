"""Generated puzzles to try. The key stays on the server until the student has answered."""

import hashlib
import secrets
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from foldwise.agents.decision import offered_labels
from foldwise.agents.families import families, family_of
from foldwise.agents.families.family import Topic
from foldwise.app.mistakes import kind_of_mistake
from foldwise.app.replies import Event, Events, Refusal, render, said
from foldwise.app.shelf import Shelf
from foldwise.evals.generators import Item, Settings, make_item
from foldwise.graph.runs import solve
from foldwise.report.panels import embedded, whole
from foldwise.report.parts import Panel, Story
from foldwise.report.story import puzzle_panels, tell
from foldwise.schema.case import Case

_ATTEMPTS = 12


def topics() -> dict[str, tuple[str, Topic]]:
    """Each with the name of its family."""
    found: dict[str, tuple[str, Topic]] = {}
    for name, family in families().items():
        found |= {key: (name, topic) for key, topic in family.topics.items() if key not in found}
    return found


class Wish(BaseModel):
    model_config = ConfigDict(extra="forbid")

    topic: str = Field(default_factory=lambda: next(iter(topics())))
    difficulty: Literal["easy", "medium", "hard"] = "easy"
    seed: int | None = None
    """The same seed gives the same puzzle."""

    def settings(self) -> Settings:
        if self.topic not in topics():
            raise Refusal(400, f"topic: choose from {', '.join(topics())}")
        family, topic = topics()[self.topic]
        return Settings(family=family, difficulties=(self.difficulty,), **topic.settings)


class Attempt(BaseModel):
    choice: str


@dataclass(frozen=True)
class Exercise:
    story: Story
    labels: list[str]
    topic: str
    """Its title."""


def set_exercise(wish: Wish, shelf: Shelf[Exercise]) -> Events:
    """Only a puzzle whose explanation reaches the generator's proved key is served.

    The page keeps the seed, and so can ask for the puzzle again. The digest tells whether it got the same one.
    """
    settings, seed = wish.settings(), secrets.randbits(48) if wish.seed is None else wish.seed
    for index in range(_ATTEMPTS):
        item = make_item(settings, seed, index=index)
        run = solve(item.sample)
        labels = _labels(run.case)
        if (run.result["answer"], run.result["status"]) == (item.answer, "solved") and item.answer in labels:
            story, panels = tell(run.result, run.case), _panels(run.case)
            story.question = item.wording  # As a reason, which the page can translate.
            story.choices = {label: text for label, text in item.choices.items() if label in labels}
            pictures = {panel.picture: embedded(panel.picture) for panel in panels}
            html = render("exercise.html", story=replace(story, pictures=pictures), panels=panels, labels=labels)
            key = shelf.add(Exercise(story, labels, topics()[wish.topic][1].title))
            yield {"exercise": key, "html": html, "seed": seed, "digest": _digest(item)}
            return
    raise Refusal(500, "No puzzle of this kind could be made. Try again, or choose another kind.")


def _labels(case: Case) -> list[str]:
    """Of the buttons. There are none where choices such as "1 and 3" would take the labels of separate pictures."""
    if case.goal.figure_choices and case.pictures.options:
        return []
    return offered_labels(case)


def _panels(case: Case) -> list[Panel]:
    """Whatever is not folded is shown as it was drawn, since an arrow or a caption beside a figure may matter."""
    pictures = case.pictures
    if family_of(case.scene).folds:
        return puzzle_panels(case, numbered=False)
    given = [whole(digest) for digest in (pictures.image, pictures.reference) if digest]
    return [*given, *(whole(digest, label) for label, digest in pictures.options.items())]


def _digest(item: Item) -> str:
    words = repr((item.question, item.choices)).encode()
    return hashlib.sha256(b"".join([words, *item.pictures.values()])).hexdigest()[:16]


def mark(exercise: Exercise, attempt: Attempt) -> Event:
    story, chosen = exercise.story, attempt.choice
    if chosen not in exercise.labels:
        raise Refusal(400, "That is not one of the options.")
    first = [card for card in story.cards if card.label == chosen or card.is_answer]
    first.sort(key=lambda card: card.is_answer)
    rest = [card for card in story.cards if card not in first]
    kind = None if chosen == story.answer else kind_of_mistake(story, chosen, exercise.topic)
    html = render("marked.html", story=story, chosen=chosen, kind=kind, first=first, rest=rest)
    notes = {"question": said(story.question), "mistake": kind and said(kind)}
    return {"correct": chosen == story.answer, "answer": story.answer, "html": html, **notes}
