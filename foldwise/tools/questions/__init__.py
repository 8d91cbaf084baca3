"""From the words of a question to what it asks for. The words themselves are in `prompts/languages`."""

from foldwise.tools.questions.doubts import doubt_against
from foldwise.tools.questions.parser import parse_question

__all__ = ["doubt_against", "parse_question"]
