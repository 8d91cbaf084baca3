"""Doubts about a scene whose figures may not be whole, however well what is left of them reads."""

from foldwise.agents.families import family_of
from foldwise.schema.goal import Goal
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Scene
from foldwise.tools.vision import store
from foldwise.tools.vision.page.edges import runs_off
from foldwise.tools.vision.page.glare import is_dazzled


def checked_for_damage(scene: Scene, goal: Goal) -> Scene:
    doubt = None if scene.doubt else _damage(scene, goal)
    return scene.model_copy(update={"doubt": doubt}) if doubt else scene


def _damage(scene: Scene, goal: Goal) -> Reason | None:
    family, givens = family_of(scene), list(filter(None, (scene.reference, *scene.givens)))
    if family.of_cubes and any(runs_off(store.get(each.picture).compact, each.box) for each in givens):
        return Reason("cut_off")
    # Where just one of several options folds, glare on an option leaves none or two, which proves nothing.
    wants_one = goal.count == 1 and not (goal.none_label or goal.figure_choices or goal.about)
    figures = givens if family.folds and wants_one and len(scene.options) > 2 else [*givens, *scene.options.values()]
    return Reason("glare") if any(is_dazzled(store.get(each.picture).compact, each.box) for each in figures) else None
