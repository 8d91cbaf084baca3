"""Which part of a question is the request, and whether it asks for what can be or what cannot."""

import re
from dataclasses import dataclass, field
from itertools import dropwhile

from foldwise.schema.goal import Polarity
from foldwise.tools.questions.text import Sentence

_REMARK = re.compile(r"\((?=[^()]{0,200} [^()]{1,200} )[^()]{1,200}\)|\([^\x00-\x7f][^()]{3,200}\)")
"""Brackets around three words or more."""
_LEAD_IN = re.compile(r"(?:[,:]| -(?= ))(?! ?(or |and )?\(?[b-h2-9](?![a-z0-9]))")
"""A comma, colon or dash, unless it is inside a row of labels."""
_HEADING = re.compile(r"[^:,?]{1,30}: ?(?=.{12})")
VIEWS = ("top", "left", "right", "side", "front", "projection", "rotation", "completion")
"""The keys of `[views]` that each name a task."""


@dataclass(frozen=True)
class Parts:
    requests: list[Sentence] = field(default_factory=list)
    before: list[Sentence] = field(default_factory=list)
    """Statements before the first request. They may describe the figures."""
    beside: list[Sentence] = field(default_factory=list)
    """Clauses that lead into a request, and statements after one. What they describe may be what is wanted."""

    @property
    def preamble(self) -> list[Sentence]:
        return self.before + self.beside


def split_request(sentences: list[Sentence]) -> Parts:
    """Questions, blanks and commands are requests. Failing those, the last sentence that could be one is."""
    asking = [s for s in sentences if _is_marked(s) or _opens_with_ask(s)]
    if not any(map(sense_of, asking)):
        asking += [s for s in sentences if s.has("ask") and (not asking or s.has_kind("which"))]
    if not any(map(sense_of, asking)) and any(s.has("yes_no") and not s.has_kind("which") for s in asking):
        asking += [s for s in sentences if sense_of(s)][-1:]  # "It can be folded. True or false?"
    asking = [s for s in asking if _is_marked(s) or not s.has("advice")] or asking
    asking = asking or [s for s in sentences if sense_of(s)][-1:]
    parts, chosen, has_asked = Parts(), set(asking or sentences), False
    for sentence in sentences:
        if sentence not in chosen:
            (parts.beside if has_asked else parts.before).append(sentence)
            continue
        lead, request, tail = _clauses(sentence)
        # Languages that are not spaced join whole statements with commas.
        (parts.beside if has_asked or sentence.language.spaced else parts.before).append(lead)
        parts.requests.append(request)
        parts.beside.append(tail)
        has_asked = has_asked or _is_marked(request) or sense_of(request) is not None
    return parts


def _clauses(sentence: Sentence) -> tuple[Sentence, Sentence, Sentence]:
    """What leads into a request, the request, and an instruction that follows it."""
    text, language = sentence.text, sentence.language
    ask = sentence.has("ask")
    start = ask.start() if ask else max(text.find("()"), 0)
    if not start and not ask and (heading := _HEADING.match(text)) and not sense_of(Sentence(heading[0], language)):
        start = heading.end()
    lead = text[:start]
    if not text[start:].strip("() .?"):
        lead = lead.rstrip(" :,")  # A final blank belongs to the clause before it.
    ends = language["lead_in"] if language.verb_last else _LEAD_IN
    cut = max((match.end() for match in ends.finditer(lead)), default=0)
    request = Sentence(text[cut:], language)
    if request.has_kind("which") and not sense_of(request) and sense_of(Sentence(text[:cut], language)) == "cannot":
        cut = 0  # "The cube that cannot be made, which is it?"
    instruction = language["instruction"].search(text, start + 1)
    stop = instruction.start() if instruction else len(text)
    if (comma := text.rfind(",", start, stop)) > 0 and _is_small_talk(Sentence(text[comma:stop], language)):
        stop = comma
    return Sentence(text[:cut], language), Sentence(text[cut:stop].strip(), language), Sentence(text[stop:], language)


def _is_small_talk(clause: Sentence) -> bool:
    is_asking = clause.has_kind("which", "figure", "option", "label") or clause.has("net") or _is_marked(clause)
    return clause.has_kind("chat") and not is_asking


