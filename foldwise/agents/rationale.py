"""The rationale: what the stages found, as plain sentences from coarse to fine."""

from collections.abc import Iterable

from foldwise.schema.case import Case
from foldwise.schema.scene import REFERENCE
from foldwise.tools.geometry.catalogue import solid_name
from foldwise.tools.geometry.voxels import describe

STAGES = ("filter_textures", "filter_topology", "verify", "compare", "confirm")


def explain(case: Case, answer: str, *, solved: bool, fitting: bool, exact: bool) -> str:
    sentences = [_folding(case), *_findings(case)]
    sentences += [case.scene.doubt if case.scene else None, case.goal.doubt]
    if not exact:
        count = sum((c.status != "refuted") == fitting for c in case.candidates.values())
        some = {0: "No option", 1: "One option"}.get(count, f"{count} options")
        verb = ("may fit" if count else "fits") if fitting else "failed to fit"
        sentences.append(f"{some} {verb}, which is not what the question expects")
    if case.goal.polarity == "odd" and len(case.candidates) > 1:
        sentences.append(f"The odd one out is taken to be the only option that {'fits' if fitting else 'does not fit'}")
    sentences.append(f"The answer is {answer}" if solved else f"The best guess is {answer}")
    return _paragraph(sentences)


def explain_no_answer(case: Case) -> str:
    if case.failures:
        return _paragraph([case.cause, f"The model decided no option: {case.failures[-1].message}"])
    if case.scene and case.scene.task == "lone_net":
        figure = case.scene.reference
        flaw = figure.readings[0].flaw if figure and figure.readings else None
        return _paragraph([case.cause, "The picture shows a net and no options", _folding(case) or flaw])
    return _paragraph([case.cause, "No stage decided any option" if case.candidates or not case.cause else None])


def _folding(case: Case) -> str | None:
    if case.steps and case.steps.shape:
        return f"The reference is a solid of {describe(case.steps.shape)}"
    topology = case.topology.get(REFERENCE)
    if topology is None:
        return None
    solid = solid_name(topology.solid)
    sentence = f"The net folds into {'an' if solid.startswith(tuple('aeiou')) else 'a'} {solid}"
    if case.goal.inside:
        sentence += " with the pattern inside"
    if topology.opposite:
        pairs = ", ".join(f"{a} and {b}" for a, b in topology.opposite)
        sentence += f"; numbered in reading order, its opposite faces are {pairs}"
    return sentence


def _findings(case: Case) -> list[str]:
    def order(label: str) -> tuple[int, int]:
        candidate = case.candidates[label]
        stage = STAGES.index(candidate.stage) if candidate.stage in STAGES else len(STAGES)
        return ("refuted", "open", "confirmed").index(candidate.status), stage

    sentences = []
    for label in sorted(case.candidates, key=order):
        candidate = case.candidates[label]
        verb = {"refuted": "does not fit", "open": "is not ruled out", "confirmed": "fits"}[candidate.status]
        subject = "The figure" if len(case.candidates) == 1 else f"Option {label}"
        sentences += [f"{subject} {verb}: {_uncapitalised(candidate.evidence)}".rstrip(": ")]
    return sentences


def _uncapitalised(text: str) -> str:
    return text[0].lower() + text[1:] if text[1:2].islower() else text


def _paragraph(sentences: Iterable[str | None]) -> str:
    texts = (sentence.strip() for sentence in sentences if sentence)
    return " ".join(text[0].upper() + text[1:] + ("" if text[-1] in ".?!。" else ".") for text in texts if text)
