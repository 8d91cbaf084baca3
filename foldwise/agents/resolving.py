"""From what a user wrote for a role to the object that plays it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from foldwise.agents import lookup
from foldwise.agents.model.providers import is_model
from foldwise.agents.model.settings import ChatSettings
from foldwise.schema.errors import ConfigurationError

if TYPE_CHECKING:
    from foldwise.agents.model.client import ChatClient


def chat_client(model: Any, settings: ChatSettings) -> "ChatClient":
    from foldwise.agents.model.client import ChatClient

    return model if isinstance(model, ChatClient) else ChatClient(model, settings)


def modelled(role: str, chat: "ChatClient") -> Any:
    path = lookup.ROLES[role].model
    if path is None:
        raise ConfigurationError(f"{role}: no model can play this role; name 'geometry' or a plug-in")
    return lookup.implementation(path)(chat)


def named_player(role: str, spec: Any, chat: "ChatClient | None", settings: ChatSettings) -> Any:
    """`spec` is "geometry", "model", a model's name, an entry point, `module:object`, or an object."""
    if isinstance(spec, str):
        if spec == "geometry":
            return lookup.geometric(role)
        if spec == "model":
            if chat is None:
                raise ConfigurationError(f"{role}: 'model' needs a model; set `model`, or write provider:model here")
            return modelled(role, chat)
        if role == "perceiver" and spec.startswith("learned:"):
            return lookup.implementation("steps.learned:LearnedPerceiver")(Path(spec.removeprefix("learned:")))
        if not is_model(spec):
            spec = lookup.load_plugin(role, spec)
    if not hasattr(spec, lookup.ROLES[role].method) and (is_model(spec) or type(spec).__name__ == "ChatClient"):
        return modelled(role, chat_client(spec, settings))
    return lookup.as_player(role, spec)


def policy_writer(policy: Any, settings: ChatSettings) -> Any:
    """The checklist writer for a trained policy."""
    from foldwise.agents.model.policy import load_policy

    return load_policy(policy, settings)
