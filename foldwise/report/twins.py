"""A net beside the one that it was held against."""

from collections.abc import Callable

from foldwise.agents.geometry.claims import Evidence
from foldwise.agents.geometry.evidence import evidence_for, faces_named
from foldwise.agents.geometry.matches import poses_of
from foldwise.agents.geometry.twins import name_of
from foldwise.report.net_pointers import pointer_for
from foldwise.report.panels import named_panel
from foldwise.report.parts import Card, Story
from foldwise.report.pointers import face
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Scene


def side_by_side(story: Story, case: Case, scene: Scene, fold: Callable[[Card, Figure, bool], None]) -> None:
    """`fold` gives a card its own net, flat and folding."""
    poses = poses_of(case)
    for card in story.cards:
        fold(card, scene.options[card.label], case.goal.inside)
        _add_model(card, scene, evidence_for(own, card.standing) if (own := poses.get(card.label)) else None)


def _add_model(card: Card, scene: Scene, evidence: Evidence | None) -> None:
    """Each net has its own numbers, and the faces that the card's sentence names are marked on both."""
    model = scene.net(card.label)
    if model is None or not model.readings:
        return
    net, marked, other = model.readings[0], [], scene.model_for(card.label)
    if evidence and card.sentence == evidence.reason:
        pairing, theirs = evidence.pose.pairing, evidence.reason.params.get("theirs", [])
        net, marked = pairing.net, [str(theirs)] if isinstance(theirs, int) else []
        own = list(map(str, faces_named(evidence.reason)))
        card.panels[0] = named_panel(
            scene.options[card.label], pairing.view, None, "As drawn", marked=own, of=card.label
        )
        card.pointer = pointer_for(card.sentence, card.label, [face(name, other or "") for name in marked or theirs])
    caption = Reason("held_against", other=name_of(other))
    card.panels.append(named_panel(model, net, None, caption, marked=marked, of=other or ""))
