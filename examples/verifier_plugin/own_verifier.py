"""A verifier of your own. It uses the clues and the topology, and never looks at a pixel."""

from foldwise.schema.candidate import Finding
from foldwise.schema.case import Case
from foldwise.schema.checklist import Question


class ClockwiseVerifier:
    """For cubes with six different faces: top, right and the third face go clockwise, and must on the net too."""

    def verify(self, case: Case, checklist: list[Question]) -> list[Finding]:
        findings = []
        for option in dict.fromkeys(question.option for question in checklist):
            topology = case.topology.get(option) or case.topology.get("reference")
            seen = {face.name: face.net_face for face in case.clues.options[option]} if case.clues else {}
            a, b, c = seen.pop("top", 0) or 0, seen.pop("right", 0) or 0, next(iter(seen.values()), 0) or 0
            if topology and any(ring in topology.corners for ring in ([c, b, a], [b, a, c], [a, c, b])):
                evidence = f"Faces {a}, {b} and {c} go round their corner the wrong way."
                findings.append(Finding(option=option, status="refuted", evidence=evidence, faces=[a, b, c]))
        return findings
