"""Checklist writing by a model that was not trained for it (SpatialQA 2.3)."""

from foldwise.agents.model.messages import Part
from foldwise.agents.model.micro import face_name, naming
from foldwise.agents.model.pictures import puzzle_parts
from foldwise.agents.model.replies import Checklist
from foldwise.agents.model.role import ModelRole, as_json, label_among
from foldwise.prompts.model import prompt
from foldwise.prompts.templates import templates
from foldwise.schema.case import Case
from foldwise.schema.checklist import Question


class ModelChecklistWriter(ModelRole):
    def write_checklist(self, case: Case) -> list[Question]:
        """From the clues alone, so a text model will do. With no clues it looks at the options itself."""
        if case.clues is None:
            seen: list[Part] = [*puzzle_parts(case, case.remaining), *naming(case)]
        elif any(case.clues.options.values()):
            seen = [prompt("clues", clues=as_json(case.clues))]
        else:
            return []
        table = (f"- {name} ({', '.join(entry.textures)}): {entry.text}" for name, entry in templates().items())
        task = prompt(
            "write_checklist",
            options=as_json(case.remaining),
            least=len(case.remaining),
            most=2 * len(case.remaining),
            templates="\n".join(table),
            asked=as_json([question for question in case.asked if question.option in case.remaining]),
        )
        return [
            Question(
                template=written.template.strip().lower(),
                option=label_among(written.option, case.candidates),
                face=face_name(written.face),
                neighbour=face_name(written.neighbour),
                other=label_among(written.other, case.candidates) if written.other else None,
            )
            for written in self.ask(case, [*seen, task], Checklist).questions
        ]
