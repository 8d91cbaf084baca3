"""Explanations that show the fold: `explain(sample).save("why.html")`."""

from foldwise.report.explanation import Explanation, explain

__all__ = ["Explanation", "explain"]
