"""A recipe as TRL's `GRPOConfig`. Whatever bears on the method is set here, since TRL's defaults are another method."""

import dataclasses
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError
from trl import GRPOConfig

from foldwise.schema.errors import ConfigurationError, reworded
from foldwise.training.recipe import Recipe
from foldwise.training.rewards import TERMS

_DEFAULTS: dict[str, Any] = {
    "loss_type": "grpo",
    "scale_rewards": "group",
    "use_bias_correction_kl": False,
    "epsilon": 1e6,  # Eq. 8 has no clip.
    "lr_scheduler_type": "constant",
    "max_grad_norm": 1.0,
    "optim": "adamw_torch",
    "bf16": False,
    "activation_checkpointing": False,
    "vllm_importance_sampling_correction": False,
    # At the paper's learning rate, nearly every update would be lost to rounding in bfloat16 weights.
    "model_init_kwargs": {"dtype": "float32"},
    "ddp_find_unused_parameters": False,
    "save_total_limit": 2,
    "report_to": "none",
    "disable_tqdm": True,
}
"""A recipe's `trl` section may change these."""

_PLAIN = [kind for plain in (bool, int, float, str) for kind in (plain, plain | None)]
_CHECKED_LATE: dict[str, Any] = {
    "loss_type": Literal["grpo", "bnpo", "dr_grpo", "dapo", "luspo", "cispo", "sapo", "vespo"],
    "scale_rewards": Literal["group", "batch", "none", True, False],
    "importance_sampling_level": Literal["token", "sequence"],
    "multi_objective_aggregation": Literal["sum_then_normalize", "normalize_then_sum"],
    "vllm_mode": Literal["colocate", "server"],
}
"""TRL finds a slip in these only once the weights are loaded."""


def trl_fields(recipe: Recipe, checkpoints: Path, processes: int) -> dict[str, Any]:
    grpo = recipe.grpo
    derived = {
        "output_dir": str(checkpoints),
        "seed": recipe.seed,
        "num_generations": grpo.group_size,
        "generation_batch_size": grpo.states_per_rollout * grpo.group_size,
        "steps_per_generation": None,
        "per_device_train_batch_size": grpo.checklists_per_device,
        "gradient_accumulation_steps": grpo.accumulation_steps(processes),
        "num_iterations": 1,
        "max_steps": grpo.rollouts * grpo.updates_per_rollout,
        "logging_strategy": "steps",
        "logging_steps": grpo.updates_per_rollout,
        "save_strategy": "steps",
        "save_steps": grpo.save_every * grpo.updates_per_rollout,
        "learning_rate": grpo.learning_rate,
        "beta": grpo.beta,
        "temperature": grpo.temperature,
        "max_completion_length": grpo.max_tokens,
        "reward_weights": [getattr(recipe.reward.weights, term) for term in TERMS],
    }
    known = {field.name: field for field in dataclasses.fields(GRPOConfig) if field.init}
    chosen = dict(recipe.trl)
    for name, value in recipe.trl.items():
        if name in derived:
            raise ConfigurationError(f"trl.{name} follows from the recipe's other sections: set it there")
        if name not in known:
            raise ConfigurationError(f"trl.{name}: TRL's GRPOConfig has no such field")
        if name in _CHECKED_LATE or known[name].type in _PLAIN:
            try:
                chosen[name] = TypeAdapter(_CHECKED_LATE.get(name, known[name].type)).validate_python(value)
            except ValidationError as error:
                raise ConfigurationError(f"trl.{name}: {error.errors()[0]['msg']}, not {value!r}") from None
    return _DEFAULTS | chosen | derived


def trl_config(fields: dict[str, Any]) -> GRPOConfig:
    with reworded((ValueError, TypeError, ImportError), "trl: "):
        return GRPOConfig(**fields)
