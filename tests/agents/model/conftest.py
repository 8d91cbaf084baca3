import zlib
from functools import cache

import numpy as np
import pytest

from foldwise.evals.generators import custom_item
from foldwise.tools.retrieval import embedding


def bag_of_words(texts):
    vectors = np.zeros((len(texts), 64), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        np.add.at(vector, [zlib.crc32(word.encode()) % 64 for word in text.lower().split()], 1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.fixture(autouse=True)
def no_download(monkeypatch):
    """Chroma is real, and MiniLM is replaced, except where a test names it."""
    real = embedding.encoder
    monkeypatch.setenv("FOLDWISE_EMBEDDER", "bag-of-words")
    monkeypatch.setattr(embedding, "encoder", lambda name: bag_of_words if name == "bag-of-words" else real(name))


@cache
def puzzle(faults=("foreign", "opposite", None, "turned"), **options):
    """With the default faults, each stage has one option to remove, and the key is C."""
    return custom_item(faults, **options)