def main_requests(parts: Parts) -> list[Sentence]:
    """Those that say what is sought. Beside a real question, "Choose the correct option" does not."""
    meant = [request for request in parts.requests if sense_of(request)]
    return [s for s in meant if sense_of(s) != "can" or _asks_in_earnest(s)] or meant


def _asks_in_earnest(request: Sentence) -> bool:
    """As "Have you got good spatial skills?" does not."""
    is_banter = request.has_kind("chat") and not request.has_kind("which", "figure", "option", "label")
    return bool(request.has("net") or (not is_banter and (_is_marked(request) or request.has("modal"))))


def read_polarity(parts: Parts) -> Polarity:
    """Wording in doubt gives "odd", which lets the figures decide and is right for either kind of puzzle."""
    senses = {sense_of(request) for request in main_requests(parts)}
    stated = [(sentence, sense_of(sentence)) for sentence in parts.preamble]
    of_the_rest = {sense for sentence, sense in stated if sentence.has("the_rest")}
    of_the_one = [sense for s, sense in stated if sense and is_about_options(s) and not s.has("the_rest")]
    excepted = next(filter(None, map(_of_the_exception, parts.preamble)), None)
    if excepted and senses <= {"odd"} and _is_bare(parts):
        return excepted
    if senses == {"odd"} and of_the_rest == {"can"} and _asks_for_the_other(parts):
        return "cannot"
    if of_the_rest and _is_elliptic(parts):
        return (
            "cannot" if of_the_rest == {"can"} or excepted == "cannot" else "odd"
        )  # "Three can be folded. Which not?"
    if senses == {"can"}:
        return "odd" if "cannot" in of_the_one else "can"  # "One cannot be made. Which could it be?"
    if senses:
        return "cannot" if senses == {"cannot"} else "odd"
    # The request is bare, as in "One of these cannot be folded. Which?"
    if of_the_rest:
        return "odd"
    if of_the_one:
        return of_the_one[0]
    if any(sense in ("cannot", "odd") and s.without("harmless").has_kind("fit") for s, sense in stated):
        return "odd"
    return "can" if any(sense == "can" for _, sense in stated) else "odd"


def stated_of_the_odd_one(said: list[Sentence]) -> set[Polarity]:
    """Whether it can or cannot be made, as far as the question says. Both, if what it says is not clear."""
    return {polarity for sentence in said for polarity in _of_the_odd_one(sentence)}


def _of_the_odd_one(sentence: Sentence) -> list[Polarity]:
    rest = sentence.without("odd")
    sense = sense_of(rest)
    if sense is None or not rest.has_kind("fit"):
        return []
    if excepted := _of_the_exception(rest):
        return [excepted]
    numbers = sentence.language.numbers
    is_of_one = rest.has("the_one")
    is_of_rest = rest.has("the_rest") or (is_of_one and any(numbers.get(word.text) in (3, 4) for word in rest.words))
    if sense == "odd" or (sense == "cannot" and is_of_rest and is_of_one):
        return ["can", "cannot"]
    if is_of_rest:
        return ["can" if sense == "cannot" else "cannot"]
    # "Which could be the odd one when the net is folded?" does not say that it fits.
    clauses = (Sentence(text, sentence.language) for text in re.split("[,:;]", sentence.text))
    is_asked = any(each.has_kind("which") and each.has_kind("fit") and not each.has("odd") for each in clauses)
    return [sense] if sense == "cannot" or is_asked or (is_of_one and not sentence.has("odd")) else []


def names_a_view(sentence: Sentence) -> bool:
    is_task = any(sentence.without("asides").has(f"views.{view}") for view in VIEWS)
    return is_task and not sentence.has("may_be_turned")


def is_about_options(statement: Sentence) -> bool:
    """Whether it says how many of them fit or do not."""
    return any(statement.has(key) for key in ("the_one", "the_rest", "all_but_one", "stated_count"))


def _of_the_exception(statement: Sentence) -> Polarity | None:
    """What "All but one can be folded" or "None can, except one" says of that one."""
    if not statement.has("all_but_one"):
        return None
    rest = statement.without("all_but_one")
    negations = sum(word.kind == "not" for word in rest.words)
    return None if negations > 1 or not rest.has_kind("fit") else "can" if negations else "cannot"


