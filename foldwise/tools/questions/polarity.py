"""Which part of a question is the request, and whether it asks for what can be or what cannot."""

import re
from dataclasses import dataclass

from foldwise.schema.goal import Polarity
from foldwise.tools.questions.text import Sentence

_REMARK = re.compile(r"\((?=[^()]{0,200} [^()]{1,200} )[^()]{1,200}\)|\([^\x00-\x7f][^()]{3,200}\)")
"""Brackets around three words or more."""


@dataclass(frozen=True)
class Parts:
    requests: list[Sentence]
    preamble: list[Sentence]


def split_request(sentences: list[Sentence]) -> Parts:
    """Questions, blanks and commands are requests. Failing those, any sentence that could be one is."""
    asking = [s for s in sentences if _is_marked(s) or _opens_with_ask(s)] or [s for s in sentences if s.has("ask")]
    asking = [s for s in asking if _is_marked(s) or not s.has("advice")] or asking
    requests, preamble, chosen = [], [], set(asking or sentences)
    for sentence in sentences:
        if sentence not in chosen:
            preamble.append(sentence)
            continue
        ask = sentence.has("ask")
        start = ask.start() if ask else max(sentence.text.find("()"), 0)
        lead = sentence.text[:start]
        if not sentence.text[start:].strip("() .?"):
            lead = lead.rstrip(" :,")  # A final blank belongs to the clause before it.
        cut = max(lead.rfind(","), lead.rfind(":")) + 1
        preamble.append(Sentence(sentence.text[:cut], sentence.language))
        requests.append(Sentence(sentence.text[cut:].strip(), sentence.language))
    return Parts(requests, preamble)


def read_polarity(parts: Parts) -> Polarity:
    """Wording in doubt gives "odd", which lets the figures decide and is right for either kind of puzzle."""
    senses = {_sense(request) for request in parts.requests} - {None}
    if senses:
        return "can" if senses == {"can"} else "cannot" if senses == {"cannot"} else "odd"
    # The request is bare, as in "One of these cannot be folded. Which?"
    stated = [(sentence, _sense(sentence)) for sentence in parts.preamble]
    for sentence, sense in stated:
        if sentence.has("the_rest"):
            return "odd"
        if sense and (sentence.has("the_one") or sentence.has("stated_count")):
            return sense
    if any(sense in ("cannot", "odd") for _, sense in stated):
        return "odd"
    return "can" if any(sense for _, sense in stated) else "odd"


def is_bare(parts: Parts) -> bool:
    return not any(map(_sense, parts.requests))


def asks_yes_or_no(parts: Parts) -> bool:
    if any(sentence.has("yes_no") for sentence in parts.requests + parts.preamble):
        return True
    meant = [request for request in parts.requests if _sense(request)]
    return bool(meant) and all(s.text.endswith("?") and not s.has("ask") and "()" not in s.text for s in meant)


def _is_marked(sentence: Sentence) -> bool:
    return sentence.text.endswith("?") or "()" in sentence.text


def _opens_with_ask(sentence: Sentence) -> bool:
    """Or nearly, as in "Please select" and "For which". A "which" after a comma may open a remark."""
    ask = sentence.has("ask")
    lead = sentence.text[: ask.start()].split(":")[-1] if ask else ","
    return len(lead.split()) <= 2 and "," not in lead


def _sense(sentence: Sentence) -> Polarity | None:
    core = Sentence(_REMARK.sub(" ", sentence.text), sentence.language).without("asides").without("conditions")
    if core.has("odd"):
        return "odd"
    negations = len(core.language["cannot"].findall(core.text))
    if negations > 1 or core.without("cannot").has("negation"):
        return "odd"
    if negations:
        return "cannot"
    return "can" if core.has("can") or sentence.without("asides").has("net") else None
