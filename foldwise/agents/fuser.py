"""Fusion without a model."""

from foldwise.schema.case import Case
from foldwise.schema.result import Decision


class RuleFuser:
    """Lets the decision rule's answer and its plain rationale stand."""

    def fuse(self, case: Case, proposal: Decision) -> Decision:
        return proposal
