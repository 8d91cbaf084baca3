"""Questions whose options are pictures, and whether some views are of one die."""

from foldwise.agents.faces.dice.asking import Asked
from foldwise.agents.faces.dice.comparing import compare_views, findings_of
from foldwise.agents.faces.dice.pictured import pictured_findings
from foldwise.agents.faces.dice.seeing import givens_of
from foldwise.agents.faces.dice.standard import standard_findings
from foldwise.schema.candidate import ACCEPT, REJECT, Finding
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Scene
from foldwise.schema.value import Value
from foldwise.tools.geometry.dice import agreed, dice_showing


def judge(case: Case, scene: Scene, asked: Asked) -> None:
    givens, findings = givens_of(scene), list[Finding]()
    if asked.kind == "standard":
        findings, found = standard_findings(scene.options, asked)
    elif asked.kind == "pictured":
        findings, found = pictured_findings(scene, asked)
    else:
        found = compare_views(givens, list(scene.options.values()), asked)
        findings = list(findings_of(found, scene.options, asked)) if scene.options else []
    if asked.kind == "whether":
        word = "yes" if found.fits[0] else "no"
        case.value = Value(possible=[[word]], working=[Reason(f"dice_one_die_{word}")])
        found.doubts += [Reason("dice_unclear")] * (ACCEPT / 2 < found.costs[0] < 1.5 * REJECT)
    known = found.views[: len(givens)] or [view for view, fits in zip(found.views, found.fits, strict=True) if fits][:1]
    # Every pictured face is one of the die's own.
    labels = [name for view in found.views for name in view.values() if asked.kind == "pictured"]
    case.work |= {
        "findings": [finding.model_dump(mode="json") for finding in findings],
        "doubts": [doubt.code for doubt in found.doubts],
        "conventions": [note.code for note in found.notes],
        "views": [list(view.items()) for view in found.views],
        "numbered": found.sorts is None,
        "pips": "pips" in (found.sorts or ()),
        "die": agreed(
            dice_showing(known, labels) or dice_showing(known) or dice_showing(known[:1]) or dice_showing([])
        ),
    }
