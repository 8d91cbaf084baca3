"""The nodes that run only for a model. Their imports are lazy, so a geometry solve pays nothing for them."""

from string import ascii_uppercase

from langgraph.runtime import Runtime

from foldwise.agents.decision import settled
from foldwise.agents.families import family_of
from foldwise.agents.families.reader import claimant
from foldwise.agents.watching import fell_back
from foldwise.graph.calling import attempt
from foldwise.graph.context import Context, context_of
from foldwise.graph.state import State, case_of, state_of, update
from foldwise.schema.candidate import Candidate
from foldwise.schema.case import Case
from foldwise.schema.errors import ConfigurationError
from foldwise.schema.goal import Goal
from foldwise.schema.reason import Reason
from foldwise.tools.questions.values import value_choices


def hand_over(state: State, runtime: Runtime[Context]) -> State:
    """From here on the model has every role that is not named. It comes at once under `model`."""
    case, context = case_of(state), context_of(runtime)
    context.require_client()
    case.prior = case.candidates if context.resolved_engine == "hybrid" else {}
    if context.resolved_engine == "hybrid":
        fell_back("handed_over", "Geometry proved no answer, so the model took over.", "hand_over")
    case.clues, case.asked = None, []
    if case.scene is None and not claimant(case).has_roles:
        case.goal.unsupported = case.goal.unsupported or Reason("unsupported", why=Reason("asks_other_kind"))
    elif family_of(case.scene).has_roles:
        _ready_for_stages(case, context)
    return {**state_of(case), "checklist": [], "plan": context.plan(True, case.round)}


def _ready_for_stages(case: Case, context: Context) -> None:
    if case.scene and case.scene.is_lone and not case.cause:
        case.cause = Reason("no_options")
    compares_nets = case.scene is not None and case.scene.compares_nets
    if family_of(case.scene).folds and (case.cause or not case.scene or case.scene.doubt):
        _find_options(case, context)
    if compares_nets:  # The stages' prompts speak of a net and a solid, so the model is asked outright.
        case.goal.unsupported = Reason("unsupported", why=Reason("asks_comparing"))
    trusted = _trusted(case)
    case.candidates = {
        label: c if trusted and c.proved else Candidate(cost=c.cost) for label, c in case.candidates.items()
    }


def _trusted(case: Case) -> bool:
    """Geometry's proofs stand, unless the layout is in doubt or they already contradict the question."""
    if case.scene is None or case.scene.doubt or not case.prior:
        return False
    proved = {label: c if c.proved else Candidate() for label, c in case.candidates.items()}
    unproved = [label for label, c in case.candidates.items() if not c.proved]
    # Would some verdict on the others settle it? Only how many of them fit matters.
    for fit in range(len(unproved) + 1):
        guess = {label: Candidate(status="confirmed" if k < fit else "refuted") for k, label in enumerate(unproved)}
        if settled(case.model_copy(update={"candidates": proved | guess})):
            return True
    return False


def _find_options(case: Case, context: Context) -> None:
    """Geometry's reading is kept only if it has the same options as the sample, the question or the model."""
    from foldwise.agents.model.options import OptionCounter

    goal = case.goal
    choices = value_choices(case.question, case.choices) or case.choices
    if goal.unsupported and choices:  # Not about fitting, so the choices themselves are the options.
        case.goal, labels = Goal(polarity="can", unsupported=goal.unsupported), list(choices)
    elif case.pictures.options:
        labels = list(case.pictures.options)
    elif case.choices and not goal.figure_choices:
        labels = [label for label in case.choices if label != goal.none_label]
    else:
        count = goal.listed
        count = count or attempt("hand_over", case, lambda: OptionCounter(context.client).count_options(case))
        if goal.figure_choices:
            count = max(count or 0, *(k + 1 for places in goal.figure_choices.values() for k in places))
        known = list(case.candidates)
        labels = known if known and count in (None, 0, len(known)) else [*ascii_uppercase[: count or int(goal.yes_no)]]
    if labels != list(case.candidates):
        case.candidates = {label: Candidate() for label in labels}
        # A question about a lone net, such as which face lies opposite another, gains from its exact folding.
        if not (goal.unsupported and case.scene and case.scene.is_lone):
            fell_back("reading_dropped", f"The model goes by the pictures alone, with options {labels}.", "hand_over")
            case.scene, case.topology, case.exact_topology = None, {}, False


def retrieve_exemplar(state: State) -> State:
    from foldwise.agents.model.retrieval import exemplars_for

    case = case_of(state)
    try:
        case.exemplars = exemplars_for(case)
    except ConfigurationError as error:  # pynauty does not build on Windows.
        case.notes.append(Reason("no_exemplar", error=str(error)))
    return update(case, "exemplars")


def retrieve_rules(state: State, runtime: Runtime[Context]) -> State:
    """The model that will read the rules writes the query."""
    from foldwise.agents.model.retrieval import RuleRetriever

    case = case_of(state)
    retriever = RuleRetriever(context_of(runtime).implementation("topology", handed_over=True).chat)
    case.rules = attempt("retrieve_rules", case, lambda: retriever.retrieve_rules(case)) or []
    return update(case, "rules")
