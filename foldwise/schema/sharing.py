"""One `Scene` for all of geometry's stages. They edit nothing, so it is checked once and then known by its identity."""

import marshal
import pickle
from collections import deque
from typing import Any
from weakref import WeakValueDictionary

from foldwise.schema.scene import Scene

_by_content: WeakValueDictionary[bytes, Scene] = WeakValueDictionary()
_by_identity: WeakValueDictionary[int, Scene] = WeakValueDictionary()
_latest: deque[Scene] = deque(maxlen=8)
"""Held from one node to the next."""


def shared_scene(fields: dict[str, Any]) -> Scene:
    """The same object for as long as anyone holds it. It must not be edited."""
    try:
        content = marshal.dumps(fields, 2)  # This version keeps no track of repeats, and takes half of pickle's time.
    except ValueError:  # A caller has put in more than plain JSON.
        return Scene.model_validate(fields)
    if (scene := _by_content.get(content)) is None:
        scene = _by_content[content] = Scene.model_validate(fields)
        _by_identity[id(scene)] = scene
        _latest.append(scene)
    return scene


def lasting(scene: Scene) -> Scene:
    """As it is now, whatever its owner does to it later."""
    return scene if id(scene) in _by_identity else _copy(scene)


def editable(scene: Scene) -> Scene:
    return _copy(scene) if id(scene) in _by_identity else scene


def _copy(scene: Scene) -> Scene:
    """Pickling takes a fifth of the time of `deepcopy`."""
    return pickle.loads(pickle.dumps(scene))
