"""Puzzles about dice: from a plan to its pictures, its reasons and its worked solution."""

from functools import partial
from random import Random

from foldwise.evals.generators.dice_drawing import Draughtsman, draughtsman
from foldwise.evals.generators.dice_plans import PLANNERS, Plan
from foldwise.evals.generators.dice_proof import Corner, opposite, showing
from foldwise.evals.generators.habits import choose_manner
from foldwise.evals.generators.item import PAGE, Item, belongs_to
from foldwise.evals.generators.settings import LABELS, Settings
from foldwise.schema.reason import Reason
from foldwise.schema.scene import REFERENCE
from foldwise.tools.render.figures import Drawing, encode

QUESTIONS = tuple(PLANNERS)


def make(settings: Settings, rng: Random, split: str) -> Item:
    question, difficulty = rng.choice(settings.questions or QUESTIONS), rng.choice(settings.difficulties)
    plan = None
    while not (plan and belongs_to(split, repr((plan.names, plan.views, sorted(plan.corners), plan.turns)))):
        plan = PLANNERS[question](question, difficulty, settings.options, rng)
    manner = choose_manner(settings.style, settings.layout, (), rng)
    hand = draughtsman(manner, rng, varied=settings.style == "clean", lettered=plan.theme in ("digits", "letters"))
    pictures = {name: encode(figure.pixels) for name, figure in _figures(plan, hand, rng).items()}
    labels = LABELS[: settings.options]
    metadata = {
        "question": question,
        "difficulty": difficulty,
        "solid": "die",
        "texture": plan.theme,
        "labels": list(labels),
        "views": [[plan.names[label] for label in view] for view in plan.views],
    }
    item = Item(plan.wording, labels[plan.key], pictures, metadata, dict(zip(labels, plan.texts, strict=False)))
    item.reasons = {label: _reason(plan, k) for k, label in enumerate(labels)}
    item.solution = partial(_solution, plan)
    return item


def _figures(plan: Plan, hand: Draughtsman, rng: Random) -> dict[str, Drawing]:
    drawn = [
        hand.view([plan.pattern(label) for label in corner], rng, plan.turns[k] if plan.turns else None)
        for k, corner in enumerate(plan.views + plan.corners)
    ]
    given, flats = drawn[: len(plan.views)], [hand.flat(plan.pattern(label)) for label in plan.flats]
    if plan.texts:
        return {PAGE: hand.row(given, captioned=True)}
    reference = {REFERENCE: hand.row(given + flats[:1])} if given else {}
    return reference | dict(zip(LABELS, drawn[len(given) :] + flats[1:], strict=False))


def _reason(plan: Plan, option: int) -> Reason:
    fits = (option == plan.key) == plan.fits
    if not plan.corners:
        return Reason("dice_key_follows" if fits else "dice_key_follows_not")
    if fits:
        return Reason("dice_key_fits" if plan.views else "dice_key_no_seven")
    if not plan.views:
        return Reason("dice_key_seven")
    return Reason("dice_key_turned" if plan.turns else "dice_key_misfits")


def _solution(plan: Plan, item: Item) -> list[str]:
    def said(corner: Corner) -> list[str]:
        return [plan.names[label] for label in corner]

    steps: list[str] = [Reason("dice_view", view=k + 1, faces=said(view)) for k, view in enumerate(plan.views)]
    dice = showing(view for view in plan.views if 6 not in view)
    for label in range(6) if len(plan.views) > 1 else ():
        if len(far := {opposite(die, label) for die in dice}) == 1 and label < min(far):
            steps.append(Reason("dice_opposite", a=plan.names[label], b=plan.names[min(far)]))
    shown = [Reason("dice_key_shows", label=LABELS[k], faces=said(corner)) for k, corner in enumerate(plan.corners)]
    verdicts = [Reason("dice_key_option", label=label, reason=reason) for label, reason in item.reasons.items()]
    return [" ".join(group) for group in (steps, shown, verdicts) if group]
