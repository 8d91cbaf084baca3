"""Verifiers whose figures are known beforehand."""

from foldwise.schema.candidate import Finding


def silent(case, checklist):
    return []


def always(case, checklist):
    print("a plug-in may print")
    case.usage.input_tokens += 7
    return [Finding(option=option, status="refuted", evidence="<b>No.</b>") for option in case.remaining]


def broken(case, checklist):
    raise RuntimeError("out of memory")
