import pytest

from foldwise.prompts.wording import languages
from foldwise.tools.questions import parse_question
from foldwise.tools.questions.spelling import mended


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("fodled", "folded"),
        ("fo1ded", "folded"),
        ("frorn", "from"),
        ("cannto", "cannot"),
        ("whichcubecannot", "which cube cannot"),
        ("nto", "not"),
        ("fall", "fall"),
        ("off", "off"),
        ("unfit", "unfit"),
        ("ampossible", "ampossible"),
    ],
)
def test_slips_are_mended_and_other_words_are_left(typed, meant):
    assert mended(typed, languages()["en"]) == meant


@pytest.mark.parametrize(("code", "word"), [("ru", "нее"), ("it", "potevano"), ("id", "buka"), ("fr", "fasse")])
def test_a_real_word_is_not_mended_into_a_negation(code, word):
    assert mended(word, languages()[code]) == word


def slips(word):
    for k in range(len(word)):
        yield word[:k] + word[k + 1 :]
        yield word[:k] + " " + word[k:]
        yield word[:k] + word[k + 1 : k + 2] + word[k] + word[k + 2 :]
        yield from (word[:k] + letter + word[k + 1 :] for letter in "abcdefghijklmnopqrstuvwxyz")


@pytest.mark.parametrize(
    ("question", "negation"),
    [
        ("Which cube {} be made from the net?", "cannot"),
        ("Which cube {} be made from the net?", "can't"),
        ("Which cube does {} match the net?", "not"),
        ("Which cube is {} to fold from the net?", "impossible"),
        ("Which cube is {} for the net?", "incorrect"),
        ("Which cube will {} fold from the net?", "NOT"),
        ("Which figure is {} a net of a cube?", "not"),
        ("Welcher Würfel passt {} zum Netz?", "nicht"),
        ("¿Qué cubo es {} de formar con la red?", "imposible"),
        ("Quel cube ne correspond {} au patron ?", "pas"),
        ("Quale cubo {} si ottiene dallo sviluppo?", "non"),
        ("Qual cubo {} pode ser montado?", "nao"),
        ("Kubus mana yang {} dapat dibentuk?", "tidak"),
    ],
)
def test_no_slip_in_a_negation_reverses_the_request(question, negation):
    goals = {slip: parse_question(question.format(slip)) for slip in slips(negation)}
    assert [slip for slip, goal in goals.items() if goal.polarity == "can" and not goal.doubt] == []


def test_a_word_in_quotes_is_left_as_it_is():
    assert mended('fodled, what is opposite "sing"?', languages()["en"]) == 'folded, what is opposite "sing"?'
