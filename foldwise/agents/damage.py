"""Doubts about a scene whose figures may not be whole, however well what is left of them reads."""

from foldwise.agents.families import family_of
from foldwise.schema.goal import Goal
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Scene
from foldwise.tools.vision import store
from foldwise.tools.vision.page.edges import row_runs_off, runs_off
from foldwise.tools.vision.page.glare import is_dazzled


def checked_for_damage(scene: Scene, goal: Goal) -> Scene:
    doubt = None if scene.doubt else _damage(scene, goal)
    return scene.model_copy(update={"doubt": doubt}) if doubt else scene


def _damage(scene: Scene, goal: Goal) -> Reason | None:
    family, givens = family_of(scene), list(filter(None, (scene.reference, *scene.givens)))
    every = [*givens, *scene.options.values()]
    # Where just one of several options fits, damage to an option leaves none or two, which proves nothing.
    wants_one = goal.count == 1 and not (goal.none_label or goal.figure_choices or goal.about)
    options_tell = wants_one and len(scene.options) > 2
    # With nothing given, options are held against each other, and a sliver of one more could be the answer.
    is_cut = runs_off if givens else row_runs_off
    cuttable = givens if givens and options_tell else every
    if family.of_cubes and any(is_cut(store.get(each.picture).compact, each.box) for each in cuttable):
        return Reason("cut_off")
    figures = givens if options_tell and family.folds else every
    return Reason("glare") if any(is_dazzled(store.get(each.picture).compact, each.box) for each in figures) else None
