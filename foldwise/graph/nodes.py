"""The nodes. Each builds a `Case` for one role and writes back what the role returns."""

from collections import Counter

from langgraph.runtime import Runtime

from foldwise.agents.damage import checked_for_damage
from foldwise.agents.decision import decide
from foldwise.agents.families import family_of
from foldwise.agents.pages import choices_printed, labelled
from foldwise.agents.watching import fell_back
from foldwise.graph.attachments import attach_pictures
from foldwise.graph.calling import call
from foldwise.graph.context import Context, context_of
from foldwise.graph.state import Sample, State, case_for_call, state_of, update
from foldwise.graph.verify import parse_questions
from foldwise.schema.candidate import Candidate
from foldwise.schema.case import Case, Pictures
from foldwise.schema.goal import Goal
from foldwise.schema.page import UNREAD, Line
from foldwise.schema.reason import Reason, code_of
from foldwise.schema.result import Decision, Result, Usage, Verdict
from foldwise.tools.questions import doubt_against, parse_question

_NO_RESULT = Result()
_UNREAD_WORDING = ("unclear_polarity", "unknown_words", "print_unread")
"""A caller who gives the polarity has read the question for us. A condition that we did read still counts."""


def read(state: Sample, runtime: Runtime[Context]) -> State:
    """Writes every key, so that a second puzzle on a checkpointed thread starts clean."""
    context = context_of(runtime)
    pictures = Pictures(image=state.get("image"), reference=state.get("reference"), options=state.get("options", {}))
    attach_pictures(pictures)
    question, choices = state.get("question", ""), state.get("choices", {})
    goal = _steered(parse_question(question, choices), question, context)
    lines = [Line(line["text"], tuple(line["box"])) for line in state.get("lines", [])]
    case = Case(question=question, choices=choices, pictures=pictures, lines=lines, goal=goal, usage=Usage())
    scene, _ = call("reader", case, context)
    if isinstance(scene, str):
        case.cause = case.cause or case.goal.unsupported or scene
    else:
        printed = choices_printed(scene, case)
        case.choices = printed or case.choices
        if (own := family_of(scene).goal(case, scene)) or printed:
            goal = own or parse_question(question, case.choices)
            case.goal = _steered(goal, question, context, asks_fit=not own or family_of(scene).folds)
        scene = case.scene = checked_for_damage(labelled(scene, case), case.goal)
        case.goal.doubt = doubt_against(case.goal, scene, folds=family_of(scene).folds)
        case.cause = case.goal.unsupported if family_of(scene).folds else None
        if case.cause is None:
            case.candidates = {label: Candidate() for label in scene.options}
    return {**_output(_NO_RESULT), **state_of(case), "plan": context.plan(False), "checklist": [], "progress": False}


def _steered(goal: Goal, question: str, context: Context, asks_fit: bool = True) -> Goal:
    """Where more is asked than whether an option fits, the polarity does not make up for words that were not read."""
    overrides = {"polarity": context.polarity, "inside": context.inside}
    if UNREAD in question:  # The missing word may be "not".
        goal.doubt, goal.polarity = Reason("print_unread"), "odd" if goal.count == 1 else goal.polarity
    goal.asks_odd |= context.polarity == "odd"
    if context.polarity and asks_fit and code_of(goal.doubt) in _UNREAD_WORDING:
        goal.doubt = None
    return goal.model_copy(update={name: value for name, value in overrides.items() if value is not None})


def infer_topology(state: State, runtime: Runtime[Context]) -> State:
    case = case_for_call(state)
    topology, engine = call("topology", case, context_of(runtime))
    case.topology = topology or {}
    case.exact_topology = engine == "geometry" and bool(case.topology)
    return update(case, "topology", "exact_topology")


def analyze_clues(state: State, runtime: Runtime[Context]) -> State:
    case = case_for_call(state)
    case.clues, _ = call("clue_analyst", case, context_of(runtime))
    return update(case, "clues")


def write_checklist(state: State, runtime: Runtime[Context]) -> State:
    case = case_for_call(state)
    questions, _ = call("checklist_writer", case, context_of(runtime))
    return {"checklist": [question.model_dump() for question in parse_questions(questions or ())], **update(case)}


def fuse(state: State, runtime: Runtime[Context]) -> State:
    case = case_for_call(state)
    had_stages = family_of(case.scene).has_roles
    if case.prior and had_stages and not any(c.engine not in (None, "geometry") for c in case.candidates.values()):
        case.candidates = case.prior  # The model's stages added nothing, so geometry's ranking stands.
        fell_back("geometry_stands", "The model's stages decided nothing, so geometry's ranking stands.", "fuse")
    proposal, failures = decide(case), len(case.failures)
    word, fuser = call("fuser", case, context_of(runtime), proposal.model_copy())
    if len(case.failures) > failures:
        proposal = decide(case)  # Its rationale names the last failure.
    decision = word or proposal
    changed = decision.answer != proposal.answer
    if decision.answer is None:
        decision.status, decision.confidence = "unanswered", 0.0
    elif changed or proposal.status != "solved" or decision.status != "solved":
        decision.status, decision.confidence = "uncertain", min(max(decision.confidence, 0.0), 0.9)
    result = Result(
        **{name: getattr(decision, name) for name in Decision.model_fields},
        verdicts={label: _verdict(candidate) for label, candidate in case.candidates.items()},
        engine=fuser if changed else _decider(case, decision),
        rounds=case.round,
        notes=list(dict.fromkeys(case.notes)),
        usage=case.usage,
        failures=case.failures,
    )
    return {**update(case, "candidates"), **_output(result)}


def _verdict(candidate: Candidate) -> Verdict:
    fits = None if candidate.status == "open" else candidate.status == "confirmed"
    return Verdict(
        fits=fits, stage=candidate.stage, engine=candidate.engine, evidence=candidate.evidence, faces=candidate.faces
    )


def _decider(case: Case, decision: Decision) -> str:
    """Geometry, unless the answer rests on someone else's word."""
    words = Counter(c.engine for c in case.candidates.values() if c.engine and c.engine != "geometry")
    if decision.status != "solved" and words:
        return words.most_common(1)[0][0]
    return "model" if decision.answer is None and (case.failures or case.usage.calls) else "geometry"


def _output(result: Result) -> State:
    return State(**{"reasons": {}} | result.model_dump(mode="json"))  # type: ignore[typeddict-item]
