"""What a run would have answered had geometry not confirmed. Its last stage settles most puzzles, whoever verified."""

from langchain_core.runnables import RunnableConfig, RunnableLambda

from foldwise.agents.decision import decide, settled
from foldwise.agents.roles import ROLES
from foldwise.agents.watching import Watch
from foldwise.graph import Context
from foldwise.graph.calling import call
from foldwise.graph.runs import Run
from foldwise.schema.case import Case


def is_guest_run(context: Context) -> bool:
    """Whether a plug-in or a model plays any role."""
    return context.resolved_engine != "geometry" or any(context.engine_for(role, False) != "geometry" for role in ROLES)


def may_fuse_twice(context: Context) -> bool:
    """Whether a model that fuses after geometry's `confirm` has to be asked again without it."""
    handed_over = context.resolved_engine == "model"
    confirms = context.plan(handed_over)["confirm"] and context.engine_for("confirmer", handed_over) == "geometry"
    return confirms and context.engine_for("fuser", handed_over) == "model"


def unconfirmed(run: Run, watch: Watch, context: Context, config: RunnableConfig) -> tuple[str | None, Case]:
    """The answer, and the case that it was drawn from. That case's `usage` and `failures` include the whole run's."""
    final, confirmed = run.case, watch.last("confirmer")
    if confirmed is None or confirmed.engine != "geometry":
        return run.state["answer"], final
    # Under hybrid the model comes after `confirm`. Its word stands, as running it afresh would double the bill.
    if confirmed.case.prior is None and final.prior is not None and run.state["engine"] != "geometry":
        return run.state["answer"], final
    case = confirmed.case.model_copy(update={"usage": final.usage, "failures": final.failures, "notes": []})
    proposal, fuser = decide(case), context.engine_for("fuser", handed_over=case.prior is not None)
    if fuser == "geometry" or (fuser == "model" and settled(case) and not case.goal.doubt):  # It would only word it.
        return proposal.answer, case
    again = RunnableLambda(lambda _: call("fuser", case, context, proposal.model_copy())[0], name="fuse_unconfirmed")
    return (again.invoke({"remaining": case.remaining}, config) or proposal).answer, case
