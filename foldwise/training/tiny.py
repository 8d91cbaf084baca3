"""A language model small enough to train on one core, with one token for each word of the text form."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

from foldwise.agents.checklist_text import FORMAT, policy_messages
from foldwise.prompts.templates import templates
from foldwise.training.recipe import Tiny
from foldwise.training.states import Situation

_SPECIAL = ("<pad>", "<unknown>", "<checklist>", "<end>")
_WORD = r"\n|:?[^\s:]+"
"""A neighbour is a word apart from what follows its colon, so that it can be copied."""
_DESCRIPTION = r'"(?:[^"\\\n]|\\.)*"'
_CHAT = (
    "{% for message in messages %}"
    "{% if message.role == 'user' %}{{ message.content }} <checklist> "
    "{% elif message.role == 'assistant' %}{{ message.content }} <end>{% endif %}"
    "{% endfor %}"
)
"""The instructions are left out, as the descriptions are: this model could not read them."""


def build_tiny(shape: Tiny, situations: Sequence[Situation], prompt: int = FORMAT) -> tuple[Any, Any]:
    """A model with random weights, and its tokenizer."""
    tokenizer = _tokenizer(situations, prompt)
    config = LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=shape.width,
        intermediate_size=2 * shape.width,
        num_hidden_layers=shape.layers,
        num_attention_heads=shape.heads,
        max_position_embeddings=2048,
        # The usual 0.02 suits models ten times as wide, and leaves this one's attention flat for long.
        initializer_range=0.5 * shape.width**-0.5,
        tie_word_embeddings=True,  # Writing a question is mostly copying.
        bos_token_id=None,
        eos_token_id=tokenizer.eos_token_id,
        pad_token_id=tokenizer.pad_token_id,
    )
    return LlamaForCausalLM(config), tokenizer


def _tokenizer(situations: Sequence[Situation], prompt: int) -> Any:
    split = pre_tokenizers.Split(Regex(_WORD), "removed", invert=True)
    texts = (policy_messages(state.case, prompt)[-1]["content"] for state in situations)
    undescribed = normalizers.Replace(Regex(_DESCRIPTION), "")
    seen = {word for text in texts for word, _ in split.pre_tokenize_str(undescribed.normalize_str(text))}
    letters = ascii_uppercase[: max(len(state.case.candidates) for state in situations)]
    faces = {word[2:] for word in seen if word[0] in letters and word[1:2] == "."}
    words = seen | {"\n", *templates(), *letters, *faces, *(f"{letter}.{face}" for letter in letters for face in faces)}
    core = Tokenizer(models.WordLevel({word: k for k, word in enumerate([*_SPECIAL, *sorted(words)])}, _SPECIAL[1]))
    core.normalizer, core.pre_tokenizer = undescribed, split
    return chat_tokenizer(core, _SPECIAL, _CHAT)


def chat_tokenizer(core: Tokenizer, special: Sequence[str], template: str) -> Any:
    """`special` are the tokens for padding, an unknown word, and a turn's start and end."""
    pad, unknown, start, end = special
    return PreTrainedTokenizerFast(
        tokenizer_object=core,
        pad_token=pad,
        unk_token=unknown,
        eos_token=end,
        extra_special_tokens=[start],
        chat_template=template,
        model_input_names=["input_ids", "attention_mask"],
    )
