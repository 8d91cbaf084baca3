"""Who plays each role: the built-in implementations, and those that a user names."""

import inspect
import logging
import sys
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from types import SimpleNamespace
from typing import Any

from foldwise.schema.errors import ConfigurationError

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Role:
    method: str
    geometry: str
    model: str | None = None
    """The implementations as `module:class` under `foldwise.agents`. A model's takes a `ChatClient`."""


ROLES = {
    "reader": Role("read", "geometry.reader:GeometryReader"),
    "topology": Role("infer_topology", "geometry.topology:GeometryTopology", "model.macro:ModelTopology"),
    "texture_filter": Role(
        "filter_textures", "geometry.filters:GeometryTextureFilter", "model.macro:ModelTextureFilter"
    ),
    "topology_filter": Role(
        "filter_topology", "geometry.filters:GeometryTopologyFilter", "model.macro:ModelTopologyFilter"
    ),
    "clue_analyst": Role("analyze_clues", "geometry.clues:GeometryClueAnalyst", "model.micro:ModelClueAnalyst"),
    "checklist_writer": Role(
        "write_checklist", "geometry.checklist:HeuristicChecklistWriter", "model.checklist:ModelChecklistWriter"
    ),
    "verifier": Role("verify", "geometry.verifier:GeometryVerifier", "model.micro:ModelVerifier"),
    "confirmer": Role("confirm", "geometry.verifier:GeometryConfirmer"),
    "fuser": Role("fuse", "fuser:RuleFuser", "model.fusion:ModelFuser"),
    # Stepped solids.
    "view_parser": Role("parse_view", "steps.parsing:RuleViewParser", "steps.model:ModelViewParser"),
    "perceiver": Role("perceive", "steps.perceiver:GeometryPerceiver"),
    "renderer": Role("render", "steps.renderer:GeometryRenderer"),
    "comparer": Role("compare", "steps.comparer:GeometryComparer", "steps.model:ModelComparer"),
}


def implementation(path: str) -> Any:
    """A class named in `ROLES`, imported on first use."""
    return resolve_name(f"foldwise.agents.{path}")


@cache
def geometric(role: str) -> Any:
    return implementation(ROLES[role].geometry)()


def engine_of(player: Any) -> str:
    """Goes by where the class was written, so a user's subclass of ours is a plug-in and proves nothing."""
    module = type(player).__module__
    if not module.startswith("foldwise.agents."):
        return "plugin"
    return "model" if ".model" in module else "geometry"


def as_player(role: str, thing: Any) -> Any:
    """An instance that has the role's method, from one of those, a class of them or a plain function."""
    method = ROLES[role].method
    if inspect.isclass(thing):
        try:
            thing = thing()
        except TypeError as error:
            raise ConfigurationError(f"{role}: {thing.__name__} must take no arguments ({error})") from error
    if inspect.isroutine(thing):
        thing = SimpleNamespace(**{method: thing})
    if not callable(getattr(thing, method, None)):
        raise ConfigurationError(f"{role}: a {type(thing).__name__} has no {method}() method and is no chat model")
    if inspect.iscoroutinefunction(getattr(thing, method)):
        raise ConfigurationError(f"{role}: {method}() must not be async; under ainvoke it runs in a thread")
    return thing


def installed(role: str) -> list[str]:
    """Names that packages offer for the role, in the entry-point group `foldwise.<role>s`."""
    return sorted(entry_points(group=f"foldwise.{role}s").names)


def load_plugin(role: str, name: str) -> Any:
    """The object behind an entry point's name or `module:object`. Other plug-ins are not imported."""
    points = entry_points(group=f"foldwise.{role}s", name=name)
    if not points and ":" not in name:
        known = ", ".join(["geometry", "model", *installed(role)])
        raise ConfigurationError(f"{role}: '{name}' is not one of {known}, nor provider:model, nor module:object")
    if len({point.value for point in points}) > 1:
        logger.warning("Several packages offer the %s '%s'; using %s", role, name, next(iter(points)).value)
    try:
        return next(iter(points)).load() if points else _import(name)
    except Exception as error:  # Importing runs someone else's code, which may raise anything.
        raise ConfigurationError(f"{role}: cannot load '{name}': {type(error).__name__}: {error}") from error


def _import(name: str) -> Any:
    """A console script has no working folder on its path, yet that is where a researcher's own module lies."""
    top, here = name.partition(":")[0].partition(".")[0], Path.cwd()
    if find_spec(top) is None and ((here / f"{top}.py").is_file() or (here / top).is_dir()):
        sys.path.append(str(here))
    return resolve_name(name)
