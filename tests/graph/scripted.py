"""Roles that follow a script, so that the graph can be tested apart from any picture reading."""

from PIL import Image

from foldwise.agents import resolving
from foldwise.schema.candidate import Finding
from foldwise.schema.checklist import Question
from foldwise.schema.clue import Clues, FaceClue
from foldwise.schema.scene import REFERENCE, Figure, Scene
from foldwise.schema.topology import Topology
from foldwise.tools.vision import store

CAN = "Which cube can be folded from the net?"
CANNOT = "Which cube cannot be folded from the net?"
TEMPLATES = ["heading", "nearest_part", "joins", "corner_part"]


def sample(question=CAN, labels="ABCD", shade=0):
    options = {label: Image.new("RGB", (16, 16), (shade, k, 0)) for k, label in enumerate(labels)}
    return {"reference": Image.new("RGB", (16, 16), (shade, 99, 99)), "options": options, "question": question}


class Script:
    """`faults` gives each wrong option the stage, or the round of verification, that exposes it."""

    __module__ = "foldwise.agents.geometry.scripted"

    def __init__(self, faults, doubt=None, task="net_to_solid"):
        self.faults, self.doubt, self.task, self.seen = faults, doubt, task, []

    def install(self, monkeypatch):
        real = resolving.geometric
        monkeypatch.setattr(resolving, "geometric", lambda role: real(role) if role == "fuser" else self)
        return self

    def _refute(self, case, fault):
        self.seen.append(case)
        store.get(case.pictures.reference)
        wrong = [label for label in case.remaining if self.faults.get(label) == fault]
        return [Finding(option=label, status="refuted", evidence=f"Fault {fault}", faces=[1]) for label in wrong]

    def read(self, case):
        figures = {label: Figure(picture=digest, box=(0, 0, 16, 16)) for label, digest in case.pictures.options.items()}
        return Scene(task=self.task, options={} if self.task == "lone_net" else figures, doubt=self.doubt)

    def infer_topology(self, case):
        return {REFERENCE: Topology(solid="cube", faces={}, opposite=[(1, 6), (2, 4), (3, 5)])}

    def filter_textures(self, case):
        return self._refute(case, "texture")

    def filter_topology(self, case):
        return self._refute(case, "topology")

    def analyze_clues(self, case):
        faces = [FaceClue(name="top", texture="asymmetric", edges={"left": "points at it"})]
        return Clues(options=dict.fromkeys(case.remaining, faces))

    def write_checklist(self, case):
        template = TEMPLATES[case.round % len(TEMPLATES)]
        return [Question(template=template, option=label, face="top", neighbour="left") for label in case.remaining]

    def verify(self, case, checklist):
        asked = {question.option for question in checklist}
        return [finding for finding in self._refute(case, case.round + 1) if finding.option in asked]

    def confirm(self, case):
        words = {None: ("confirmed", 0.1), "unclear": ("open", 0.8)}
        found = {label: words.get(self.faults.get(label), ("refuted", 2.0)) for label in case.candidates}
        return [Finding(option=label, status=status, cost=cost) for label, (status, cost) in found.items()]
