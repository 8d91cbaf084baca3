"""The settings of a run. Unlike the state they are neither checkpointed nor traced, so they may hold objects."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, make_dataclass
from functools import cache
from typing import Any, Literal, get_args

from langgraph.runtime import Runtime
from propcache import cached_property

from foldwise.agents import resolving
from foldwise.agents.model.settings import ChatSettings
from foldwise.agents.roles import ROLES
from foldwise.graph.state import Plan
from foldwise.schema.errors import ConfigurationError
from foldwise.schema.goal import Polarity

Engine = Literal["geometry", "model", "hybrid"]
Ablation = Literal["no_retrieval", "no_clues", "no_checklist", "untrained_writer"]

_ABLATED = {"no_retrieval": "topology", "no_clues": "checklist_writer", "no_checklist": "verifier"}
"""The role that has to do without. Geometry cannot, so its stages are never ablated."""
_SKIPPED = {"no_clues": "clue_analyst", "no_checklist": "checklist_writer", "untrained_writer": "checklist_writer"}
_Roles: Any = make_dataclass("_Roles", [(role, Any, None) for role in ROLES], frozen=True, kw_only=True)


@dataclass(frozen=True, kw_only=True)
class Context(_Roles):
    """Settings that cannot work raise `ConfigurationError` here, before any picture is read or call is made.

    Each of `agents.roles.ROLES`, such as `verifier`, is a field too. It takes "geometry", "model", a model's name, a
    chat model, an entry point's name, `module:object`, or an object, class or function that does the role's work.
    Whatever is named has that role under every engine.
    """

    engine: Engine | None = None
    """By default geometry, or hybrid once `model` is set."""
    model: Any = None
    """`provider:model`, or a LangChain chat model."""
    chat: ChatSettings | None = None
    """By default from the `FOLDWISE_CHAT_*` variables."""
    policy: Any = None
    """A trained checklist writer: its folder, or the name of a served model."""
    ablations: Sequence[Ablation] = ()
    max_rounds: int = 3
    polarity: Polarity | None = None
    """Overrides what the question says, as `inside` does."""
    inside: bool | None = None

    def __post_init__(self) -> None:
        if isinstance(self.ablations, str):
            object.__setattr__(self, "ablations", (self.ablations,))
        self._check_values()
        self._check_mix()

    def __getstate__(self) -> dict[str, Any]:
        """A worker finds its own implementations."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def resolved_engine(self) -> Engine:
        return self.engine or ("geometry" if self.model is None else "hybrid")

    @cached_property
    def client(self) -> Any:
        """The `ChatClient` of `model`, or None."""
        return None if self.model is None else resolving.chat_client(self.model, self._settings)

    def require_client(self) -> Any:
        if self.client is None:
            raise ConfigurationError("this run was started with a model: resume it with the same context")
        return self.client

    def names(self, role: str) -> bool:
        return role in self._named

    def implementation(self, role: str, handed_over: bool = False) -> Any:
        if role in self._named:
            return self._named[role]
        if handed_over and ROLES[role].model:
            return resolving.modelled(role, self.require_client())
        return resolving.geometric(role)

    player = implementation  # Its name in the first release.

    def engine_for(self, role: str, handed_over: bool) -> str:
        if role in self._named:
            return resolving.engine_of(self._named[role])
        return "model" if handed_over and ROLES[role].model else "geometry"

    def ablates(self, ablation: Ablation, handed_over: bool) -> bool:
        return ablation in self.ablations and self.engine_for(_ABLATED[ablation], handed_over) != "geometry"

    def plan(self, handed_over: bool, rounds_done: int = 0) -> Plan:
        model_folds = self.engine_for("topology", handed_over) == "model"
        return Plan(
            engine=self.resolved_engine,
            retrieval=model_folds and not self.ablates("no_retrieval", handed_over),
            clues=not self.ablates("no_clues", handed_over),
            checklist=not self.ablates("no_checklist", handed_over),
            always_loop=any(map(self.names, ("clue_analyst", "checklist_writer", "verifier"))),
            last_round=rounds_done + self.max_rounds,
            # The paper has no confirmation, and under hybrid it comes before the hand-over.
            confirm=not handed_over or (self.names("confirmer") and self.resolved_engine == "model"),
        )

    @cached_property
    def _settings(self) -> ChatSettings:
        return self.chat if isinstance(self.chat, ChatSettings) else ChatSettings.from_environment(**self.chat or {})

    @cached_property
    def _named(self) -> dict[str, Any]:
        specs = {role: spec for role in ROLES if (spec := getattr(self, role)) is not None}
        named = {role: resolving.resolve(role, spec, self.client, self._settings) for role, spec in specs.items()}
        if self.policy is not None and "untrained_writer" not in self.ablations:
            named["checklist_writer"] = resolving.built_in("model.policy:load_policy")(self.policy, self._settings)
        return named

    def _check_values(self) -> None:
        choices = [("engine", self.engine, Engine), ("polarity", self.polarity, Polarity)]
        for name, value, allowed in (*choices, *(("ablation", value, Ablation) for value in self.ablations)):
            if value is not None and value not in get_args(allowed):
                raise ConfigurationError(f"{name} is one of {', '.join(get_args(allowed))}, not {value!r}")
        if not isinstance(self.max_rounds, int) or not 1 <= self.max_rounds <= 100:
            raise ConfigurationError(f"max_rounds is a whole number from 1 to 100, not {self.max_rounds!r}")
        if self.inside not in (None, True, False):
            raise ConfigurationError(f"inside is True, False or None, not {self.inside!r}")

    def _check_mix(self) -> None:
        handed_over = self.resolved_engine != "geometry"
        if self.client is None and handed_over:
            raise ConfigurationError(f"the {self.engine} engine needs a model, named as provider:model")
        if self.policy is not None and self.checklist_writer is not None:
            raise ConfigurationError("policy and checklist_writer both name the checklist's writer: give one")
        for ablation in self.ablations:
            role = _ABLATED.get(ablation, "checklist_writer")
            if (skipped := _SKIPPED.get(ablation)) and self.names(skipped):
                raise ConfigurationError(f"the {ablation} ablation leaves out the {skipped} that you named")
            if self.engine_for(role, handed_over) == "geometry":
                raise ConfigurationError(f"the {ablation} ablation needs a model as {role}: set engine='model'")
        self._named  # noqa: B018  Loads whatever is named, so that a wrong name fails now.


_default = cache(Context)


def context_of(runtime: Runtime[Context]) -> Context:
    """A parent graph's own context, or none at all, means the defaults."""
    return runtime.context if isinstance(runtime.context, Context) else _default()
