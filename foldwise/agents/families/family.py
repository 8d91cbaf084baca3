"""What a family of puzzles gives the graph, the generator, the report and the app."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from typing_extensions import TypedDict

from foldwise.agents.values import judge_choices
from foldwise.schema.candidate import Finding
from foldwise.schema.case import Case
from foldwise.schema.goal import Goal
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Scene


class Workings(TypedDict, total=False):
    """The fields of a `Case` in which families keep what their stages found, as the graph's state holds them."""

    steps: dict[str, Any] | None
    work: dict[str, Any]
    value: dict[str, Any] | None


class Roles(Protocol):
    """A family's way to the roles that a user can swap."""

    def call(self, role: str, *arguments: Any) -> Any:
        """What the role returns for the case, or None if it could not act."""

    def names(self, role: str) -> bool:
        """Whether the user chose its implementation."""


@dataclass(frozen=True)
class Topic:
    """A kind of puzzle to practise in the app."""

    title: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Fields of the generator's `Settings`."""
    difficulties: tuple[str, ...] = ("easy", "medium", "hard")


class Family(ABC):
    tasks: tuple[str, ...]
    """The values of `Scene.task` that it reads."""
    folds = False
    """Whether the paper's filters and checklist loop answer it. Otherwise its own four stages below do."""
    of_cubes = False
    """Whether its figures have any number of cubes or squares, so that a part of one reads like a whole."""
    has_roles = False
    """Whether a model can play its stages. Otherwise the model is asked the whole puzzle outright."""
    workings = "work"
    """Its key of `Workings`."""
    generator: str
    """A module with `QUESTIONS` and `make(settings, rng, split) -> Item`."""
    settings: tuple[str, ...] = ()
    """Fields of the generator's `Settings` that only this family takes."""
    worksheet_solids: tuple[str, ...] = ()
    """What `--worksheet` prints if no solid is named."""
    report: str
    """A module with `illustrate(story, case, scene)`, and `trimmed(scene)` if its figures' boxes are loose."""
    topics: Mapping[str, Topic] = {}

    @property
    def kinds(self) -> tuple["Family", ...]:
        return (self,)

    @abstractmethod
    def claim(self, case: Case) -> float:
        """From 0 to 1: how strongly the pictures and the question suggest this family. At 0 it is not tried."""

    @abstractmethod
    def read(self, case: Case) -> Scene | str | None:
        """The figures, or why this puzzle of its own cannot be read, or None if the puzzle is another family's."""

    def goal(self, case: Case, scene: Scene) -> Goal | None:
        """What is asked, if the family reads the question its own way."""
        return None

    def parse(self, case: Case, roles: Roles) -> None:
        """Note what is asked. This stage and the next two set `case.cause` where they cannot go on."""
        return

    def perceive(self, case: Case, roles: Roles) -> None:
        """Note what the given figures show."""
        return

    def derive(self, case: Case, roles: Roles) -> None:
        """Note what the answer must be: in `case.value`, if it is no picture."""
        return

    def compare(self, case: Case, roles: Roles) -> list[Finding] | None:
        """Judge the options. A finding's `cost` is its proof, and a doubt goes in `case.scene.doubt`."""
        return judge_choices(case)

    def describe(self, case: Case) -> str | None:
        """What was given, to open the rationale."""
        return None

    def tally(self, scene: Scene) -> str:
        """What was read, for the app."""
        return Reason("read_options", count=len(scene.options))


class Group:
    """A family with several kinds of puzzle, each of which is written as a family of its own."""

    folds = False
    settings: tuple[str, ...] = ()
    worksheet_solids: tuple[str, ...] = ()

    def __init__(self, kinds: tuple[Family, ...]) -> None:
        self.kinds = kinds
        self.tasks = tuple(task for kind in kinds for task in kind.tasks)
        self.topics = {key: topic for kind in kinds for key, topic in kind.topics.items()}
