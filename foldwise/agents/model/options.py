"""Finding the options on a page that geometry could not read."""

from foldwise.agents.model.pictures import puzzle_parts
from foldwise.agents.model.replies import OptionList
from foldwise.agents.model.role import ModelRole, question_part
from foldwise.prompts.model import prompt
from foldwise.schema.case import Case
from foldwise.schema.puzzle import MAX_OPTIONS


class OptionCounter(ModelRole):
    def count_options(self, case: Case) -> int:
        reply = self.ask(case, [question_part(case), *puzzle_parts(case), prompt("list_options")], OptionList)
        return min(len(set(reply.labels)), MAX_OPTIONS)
