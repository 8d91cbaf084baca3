"""What each role must return. A plug-in may give dicts in place of the types."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from foldwise.agents.lookup import ROLES
from foldwise.schema.candidate import Finding
from foldwise.schema.clue import Clues
from foldwise.schema.errors import ConfigurationError
from foldwise.schema.reason import Text
from foldwise.schema.result import Decision
from foldwise.schema.scene import Scene
from foldwise.schema.steps import Percept, Shape, Target, ViewRequest
from foldwise.schema.topology import Topology

_FINDINGS = list[Finding] | None, "a list of Finding"
_RETURNS: dict[str, tuple[Any, str]] = {
    "reader": (Scene | Text, "a Scene or a sentence"),
    "topology": (dict[str, Topology] | None, "a dict of Topology"),
    "texture_filter": _FINDINGS,
    "topology_filter": _FINDINGS,
    "clue_analyst": (Clues | None, "Clues"),
    # A malformed question is dropped later, since a policy in training writes many.
    "checklist_writer": (list[Any] | None, "a list of Question"),
    "verifier": _FINDINGS,
    "confirmer": _FINDINGS,
    "fuser": (Decision | None, "a Decision"),
    "view_parser": (ViewRequest | None, "a ViewRequest"),
    "perceiver": (Shape | Percept | None, "a Percept or a Shape"),
    "renderer": (list[Target], "a list of Target"),
    "comparer": _FINDINGS,
}


def checked(role: str, word: Any) -> Any:
    """What the role returned, as its type."""
    kind, described = _RETURNS[role]
    try:
        return _adapter(kind).validate_python(word)
    except ValidationError as error:
        fault = error.errors()[0]
        where = "".join(f"{part}: " for part in fault["loc"][-1:] if isinstance(part, str))
        raise ConfigurationError(
            f"{ROLES[role].method} must return {described}, and gave {word!r:.80} ({where}{fault['msg']})"
        ) from error


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
