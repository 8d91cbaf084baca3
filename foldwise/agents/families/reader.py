"""The reading role."""

from foldwise.agents.families import family_for, kinds
from foldwise.agents.families.family import Family
from foldwise.agents.pages import set_right
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Scene

_OWNED = 0.9
"""From this claim on, a family has understood the question, and the slow search for a net is spared."""
_CLAIMANT = "claimant"
"""In the `work` of a puzzle that was not read: a task of the family that claimed it most."""


class FamilyReader:
    def read(self, case: Case) -> Scene | str:
        """A page that is turned or mirrored is read again the right way up, and replaces the case's own."""
        claims = _claims(case)
        found = _by_claims(case, claims)
        upright = set_right(case, found if isinstance(found, Scene) else None)
        if upright and isinstance(again := _by_claims(upright, _claims(upright)), Scene):
            case.pictures, case.lines, case.notes = upright.pictures, upright.lines, upright.notes
            return again
        if not isinstance(found, Scene):
            case.work[_CLAIMANT] = _strongest(claims).tasks[0]
        return found


def claimant(case: Case) -> Family:
    """Of a puzzle that was not read. A plug-in's reader leaves no note of it."""
    task = case.work.get(_CLAIMANT)
    return family_for(task) if task else _strongest(_claims(case))


def _claims(case: Case) -> dict[Family, float]:
    return {family: claim for family in kinds() if (claim := family.claim(case))}


def _strongest(claims: dict[Family, float]) -> Family:
    return max(claims, key=lambda family: (claims[family], family.has_roles))


def _by_claims(case: Case, claims: dict[Family, float]) -> Scene | str:
    """Families try in the order of their claims. If none reads the pictures, the strongest says why."""
    from foldwise.tools.vision.fitting.effort.ledger import shared_effort

    causes: dict[Family, str] = {}
    with shared_effort():
        for family in sorted(claims, key=lambda family: -claims[family]):
            if family.folds and case.goal.unsupported and any(claims[each] >= _OWNED for each in causes):
                break
            if isinstance(found := family.read(case), Scene):
                return found
            causes |= {family: found} if found else {}
    first = next(iter(causes), None)
    if first and not first.has_roles and case.goal.unsupported:
        case.cause = causes[first]  # Folding could only say that the question is not its own.
    return causes[first] if first else Reason("no_puzzle")
