"""Which views can be of a die whose opposite faces add up to a given total."""

from itertools import combinations

from foldwise.agents.faces.dice.asking import Asked
from foldwise.agents.faces.dice.comparing import Comparison, finding
from foldwise.agents.faces.dice.naming import read_names
from foldwise.schema.candidate import ACCEPT, REJECT, Finding
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure


def standard_findings(options: dict[str, Figure], asked: Asked) -> tuple[list[Finding], Comparison]:
    """Dice are made in both hands, so only the totals can tell."""
    named = read_names(list(options.values()), asked)
    labels, total = asked.labels or list("123456"), asked.total or 0

    def flaw(view: dict[int, str]) -> Reason | None:
        names = list(view.values())
        if len(set(names)) < len(names) or not all(name in labels and name.isdigit() for name in names):
            return Reason("dice_not_standard", faces=list(map(asked.shown, names)))
        pairs = (
            Reason("dice_add_up", a=a, b=b, total=total) for a, b in combinations(names, 2) if int(a) + int(b) == total
        )
        return next(pairs, None)

    best, *others = [[flaw(view) for view in views] for views in named.readings]
    found = Comparison([2 * REJECT * bool(each) for each in best], named.readings[0], sorts=named.sorts)
    if not named.is_clear or not named.sorts <= {"number", "pips"}:
        found.doubts.append(Reason("dice_names_unread"))
    if any([not each for each in flaws] != found.fits for flaws in others):
        found.doubts.append(Reason("dice_names_unsure"))
    if not all(label.isdigit() and str(total - int(label)) in labels for label in labels):
        found.doubts.append(Reason("dice_facts_unclear"))
    # With no two names to add up, a view is neither right nor wrong.
    costs = [
        cost or (ACCEPT + REJECT) / 2 * (len(view) < 2) for cost, view in zip(found.costs, found.views, strict=True)
    ]
    findings = [
        finding(label, cost, Reason("dice_standard", faces=list(view.values()), total=total), why or "")
        for label, cost, view, why in zip(options, costs, found.views, best, strict=True)
    ]
    return findings, found
