"""Sentence-BERT embeddings from MiniLM, run by ONNX Runtime."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from foldwise.schema.errors import FoldwiseError, needs_extra
from foldwise.tools.environment import turn_off_telemetry

MINILM = "Xenova/all-MiniLM-L6-v2"

Encoder = Callable[[Sequence[str]], np.ndarray]
"""Texts to unit vectors, (texts, dimensions)."""


class EmbeddingError(FoldwiseError):
    """The embedding model or the index cannot be had. Rules are then ranked by keywords alone."""


def encoder_name() -> str:
    """A Hugging Face repository, or a folder with the same `tokenizer.json` and `onnx/model.onnx`."""
    return os.environ.get("FOLDWISE_EMBEDDER") or MINILM


@cache
def encoder(name: str) -> Encoder:
    turn_off_telemetry()
    with needs_extra("models"):
        import onnxruntime
        from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # One short query gains nothing from more, and workers would compete.
    try:
        tokenizer = Tokenizer.from_file(_file(name, "tokenizer.json"))
        session = onnxruntime.InferenceSession(_file(name, "onnx/model.onnx"), options, ["CPUExecutionProvider"])
    except Exception as error:  # The hub, its HTTP client and the two Rust and C++ loaders share no base class.
        raise EmbeddingError(f"{name} could not be loaded ({type(error).__name__})") from error
    tokenizer.enable_padding()
    tokenizer.enable_truncation(256)

    def encode(texts: Sequence[str]) -> np.ndarray:
        batch = tokenizer.encode_batch(list(texts))
        ids, mask = np.array([[text.ids for text in batch], [text.attention_mask for text in batch]], dtype=np.int64)
        states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        pooled = (states * mask[..., None]).sum(axis=1)
        return pooled / np.linalg.norm(pooled, axis=1, keepdims=True)

    return encode


def _file(name: str, path: str) -> str:
    if Path(name).is_dir():
        return str(Path(name, path))
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    kept = try_to_load_from_cache(name, path)
    return kept if isinstance(kept, str) else hf_hub_download(name, path)
