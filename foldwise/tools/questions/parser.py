"""Fills a `Goal` from a question and its text choices."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from string import ascii_uppercase

from foldwise.prompts.wording import CAUSES
from foldwise.schema.goal import Goal
from foldwise.schema.puzzle import check_lengths
from foldwise.schema.reason import Reason
from foldwise.tools.questions.accounting import Leftover, leftovers
from foldwise.tools.questions.choices import Choices, read_choices, stem_and_choices
from foldwise.tools.questions.comparisons import comparison_in
from foldwise.tools.questions.doubts import doubt_about, quoted
from foldwise.tools.questions.polarity import (
    Parts,
    asks_yes_or_no,
    is_a_leading_question,
    main_requests,
    names_a_view,
    read_polarity,
    split_request,
    stated_of_the_odd_one,
)
from foldwise.tools.questions.text import Sentence, languages_of, plain, sentences

_LABEL_RANGE = re.compile(r"(?<![a-z0-9])\(?a\)? ?(?:-|~|to|through) ?\(?([c-i])(?![a-z0-9])")
_LABEL_ROW = re.compile(r"(?<![a-z0-9])(?:a,b|1,2)(?:,[c-i3-9](?![a-z0-9])){1,7}")
_NEGATION_REACH = 16
_ONLY_FOR_NETS = ("removing", "cutting", "path", "part")
"""Causes whose words also occur in questions on stepped solids."""
_OFF_TOPIC_LENGTH = 20
"""A shorter question, such as "Which one?", need not say what it is about."""
_SHORT_WORD = 3
"""In letters. A longer one may be what is asked about, as in "Which cube is flat?"."""
_BARE_WORDS = 2
"""As in "Which cube?"."""


def parse_question(question: str | None, choices: Mapping[str, str] | None = None, *, of_nets: bool = False) -> Goal:
    """What is asked. Text past `schema.puzzle.MAX_TEXT_CHARACTERS` raises `PuzzleError`.

    `of_nets` says that the figures are nets to be held against each other, as `Goal.compares` allowed for.
    """
    check_lengths(question, choices or {})
    usual, between_nets = _parse(question or "", tuple((choices or {}).items()))
    return (between_nets if of_nets and between_nets else usual).model_copy(deep=True)


@lru_cache(256)
def _parse(question: str, choices: tuple[tuple[str, str], ...]) -> tuple[Goal, Goal | None]:
    """The goal, and what it is if nets are compared. Sets of puzzles repeat their questions."""
    stem, written = stem_and_choices(question, dict(choices))
    offered = read_choices(written)
    said = sentences(stem)
    parts = split_request(said)
    goal = _goal(stem, said, parts, offered, has_choices=bool(written))
    if goal.asks_odd and not goal.doubt:
        _follow_statement(goal, said)
    between_nets = None
    if comparison := comparison_in(said, parts):
        rest = _goal(stem, comparison.said, comparison.parts, offered, has_choices=bool(written))
        if between_nets := comparison.asked(rest, stem):
            goal.compares = between_nets.compares
    return goal, between_nets


def _goal(stem: str, said: list[Sentence], parts: Parts, offered: Choices, has_choices: bool) -> Goal:
    is_steps = not any(s.has("net") for s in said) and any(map(names_a_view, said))
    goal = Goal(
        polarity=read_polarity(parts),
        count=_count(said, parts),
        yes_no=asks_yes_or_no(parts),
        inside=_folds_inside(parts),
        solid=None if is_steps else _solid(said),
        stepped=is_steps,
        none_label=offered.label_of("none") or _stated_none_label(said),
        figure_choices=offered.pointers,
    )
    goal.asks_odd = goal.polarity == "odd" and any(s.has("odd") or s.has("the_rest") for s in said)
    goal.listed = _listed(said, offered, goal.none_label)
    goal.cubes, goal.white_cubes = _cubes(said)
    _follow_choices(goal, offered)
    _account(goal, stem, said, parts)
    if unread := offered.texts or (offered.claims if goal.polarity != "can" else []):
        goal.doubt = Reason("unchecked_words", words=quoted(unread))
    cause = _cause(said, parts, offered, is_steps, has_choices)
    if cause:
        goal.unsupported = Reason("unsupported", why=Reason(f"asks_{cause}"))
    return goal


def _account(goal: Goal, stem: str, said: list[Sentence], parts: Parts) -> None:
    """Doubts whatever the reading has not used."""
    left = leftovers(parts, stepped=goal.stepped, stem=stem)
    seeks_none = not any(s.has_kind("which") or s.has("ask") or "()" in s.text for s in parts.requests)
    is_a_claim = seeks_none and any(request.has("modal") for request in parts.requests)  # "B can be made"
    if (goal.yes_no or is_a_claim) and not goal.figure_choices:
        goal.about, rest = _option_asked_about(left)
        goal.ordinal = next((each.word.text for each in left if each not in rest and len(each.word.text) > 1), None)
        left = rest
        goal.yes_no |= goal.about is not None
    asked = [each.word.kind for each in left if each.role == "request"]
    is_only_polarity = goal.polarity == "odd" and asked == ["not"] * len(left)
    if left and not is_only_polarity:
        goal.doubt = doubt_about(left, stem)
    elif goal.polarity == "odd" and (left or goal.count != 1 or not _leaves_it_open(said)):
        goal.doubt = Reason("unclear_polarity")
    elif goal.yes_no and is_a_leading_question(parts):
        goal.doubt, goal.polarity = Reason("unclear_polarity"), "odd"
    has_stated_count = (goal.count or 0) > 1 or any(sentence.has("all_that_apply") for sentence in said)
    if goal.polarity == "can" and {"unknown", "not"} & set(asked) and not has_stated_count:
        goal.polarity = "odd"  # Any such word may be a negation, so the figures make the better guess.


def _follow_statement(goal: Goal, said: list[Sentence]) -> None:
    """Where the odd one is said not to fit, an option that alone fits is no answer, however much it stands out."""
    stated = stated_of_the_odd_one(said)
    if len(stated) > 1:
        goal.doubt = Reason("unclear_polarity")
    elif stated:
        goal.polarity, goal.asks_odd = stated.pop(), False


def _option_asked_about(left: list[Leftover]) -> tuple[str | None, list[Leftover]]:
    """The one label in "Can cube B be folded?", and what is left without it. "Is B right?" needs another question."""
    labels = {each: label for each in left if (label := _label_of(each))}
    asked = [each for each in labels if each.role == "request"]
    if len(asked) != 1:
        return None, left
    named, label = asked[0], labels[asked[0]]
    request = named.sentence
    fits = sum(word.kind == "fit" for word in request.words)  # One alone may be the "right" of "Is B right?".
    is_about_fitting = request.has("net") or request.has("modal") or names_a_view(request) or fits > 1
    judges_an_answer = request.has("verdict") and not request.has("modal")
    if not is_about_fitting or judges_an_answer or request.has_kind("must"):
        return None, left
    return label, [each for each in left if labels.get(each) != label]


def _label_of(leftover: Leftover) -> str | None:
    word, language = leftover.word, leftover.sentence.language
    if re.fullmatch("[a-h]", word.text):
        return word.text.upper()
    place = int(word.text) if re.fullmatch("[1-8]", word.text) else language.positions.get(word.text)
    is_letter = len(word.text) == 1 and word.kind != "number"
    is_numbered = any(m.start() <= word.start <= m.end() for m in language["numbered"].finditer(leftover.sentence.text))
    return ascii_uppercase[place - 1] if place and (is_letter or is_numbered) else None


def _leaves_it_open(said: list[Sentence]) -> bool:
    """Whether the question means the odd one out, or says next to nothing. Otherwise it was not understood."""
    if any(sentence.has("odd") or sentence.has("the_rest") for sentence in said):
        return True
    rest = [sentence.without("asides").without("ask") for sentence in said]
    if any(s.has("negation") or s.has_kind("place", "fit") for s in rest):
        return False
    if any(s.has_kind("which") and s.has_kind("chat") and not s.has_kind("figure", "option") for s in said):
        return False  # "What grade is this?"
    # "What is a cube?" asks something, though in harmless words.
    of_figures = [s for s in said if s.has_kind("figure") and not s.has_kind("option") and not s.has("just_solve")]
    return all(sum(word.kind != "stop" for word in s.words) <= _BARE_WORDS or _is_which_is_it(s) for s in of_figures)


def _is_which_is_it(sentence: Sentence) -> bool:
    kinds = [word.kind for word in sentence.words]
    is_terse = all(len(word.text) <= _SHORT_WORD for word in sentence.words if word.kind == "glue")
    return is_terse and kinds.count("figure") == 1 and ("which", "figure") in pairwise(kinds)


def _count(said: list[Sentence], parts: Parts) -> int | None:
    counts = {count for sentence in said for count in sentence.numbers("count")}
    if any(sentence.has("all_that_apply") for sentence in said) and not counts - {1}:
        return None
    if counts:
        return max(counts)
    is_plural = any(request.has("plural") for request in parts.requests)
    stated = {count for s in parts.preamble if not s.has("the_rest") for count in s.numbers("stated_count")}
    if len(stated) == 1 and (is_plural or not main_requests(parts)):
        return stated.pop()
    return None if is_plural else 1


def _folds_inside(parts: Parts) -> bool:
    def affirmed(key: str) -> bool:
        # A "not" just before the phrase denies it, except in "Which net cannot be folded upward into ...?"
        for group, reach in ((parts.requests, 0), (parts.preamble, _NEGATION_REACH)):
            for sentence in group:
                for match in sentence.language[key].finditer(sentence.text):
                    before = re.split("[,(]", sentence.text[max(0, match.start() - reach) : match.start()])[-1]
                    if not sentence.language["negation"].search(before + match[0]):
                        return True
        return False

    return not affirmed("outside") and (affirmed("inside") or affirmed("toward"))


def _solid(said: list[Sentence]) -> str | None:
    named = set()
    for sentence in (each.without("glued.cubes") for each in said):
        for kind in sentence.language.solids:
            if sentence.has(f"solids.{kind}"):
                named.add(kind)
                sentence = sentence.without(f"solids.{kind}")
    return named.pop() if len(named) == 1 and "other" not in named else None


def _cubes(said: list[Sentence]) -> tuple[list[int], int | None]:
    """The counts in "glued from 4 black and 8 white cubes", and that of the white ones."""
    phrases = [Sentence(match[0], s.language) for s in said if (match := s.has("glued.cubes"))]
    if len(phrases) != 1:
        return [], None
    text, language = phrases[0].text, phrases[0].language
    counts, white = (
        [language.numbers.get(number) or int(number) for number in (m[0] for m in language[key].finditer(text))]
        for key in ("glued.count", "glued.white")
    )
    return counts, next(iter(white), None)


def _stated_none_label(said: list[Sentence]) -> str | None:
    match = next(filter(None, (sentence.has("none_label") for sentence in said)), None)
    return [group for group in match.groups() if group][-1].upper() if match else None


def _listed(said: list[Sentence], offered: Choices, none_label: str | None) -> int | None:
    """How many options are figures, when everything that tells agrees."""
    wordy = set(offered.named) | set(offered.pointers) | ({none_label} if none_label else set())
    singles = sorted(places for places in offered.pointers.values() if len(places) == 1)
    if offered.pointers and len(singles) == len(offered.pointers):
        is_row = singles == [[k] for k in range(len(singles))] and not offered.pictures
        sizes = {len(singles)} if is_row else set()
    else:
        sizes = {len(offered.pictures)} if len(offered.pictures) > 1 else set()
    for sentence in said:
        if offered.pointers or offered.texts:
            break
        text = re.sub("[()]", "", sentence.language["conjunction"].sub(",", sentence.text))
        rows = [re.findall(r"\w", match[0]) for match in _LABEL_ROW.finditer(re.sub("[ ,/]+", _comma, text))]
        lengths = [len(row) for row in rows if "".join(row) in "abcdefghi 123456789"]
        lengths += [ord(match[1]) - ord("a") + 1 for match in _LABEL_RANGE.finditer(sentence.text)]
        sizes |= {len(set(ascii_uppercase[:length]) - wordy) for length in lengths}
    if not wordy:
        sizes |= {size for sentence in said for size in sentence.without("count").numbers("listed")}
    return sizes.pop() if len(sizes) == 1 and sizes != {1} else None


def _comma(gap: re.Match[str]) -> str:
    return "," if gap[0].strip() else " "


def _follow_choices(goal: Goal, offered: Choices) -> None:
    """Choices outrank the wording on how many figures an answer names."""
    yes, no, everything = (offered.label_of(meaning) for meaning in ("yes", "no", "all"))
    if yes and no:
        goal.yes_no, goal.figure_choices, goal.none_label = True, {yes: [0]}, no
        return
    if not goal.figure_choices and not everything:
        return
    pictures = offered.pictures or ([] if offered.pointers else list(ascii_uppercase[: goal.listed or 0]))
    own = {label: [ascii_uppercase.index(label.upper())] for label in pictures if re.fullmatch("[A-Za-z]", label)}
    goal.figure_choices = own | goal.figure_choices
    if everything and goal.figure_choices:
        goal.figure_choices[everything] = sorted({k for places in goal.figure_choices.values() for k in places})
    sizes = {len(places) for places in goal.figure_choices.values()}
    if sizes:
        goal.count = sizes.pop() if len(sizes) == 1 else None


def _cause(said: list[Sentence], parts: Parts, offered: Choices, is_steps: bool, has_choices: bool) -> str | None:
    requests = parts.requests if has_choices else [request.without("lone.opposite") for request in parts.requests]
    for cause in CAUSES:
        if is_steps and cause in _ONLY_FOR_NETS:
            continue
        if any(s.has(f"anywhere.{cause}") for s in said) or any(s.has(f"request.{cause}") for s in requests):
            return cause
    if offered.texts:
        return "naming" if all(map(_names_a_solid, offered.texts)) else "text_choices"
    is_long = sum(len(sentence.text.encode()) for sentence in said) > _OFF_TOPIC_LENGTH
    is_on_topic = any(s.has("subject") or s.has_kind("figure", "option") for s in said)
    is_on_topic |= any(s.has_kind("fit") and not s.has_kind("unknown") for s in parts.requests)
    if is_long and any(s.has("ask") for s in said) and not is_on_topic:
        return "other_puzzle"
    return None


def _names_a_solid(text: str) -> bool:
    readings = (Sentence(plain(text, language), language) for language in languages_of(text))
    return any(reading.has(f"solids.{kind}") for reading in readings for kind in reading.language.solids)
