"""Rule retrieval: filter by the type of solid, then rank by Eq. 1."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from foldwise.schema.errors import needs_extra
from foldwise.schema.retrieved import Rule
from foldwise.tools.retrieval.index import similarities

ALPHA = 0.6
"""The weight of keywords against meaning."""
TOP_K = 5
"""The paper gives no k."""


@cache
def rule_base() -> list[Rule]:
    table = tomllib.loads(files("foldwise.prompts").joinpath("rules.toml").read_text("utf-8"))
    return [Rule(name=name, **fields) for name, fields in table.items()]


def find_rules(solid: str, query: str, *, semantic: bool = True, alpha: float = ALPHA, k: int = TOP_K) -> list[Rule]:
    """The best rules for this kind of solid, best first. With `semantic`, it may raise `EmbeddingError`."""
    with needs_extra("models"):
        from rank_bm25 import BM25Okapi

    rules = rule_base()
    kept = [index for index, rule in enumerate(rules) if solid in rule.type]
    if not kept:
        return []
    # Word frequencies come from the whole base: among a handful of rules, BM25's weights turn negative.
    keyword = BM25Okapi([_words(_text(rule)) for rule in rules]).get_batch_scores(_words(query), kept)
    meaning = [0.0] * len(kept)
    if semantic:
        meaning = similarities(query, {rule.name: _text(rule) for rule in rules}, [rules[i].name for i in kept])
    return [rules[kept[i]] for i in np.argsort(-relevance(keyword, meaning, alpha), kind="stable")[:k]]


def relevance(keyword: Sequence[float], meaning: Sequence[float], alpha: float = ALPHA) -> np.ndarray:
    """Eq. 1."""
    return alpha * _min_max(keyword) + (1 - alpha) * _min_max(meaning)


def _min_max(scores: Sequence[float]) -> np.ndarray:
    return (np.asarray(scores) - min(scores)) / (max(scores) - min(scores) or 1)


def _text(rule: Rule) -> str:
    return f"{', '.join(rule.keywords)}. {rule.condition} {rule.conclusion}"


def _words(text: str) -> list[str]:
    return [word.removesuffix("s") or word for word in re.findall(r"\w+", text.lower())]
