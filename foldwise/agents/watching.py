"""A record of what each role was given and said, for whoever watches a run. A plain run keeps none."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from foldwise.agents.roles import ROLES
from foldwise.schema.candidate import copies
from foldwise.schema.case import Case
from foldwise.schema.reason import code_of
from foldwise.schema.result import Fallback

FALLBACK_NOTES = (
    *("geometry_absent", "calls_skipped", "call_failed", "unknown_option", "verifier_idle"),
    *("policy_idle", "policy_unusable", "no_exemplar", "keywords_only"),
)
"""The codes of those notes that tell of a fallback."""
LOOP = ("clue_analyst", "checklist_writer", "verifier")


@dataclass
class Turn:
    role: str
    engine: str
    case: Case
    """As the role found it."""
    arguments: tuple[Any, ...]
    word: Any = None
    """What it returned; None if it could not act."""

    @property
    def stage(self) -> str:
        return ROLES[self.role].method

    @property
    def round(self) -> int | None:
        return self.case.round + 1 if self.role in LOOP else None


@dataclass
class Watch:
    turns: list[Turn] = field(default_factory=list)
    fallbacks: list[Fallback] = field(default_factory=list)
    acting: Turn | None = None

    @contextmanager
    def turn(self, role: str, engine: str, case: Case, arguments: tuple[Any, ...]) -> Iterator[Turn]:
        """The turn is kept even if the role raises."""
        lists = {name: list(getattr(case, name)) for name in ("notes", "failures", "asked")}
        given = tuple(map(copy, arguments))
        turn = Turn(role, engine, case.model_copy(update={"candidates": copies(case.candidates), **lists}), given)
        if self.acting:  # A role that runs a graph of its own: those turns are not this puzzle's.
            yield turn
            return
        self.turns.append(turn)
        self.acting = turn
        try:
            yield turn
            for note in case.notes[len(turn.case.notes) :]:
                if code_of(note) in FALLBACK_NOTES:
                    self.fall_back(str(code_of(note)), note)
        finally:
            self.acting = None

    def fall_back(self, kind: str, detail: str, stage: str | None = None) -> None:
        fallback = Fallback(kind=kind, detail=str(detail), stage=stage)
        if self.acting:
            fallback.stage, fallback.round = self.acting.stage, self.acting.round
        if fallback not in self.fallbacks:
            self.fallbacks.append(fallback)

    def last(self, role: str) -> Turn | None:
        return next((turn for turn in reversed(self.turns) if turn.role == role), None)


_watch: ContextVar[Watch | None] = ContextVar("watch", default=None)
current_watch = _watch.get


@contextmanager
def watching(watch: Watch) -> Iterator[None]:
    token = _watch.set(watch)
    try:
        yield
    finally:
        _watch.reset(token)


def fell_back(kind: str, detail: str, stage: str | None = None) -> None:
    """For a fallback that the result does not note. Within a role's turn, the stage is known."""
    if watch := current_watch():
        watch.fall_back(kind, detail, stage)
