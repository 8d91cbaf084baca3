"""A recipe's model without its weights, a tokenizer, and a few of its states. Nothing is downloaded or paid for."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers
from transformers import AutoConfig, AutoTokenizer, Qwen2Config

from foldwise.agents.checklist_text import checklist_text
from foldwise.schema.counts import counted
from foldwise.schema.errors import ConfigurationError
from foldwise.training.collection import collect_states
from foldwise.training.recipe import TINY, Recipe
from foldwise.training.states import Situation
from foldwise.training.tiny import build_tiny, chat_tokenizer

_QWEN: dict[str, Any] = {
    "num_hidden_layers": 28,
    "max_position_embeddings": 32768,
    "rope_theta": 1e6,
    "dtype": "bfloat16",
}
ARCHITECTURES: dict[str, dict[str, Any]] = {
    "Qwen/Qwen2.5-1.5B-Instruct": {
        "vocab_size": 151936,
        "hidden_size": 1536,
        "intermediate_size": 8960,
        "num_attention_heads": 12,
        "num_key_value_heads": 2,
        "tie_word_embeddings": True,
    },
    "Qwen/Qwen2.5-7B-Instruct": {
        "vocab_size": 152064,
        "hidden_size": 3584,
        "intermediate_size": 18944,
        "num_attention_heads": 28,
        "num_key_value_heads": 4,
        "tie_word_embeddings": False,
    },
}
"""Of the models that the shipped recipes name."""

_PIECE = r" ?\p{L}{1,10}|\p{N}| ?[^\s\p{L}\p{N}]{1,2}|\s"
"""About what a byte-pair tokenizer makes one token of."""
_SPECIAL = ("<pad>", "<unknown>", "<start>", "<end>")
_CHAT = (
    "{% for message in messages %}<start>{{ message.role }}\n{{ message.content }}<end>\n{% endfor %}"
    "{% if add_generation_prompt %}<start>assistant\n{% endif %}"
)
_FIRST_PUZZLES = 4


def few_states(recipe: Recipe, wanted: int, most_puzzles: int, folder: Path) -> tuple[list[Situation], int]:
    """The first states of the training split, and how many puzzles they took. Geometry writes the clues."""
    data = recipe.data.model_copy(update={"analyst": None, "workers": recipe.data.workers if wanted > 64 else 1})
    most = min(most_puzzles, data.train_puzzles)
    count = min(max(_FIRST_PUZZLES, wanted // data.rounds), most)
    while len(states := collect_states(data, data.train_split, count, folder)) < wanted and count < most:
        count = min(count + max(count // 2, _FIRST_PUZZLES), most)
    if not states:
        raise ConfigurationError(f"no checklist is needed in the training split's first {counted(count, 'puzzle')}")
    return states, count


def architecture(model: str) -> Any:
    if model in ARCHITECTURES:
        return Qwen2Config(**_QWEN, **ARCHITECTURES[model])
    try:
        return AutoConfig.from_pretrained(model, local_files_only=True, trust_remote_code=False)
    except (OSError, ValueError):
        raise ConfigurationError(
            f"the shape of '{model}' is not known here: fetch its config.json with `hf download NAME config.json`, "
            "or name a folder that holds one"
        ) from None


def stand_ins(recipe: Recipe, situations: Sequence[Situation]) -> tuple[Any, Any]:
    """The model's configuration, and its own tokenizer if that is on this machine."""
    if recipe.model == TINY:
        model, tokenizer = build_tiny(recipe.tiny, situations)
        return model.config, tokenizer
    config = architecture(recipe.model)
    with suppress(OSError, ValueError):
        own: Any = AutoTokenizer.from_pretrained(recipe.model, local_files_only=True, trust_remote_code=False)
        if own.chat_template:
            return config, own
    tokenizer = word_pieces(situations)
    if len(tokenizer) > config.get_text_config().vocab_size:
        raise ConfigurationError(f"the vocabulary of '{recipe.model}' is too small for whole words: add its tokenizer")
    config.bos_token_id, config.eos_token_id, config.pad_token_id = None, tokenizer.eos_token_id, None
    return config, tokenizer


def word_pieces(situations: Sequence[Situation]) -> Any:
    """Cuts these states' prompts and checklists into about as many tokens as a real tokenizer would."""
    split = pre_tokenizers.Split(Regex(_PIECE), "removed", invert=True)
    texts = {message["content"] for state in situations for message in state.prompt}
    texts |= {checklist_text(state.case, state.allowed) for state in situations}
    pieces = sorted({piece for text in texts for piece, _ in split.pre_tokenize_str(text)})
    core = Tokenizer(models.WordLevel({piece: k for k, piece in enumerate([*_SPECIAL, *pieces])}, _SPECIAL[1]))
    core.pre_tokenizer, core.decoder = split, decoders.Fuse()
    return chat_tokenizer(core, _SPECIAL, _CHAT)