def _is_elliptic(parts: Parts) -> bool:
    kinds = [word.kind for request in main_requests(parts) for word in request.words]
    return kinds.count("not") == 1 and not {"fit", "number"} & set(kinds)


def _is_bare(parts: Parts) -> bool:
    return not any(s.has_kind("not") or s.has("net") or s.has("modal") for s in main_requests(parts))


def _asks_for_the_other(parts: Parts) -> bool:
    has_exception = any(s.has("the_rest") and s.has("exception") for s in parts.preamble)
    return not has_exception and all(s.has("odd") and not s.has_kind("not") for s in main_requests(parts))


def asks_yes_or_no(parts: Parts) -> bool:
    meant = main_requests(parts)
    if any(request.without("yes_no").has_kind("which") for request in meant or parts.requests):
        return False
    if any(sentence.has("yes_no") for sentence in parts.requests + parts.preamble):
        return True
    return bool(meant) and all(s.text.endswith("?") and not s.has("ask") and "()" not in s.text for s in meant)


def is_a_leading_question(parts: Parts) -> bool:
    """To "Can't it be folded?", a yes may mean either."""
    asked = [s.without("asides").without("yes_no") for s in main_requests(parts) if s.text.endswith("?")]
    return any(s.has_kind("not") for s in asked) and not any(s.has("asserted") for s in parts.requests + parts.preamble)


def _has_bare_negation(sentence: Sentence) -> bool:
    return sentence.has_kind("not") and sentence.without("harmless").has_kind("not")


def _is_marked(sentence: Sentence) -> bool:
    return sentence.text.endswith("?") or "()" in sentence.text


def _opens_with_ask(sentence: Sentence) -> bool:
    """Or nearly, as in "Please select" and "For which". A "which" after a comma may open a remark."""
    ask = sentence.has("ask")
    if ask and sentence.language.verb_last:
        return True
    lead = sentence.text[: ask.start()].split(":")[-1] if ask else ","
    return len(lead.split()) <= 2 and "," not in lead


def _without_false_negations(sentence: Sentence) -> Sentence:
    """Where phrases need not match whole words, a polite word may hold a negation's letters, as "すみません" does."""
    text, language = sentence.text, sentence.language
    for word in reversed(() if language.spaced else sentence.words):
        if word.kind in ("glue", "chat") and language["negation"].search(word.text):
            text = text[: word.start] + text[word.end :]
    return Sentence(text, language)


def _denies_something_else(request: Sentence) -> bool:
    """As in "Not sure which cube fits", "Which cube fits, no?" and "made from the net and not from paper"."""
    kinds = [word.kind for word in request.words if word.kind in ("not", "which", "figure", "option", "fit")]
    opening = list(dropwhile("fit".__eq__, kinds))
    if opening[:2] == ["not", "which"] and "fit" in opening:
        return True
    negation = next((word for word in request.words if word.kind == "not"), None)
    if not negation or not request.language.spaced:
        return False
    before = [word for word in request.words if word.end <= negation.start]
    clause = request.text[request.text.rfind(",", 0, negation.start) + 1 :].partition(",")[0]
    is_apart = "," in request.text[: negation.start] and not Sentence(clause, request.language).has_kind("fit")
    is_joined = before and request.language["conjunction"].fullmatch(before[-1].text)
    return bool(is_apart or is_joined) and {"which", "fit"} <= {word.kind for word in before}


def sense_of(sentence: Sentence) -> Polarity | None:
    core = Sentence(_REMARK.sub(" ", sentence.text), sentence.language).without("asides").without("conditions")
    core = _without_false_negations(core)
    if core.has("odd"):
        return "odd"
    if core.has("twice_denied"):
        return "odd" if core.without("twice_denied").has_kind("not") else "can"
    negations = len(core.language["cannot"].findall(core.text))
    rest = core.without("cannot")
    if negations > 1 or rest.has("negation") or _has_bare_negation(rest):
        return "odd"
    if negations and not core.has("exception") and _denies_something_else(core):
        return "odd"
    if negations:
        # With a "can" of its own, the request's "not" belongs to something else.
        return "odd" if rest.has("modal") and not core.has("exception") else "cannot"
    is_about_fitting = core.has_kind("fit") or sentence.without("asides").has("net") or names_a_view(sentence)
    return "can" if is_about_fitting else None
