"""Which pictured face is opposite another."""

import numpy as np

from foldwise.agents.faces.dice.asking import Asked
from foldwise.agents.faces.dice.blots import is_out_of_place, lone_patterns
from foldwise.agents.faces.dice.comparing import Comparison, finding
from foldwise.agents.faces.dice.patterns import by_patterns, rectified
from foldwise.agents.faces.dice.seeing import givens_of
from foldwise.schema.candidate import ACCEPT, REJECT, Finding
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Scene
from foldwise.tools.geometry.dice import OPPOSITE
from foldwise.tools.vision.fitting.counting import figures_of


def pictured_findings(scene: Scene, asked: Asked) -> tuple[list[Finding], Comparison]:
    figures, given = figures_of(scene), len(givens_of(scene))
    bare = [k for k, figure in enumerate(figures) if not figure.readings[0].pen]
    likeness = by_patterns(faces := rectified(figures), range(given, len(figures)), bare).unturned
    found = Comparison([], likeness.numbered(), [Reason("dice_all_differ")])
    if (joins := likeness.joined(range(given)))[0].cost >= REJECT:
        joins = likeness.joined(range(given), mirrored=True)
    if joins[0].cost > ACCEPT or any(way.mirrored for _, way in joins[0].placed):
        found.doubts.append(Reason("dice_givens_clash"))
    lone = [seen for seen in lone_patterns(likeness, faces) if seen[0] < given]
    has_seventh = len({name for view in found.views for name in view.values()}) > len(OPPOSITE)
    if any(has_seventh or is_out_of_place(seen, lone, faces, None) for seen in lone):
        found.doubts.append(Reason("dice_blotted"))
    if asked.labels or asked.has_rule:
        found.doubts.append(Reason("dice_rule_unused"))
    flats = [likeness.rows(k)[0] for k in range(given, len(figures))]
    options, target = flats[-len(scene.options) :], flats[0]
    worlds = []
    for join in joins:
        rows = [[row for row, landed, _ in likeness.landed(join) if landed == face] for face in OPPOSITE]
        seen = dict(zip(OPPOSITE, rows, strict=True))
        # A picture can be of a face that no view shows only if it is like none that they do.
        new = (ACCEPT + REJECT - likeness.identity[sum(rows, [])].min(axis=0)).clip(0)
        costs = {face: likeness.identity[own].min(axis=0) if own else new for face, own in seen.items()}
        asked_costs = {face: 2 * REJECT * bool(seen[face]) if asked.is_unseen else costs[face][target] for face in seen}
        least = min(asked_costs.values())
        worlds += [
            costs[OPPOSITE[face]][options] for face, cost in asked_costs.items() if cost < REJECT or cost == least
        ]
        if least > ACCEPT:
            found.doubts.append(Reason("dice_face_unmatched"))
    low, high = np.min(worlds, axis=0), np.max(worlds, axis=0)
    found.costs = np.where(low >= REJECT, low, np.where(high < REJECT, high, (ACCEPT + REJECT) / 2)).tolist()
    names = [view[0] for view in found.views[-len(scene.options) :]]
    findings = [
        finding(label, cost, Reason("dice_is_opposite", face=name), Reason("dice_is_not_opposite", face=name))
        for label, cost, name in zip(scene.options, found.costs, names, strict=True)
    ]
    return findings, found
